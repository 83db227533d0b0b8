"""Options and messages that several commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

MOST_PAPERS = 10_000


def _use_banks(context: click.Context, option: click.Parameter, folders: tuple[Path, ...]) -> None:
    for folder in folders:
        from mlrd_author.catalogue import use_bank

        use_bank(folder.resolve())


def _seed(context: click.Context, option: click.Parameter, typed: str | None) -> int | None:
    if typed is not None and not (typed.strip().isascii() and typed.strip().isdigit() and len(typed.strip()) <= 12):
        raise click.BadParameter(f"a seed is a whole number from 0 to {10**12 - 1}, not {typed[:40]!r}")
    return None if typed is None else int(typed)


bank = click.option(
    "--bank",
    multiple=True,
    is_eager=True,
    expose_value=False,
    callback=_use_banks,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own families.",
)
seed = click.option("--seed", metavar="N", callback=_seed, help="Which paper: the same seed gives the same questions.")
topics = click.option("--topics", metavar="A,B", help="One question on each topic. `mlrd-author topics` lists them.")
skills = click.option("--skills", metavar="A:3,B", help="Drills of single skills, with how many of each.")
difficulty = click.option(
    "--difficulty",
    type=click.Choice(["easy", "standard", "hard"], case_sensitive=False),
    help="Standard, the default, is the real exam's level.",
)
count = click.option(
    "--count", type=click.IntRange(1, MOST_PAPERS), default=1, metavar="K", help="Papers, for seeds N to N+K-1."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
engine = click.option(
    "--engine",
    type=click.Choice(["auto", "latex", "builtin"], case_sensitive=False),
    default="auto",
    help="auto uses pdflatex where it is installed and can set the text.",
)


def stacked(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def apply(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def tell(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error. It yields the function that advances it."""
    if total < 2:
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # With no refreshing thread, workers can be forked safely while the bar is up.
    with Progress(*columns, console=Console(file=sys.stderr), auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        bar.refresh()
        yield lambda done: bar.update(task, advance=done, refresh=True)


def examples(*commands: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  mlrd-author {command}" for command in commands)


def fresh_seed() -> int:
    import secrets

    chosen = secrets.randbelow(100_000)
    tell(f"No --seed was given, so this is seed {chosen}.")
    return chosen
