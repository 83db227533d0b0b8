"""Commands that make papers."""

from pathlib import Path
from typing import Any

import click

from mlrd_author.cli import common


def _recipes(seed: int, topics: str | None, skills: str | None, difficulty: Any, count: int) -> Any:
    from mlrd_author.recipe import Recipe, picks_from

    picks = (picks_from(topics) if topics else ()) + (picks_from(skills, skills=True) if skills else ())
    return [Recipe(seed + i, picks, difficulty or "standard", worksheet=bool(skills)) for i in range(count)]


@click.command()
@common.stacked(common.seed, common.topics, common.skills, common.difficulty, common.count, common.engine, common.bank)
@click.option("--out", type=click.Path(path_type=Path), default=Path("build"))
def build(
    seed: int, topics: str | None, skills: str | None, difficulty: Any, count: int, engine: Any, out: Path
) -> None:
    """Write a mock paper and its mark scheme."""
    from mlrd_author.building import Options, build_all

    for built in build_all(_recipes(seed, topics, skills, difficulty, count), Options(out, engine)):
        click.echo("\n".join(map(str, built.files)))


@click.command()
@common.stacked(common.seed, common.topics, common.skills, common.difficulty, common.count, common.as_json, common.bank)
@click.option("--answers", is_flag=True)
def show(
    seed: int,
    topics: str | None,
    skills: str | None,
    difficulty: Any,
    count: int,
    as_json: bool,
    answers: bool,
) -> None:
    """Print papers in the terminal."""
    import msgspec

    from mlrd_author.compose import Layout, paper_document, scheme_document
    from mlrd_author.papers import make
    from mlrd_author.writers.text import document_text

    for paper in map(make, _recipes(seed, topics, skills, difficulty, count)):
        click.echo(
            msgspec.json.encode(paper)
            if as_json
            else document_text((scheme_document if answers else paper_document)(paper, Layout()))
        )
