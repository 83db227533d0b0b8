"""Commands for people who write families."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from mlrd_author.cli import common
from mlrd_author.errors import InputError

_FAULTS_SHOWN = 12


@click.command(epilog=common.examples("stress hmm --count 300", "stress --count 40 --typeset"))
@click.argument("topic", default="all")
@click.option(
    "--count", type=click.IntRange(1, 1_000_000), default=300, show_default=True, metavar="N", help="Seeds a family."
)
@click.option("--typeset", is_flag=True, help="Also set every question with both engines.")
@common.stacked(common.seed, common.difficulty, common.bank)
def stress(topic: str, count: int, typeset: bool, seed: int | None, difficulty: Any) -> int:
    """Draw many questions, and report faults and variety. Exits with 1 on a fault."""
    from mlrd_author import catalogue, parallel
    from mlrd_author.quality.summary import Summary
    from mlrd_author.quality.trial import Trial, run_batch

    first, difficulty, status = seed or 0, difficulty or "standard", 0
    for each in catalogue.expand(topic):
        _ = each.family  # Loaded once here, for the workers to inherit.
        trials: list[Trial] = []
        work = partial(run_batch, topic=each.id, difficulty=difficulty, typeset=typeset)
        with common.progress(each.id, count) as advance:
            for batch in parallel.spread(work, parallel.batches(range(first, first + count), 20 if typeset else 100)):
                trials += batch
                advance(len(batch))
        summary = Summary(each, difficulty, trials)
        faults = summary.faults()
        click.echo(each.id)
        for name, text in summary.figures().items():
            click.echo(f"  {name}: {text}")
        for fault in faults[:_FAULTS_SHOWN]:
            click.echo(f"  FAULT: {fault}")
        if faults[_FAULTS_SHOWN:]:
            click.echo(f"  and {len(faults) - _FAULTS_SHOWN} more faults")
        status |= bool(faults)
    return status


@click.command(epilog=common.examples("new screening", "show --bank screening --topics screening --seed 1 --answers"))
@click.argument("name")
@click.option("--out", type=click.Path(path_type=Path), default=".", metavar="DIR", help="[default: here]")
def new(name: str, out: Path) -> None:
    """Start a family of your own, in the folder NAME."""
    import re

    from mlrd_author import catalogue, folders

    folder = out / name
    topic = catalogue.tidy(folder.name)
    if not re.fullmatch("[a-z][a-z0-9-]{0,39}", topic):
        raise InputError(
            f"a family's name is up to 40 letters, digits and hyphens, starting with a letter, not {name!r}"
        )
    taken = [word for each in catalogue.topics().values() for word in (each.id, each.code)]
    if {topic, re.sub("[^a-z]", "", topic)} & {*taken, *catalogue.ALIASES, *catalogue.RESERVED}:
        raise InputError(f"the name {topic!r} is taken")
    if folder.exists():
        raise InputError(f"{folder} exists already")
    with folders.staging(folder.parent) as staged:
        for source in (Path(catalogue.__file__).parent / "starter").glob("*.*"):
            (staged / source.name).write_bytes(source.read_bytes().replace(b'"starter', f'"{topic}'.encode()))
        folders.publish(staged, folder)
    click.echo(folder)
    common.tell(f"Try: mlrd-author show --bank {folder} --topics {topic} --seed 1 --answers")
