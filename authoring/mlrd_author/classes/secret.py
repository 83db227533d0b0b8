"""The supervisor's secret, which makes a paper's numbers impossible to find by trying seeds."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

from mlrd_author.errors import InputError

VARIABLE = "MLRD_AUTHOR_SECRET_FILE"
_BYTES = 16


def secret_path() -> Path:
    return Path(os.environ.get(VARIABLE) or platformdirs.user_data_path("mlrd-author") / "secret")


def _create(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            draft = path.with_suffix(".new")
            draft.touch(0o600)
            draft.write_text(secrets.token_hex(_BYTES) + "\n")
            draft.replace(path)


def the_secret() -> str:
    """Made on first use, and never replaced: every private paper depends on it."""
    path = secret_path()
    try:
        if not path.exists():
            _create(path)
        secret = path.read_text(errors="replace").strip()
    except OSError as error:
        raise InputError(
            f"cannot keep the secret for private papers in {path}: {error.strerror}; set {VARIABLE} to another file"
        ) from None
    if len(secret) < 2 * _BYTES:
        raise InputError(f"the secret in {path} is damaged; restore it, or delete it to start a new one")
    return secret
