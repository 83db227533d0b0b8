"""The command that works a method on a user's own data."""

from pathlib import Path
from typing import Any

import click

from mlrd_author.cli import common
from mlrd_author.errors import InputError


def _setting(text: str) -> tuple[str, Any]:
    import tomllib

    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set takes FIELD=VALUE, not {text[:40]!r}")
    try:
        return name, tomllib.loads(f"value = {value}", parse_float=str)["value"]
    except (ValueError, RecursionError):
        return name, value


@click.command(epilog=common.examples("solve viterbi --example > model.toml", "solve viterbi model.toml --pdf"))
@click.argument("method", required=False)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--example", is_flag=True, help="Print a commented input to start from.")
@click.option("--set", "settings", multiple=True, metavar="FIELD=VALUE", help="Set a field, such as a convention.")
@click.option("--pdf", is_flag=True, help="Write a PDF, with figures, to the --out folder.")
@click.option("--out", type=click.Path(path_type=Path), default=Path("build"), metavar="DIR", help="[default: build]")
@common.stacked(common.as_json, common.engine, common.bank)
def solve(
    method: str | None,
    file: Path | None,
    example: bool,
    settings: tuple[str, ...],
    pdf: bool,
    out: Path,
    as_json: bool,
    engine: Any,
) -> None:
    """Work a method on your own data. With no METHOD, list the methods."""
    from mlrd_author import catalogue

    if method is None:
        for topic in catalogue.topics().values():
            for name, title in topic.methods.items():
                click.echo(f"{name:22}{title}")
        return
    import json

    from mlrd_author.solving import inputs, solution
    from mlrd_author.writers.text import document_text

    found, _ = solution.find_method(method)
    if example:
        click.echo(found.example, nl=False)
        return
    if file is None:
        raise InputError(f"name a file of data; `mlrd-author solve {found.name} --example` prints one to start from")
    solved = solution.solve(found.name, inputs.read_fields(found, file) | dict(map(_setting, settings)))
    if pdf:
        from mlrd_author.engines.choice import typeset
        from mlrd_author.folders import write_file

        target = out / f"{file.stem}-{found.name}.pdf"
        write_file(target, typeset([solved.document()], engine).pdf)
        click.echo(target, err=as_json)
    if as_json:
        click.echo(json.dumps(solved.as_json(), ensure_ascii=False))
    elif not pdf:
        click.echo(document_text(solved.document()), nl=False)
