"""The command that reports what is installed."""

import click

from mlrd_author.cli import common
from mlrd_author.errors import BuildError
from mlrd_author.version import __version__


@click.command()
@common.bank
def doctor() -> None:
    """Report what is installed, and which engine will be used."""
    import platform
    from importlib.metadata import version

    import platformdirs

    from mlrd_author import catalogue
    from mlrd_author.blocks import Document, Para, maths
    from mlrd_author.classes.secret import secret_path
    from mlrd_author.engines import pdflatex
    from mlrd_author.engines.choice import Engine, typeset

    def trial(engine: Engine) -> str:
        try:
            typeset([Document("Test", (Para(maths(r"\delta = \frac{1}{2}")),), "")], engine)
        except BuildError as error:
            return str(error)
        return "works"

    tex, secret = trial("latex"), secret_path()
    found = {
        "mlrd-author": f"{__version__}, on Python {platform.python_version()}",
        "pdflatex": ": ".join(filter(None, (pdflatex.find(), tex))),
        "built-in engine": f"Typst {version('typst')}: {trial('builtin')}",
        "engine in use": "latex" if tex == "works" else "builtin",
        "cache": str(platformdirs.user_cache_path("mlrd-author")),
        "secret": f"{secret}" + ("" if secret.exists() else " (made with your first private paper)"),
        "topics": ", ".join(catalogue.topics()),
    }
    for name, text in found.items():
        click.echo(f"{name:17}{text}")
