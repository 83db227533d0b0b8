import io
import os
import sys

import pytest
from hypothesis import HealthCheck, settings
from support import Ran

from mlrd_author.cli import execute

settings.register_profile(
    "seeded", derandomize=True, max_examples=30, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """The tests never touch the real cache or the real secret."""
    home = tmp_path_factory.mktemp("home")
    os.environ.update(XDG_CACHE_HOME=str(home / "cache"), MLRD_AUTHOR_SECRET_FILE=str(home / "secret"))


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLRD_AUTHOR_BANK", "")

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        capfd.readouterr()
        status = execute([str(argument) for argument in arguments])
        return Ran(status, *capfd.readouterr())

    return run
