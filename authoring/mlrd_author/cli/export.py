"""The command that exports questions to other tools."""

from pathlib import Path
from typing import Any

import click

from mlrd_author.cli import common

_FILES = {"moodle": "mlrd-moodle.xml", "anki": "mlrd.apkg"}
_VARIANTS = {"moodle": 20, "anki": 2}


@click.command(epilog=common.examples("export moodle --topics hmm,networks --count 30", "export anki --topics all"))
@click.argument("target", type=click.Choice(list(_FILES), case_sensitive=False))
@click.option("--topics", default="mlrd", show_default=True, metavar="A,B")
@click.option(
    "--count", type=click.IntRange(1, 500), metavar="K", help="Variants of each topic (Moodle: 20) or skill (Anki: 2)."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="build",
    metavar="PATH",
    help="A folder, or an .xml or .apkg file. [default: build]",
)
@click.option("--self-study", is_flag=True, help="For Moodle, use the seeds' public numbers and not private ones.")
@common.stacked(common.seed, common.difficulty, common.bank)
def export(
    target: str, topics: str, count: int | None, out: Path, self_study: bool, seed: int | None, difficulty: Any
) -> None:
    """Write a Moodle question bank or an Anki deck."""
    from mlrd_author import catalogue, folders
    from mlrd_author.recipe import picks_from

    chosen = [catalogue.topic(pick.topic) for pick in dict.fromkeys(picks_from(topics))]
    seeds = range(seed or 0, (seed or 0) + (count or _VARIANTS[target]))
    path = out if out.suffix.lower() == Path(_FILES[target]).suffix else out / _FILES[target]
    with folders.staging(path.parent) as staged, common.progress("Topics", len(chosen)) as advance:
        if target == "anki":
            from mlrd_author.exports.anki import write_deck

            write_deck(staged / "file", chosen, seeds, difficulty or "standard", advance)
        else:
            from mlrd_author.classes.secret import the_secret
            from mlrd_author.exports.moodle import write_bank

            write_bank(
                staged / "file", chosen, seeds, difficulty or "standard", "" if self_study else the_secret(), advance
            )
        (staged / "file").replace(path)
    click.echo(path)
    if target == "moodle":
        common.tell(
            "Self-study: students can find these numbers by trying seeds."
            if self_study
            else "Private: no seed gives these numbers."
        )
