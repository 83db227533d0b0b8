"""Commands that make papers: build, worksheet, show and topics."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlrd_author.cli import common
from mlrd_author.errors import InputError

if TYPE_CHECKING:
    from mlrd_author.building import Built, Options
    from mlrd_author.model import Difficulty
    from mlrd_author.recipe import Recipe

LONGEST_WORKSHEET = 600  # Minutes.
_ENGINES = {"latex": "pdflatex", "builtin": "the built-in engine (Typst)"}
_SELF_STUDY = "Self-study: anyone with the code on a page can rebuild its mark scheme and check answers."
_PRIVATE = "Private: nothing on the paper rebuilds its scheme. Keep the mark-scheme files to yourself."


@dataclass(frozen=True)
class Wanted:
    """The options that say which questions to draw."""

    file: Path | None
    seed: int | None
    topics: str | None
    skills: str | None
    difficulty: "Difficulty | None"
    count: int

    def recipes(self, **changes: Any) -> "list[Recipe]":
        from mlrd_author.recipe import Recipe, picks_for

        changes = {name: value for name, value in changes.items() if value}
        if self.file is not None:
            from mlrd_author.paper_file import read_paper_file

            if self.topics or self.skills or self.count > 1:
                raise InputError("a paper file lists its own questions, so leave out --topics, --skills and --count")
            return [replace(read_paper_file(self.file, self.seed, self.difficulty), **changes)]
        picks = picks_for(self.topics, self.skills)
        first = common.fresh_seed() if self.seed is None else self.seed
        recipe = replace(Recipe(first, picks, self.difficulty or "standard", worksheet=bool(self.skills)), **changes)
        return [replace(recipe, seed=first + step) for step in range(self.count)]


_wanted = common.stacked(
    click.argument("file", required=False, type=click.Path(path_type=Path), metavar="[PAPER.toml]"),
    common.seed,
    common.topics,
    common.skills,
    common.difficulty,
    common.count,
    common.bank,
)
_printing = common.stacked(
    click.option("--title", default="", metavar="TEXT", help="Printed at the top."),
    click.option("--out", type=click.Path(path_type=Path), default="build", metavar="DIR", help="[default: build]"),
    common.engine,
    click.option("--html", is_flag=True, help="Also write self-contained web pages."),
    click.option("--space", is_flag=True, help="Rule answer space in proportion to the marks."),
    click.option("--blanks", is_flag=True, help="Print blank trellises and tables to fill in."),
    click.option("--large-print", is_flag=True, help="Set the text at 18 points."),
    click.option(
        "--roster",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="A class list, CSV or xlsx: each student gets their own numbers.",
    ),
    click.option("--split", is_flag=True, help="With --roster, also write a file for each student."),
    click.option(
        "--private/--self-study",
        default=None,
        help="Whether the printed code is kept from rebuilding the scheme. Class packs are private.",
    ),
)


def _announce(built: "Built") -> None:
    click.echo("\n".join(map(str, built.files)))
    for path in built.kept[:5]:
        fresh = f"; the fresh one is {path.stem}.generated.tex" * (path.suffix == ".tex")
        common.tell(f"Kept your {path}{fresh}.")


def _pack(recipe: "Recipe", roster: Path, options: "Options", split: bool) -> "Built":
    from mlrd_author.classes.pack import build_pack
    from mlrd_author.classes.roster import read_roster

    students = read_roster(roster)
    with common.progress("Sheets", len(students)) as advance:
        built = build_pack(recipe, students, roster.stem, options, split, advance)
    _announce(built)
    common.tell(
        f"{len(students)} sheet{'s' * (len(students) > 1)}, starting with that of {students[0].name or students[0].id}."
    )
    return built


def _papers(recipes: "list[Recipe]", options: "Options") -> "Built":
    from mlrd_author.building import build_all

    with common.progress("Papers", len(recipes)) as advance:
        for built in build_all(recipes, options):
            _announce(built)
            advance(1)
    return built


def _print(
    changes: dict[str, Any],
    minutes: int | None,
    *,
    title: str,
    out: Path,
    engine: Any,
    html: bool,
    space: bool,
    blanks: bool,
    large_print: bool,
    roster: Path | None,
    split: bool,
    private: bool | None,
    **which: Any,
) -> None:
    wanted = Wanted(**which)
    if split and not roster:
        raise InputError("--split needs --roster")
    if roster and (wanted.count > 1 or (wanted.seed is None and wanted.file is None)):
        raise InputError("--roster needs one --seed, so that the pack can be rebuilt, and no --count")
    private = bool(roster) if private is None else private
    if private:
        from mlrd_author.classes.secret import the_secret

        changes["secret"] = the_secret()
    recipes = wanted.recipes(title=title, **changes)
    from mlrd_author.building import Options
    from mlrd_author.compose import Layout

    if minutes:
        from mlrd_author.timing import filled_to

        recipes = [filled_to(recipe, minutes) for recipe in recipes]
    options = Options(out, engine, html, Layout(space, blanks, large_print))
    built = _pack(recipes[0], roster, options, split) if roster else _papers(recipes, options)
    common.tell(f"Set with {_ENGINES[built.engine]}" + (f", as {built.remark}." if built.remark else "."))
    if private or not built.code.startswith("P-"):
        common.tell(_PRIVATE if private else _SELF_STUDY)
    else:
        common.tell("Not private, but no short code describes it: check answers against its mark-scheme.json.")


@click.command(
    epilog=common.examples(
        "build --seed 7",
        "build --seed 7 --topics hmm,networks --difficulty hard",
        "build --seed 7 --roster class.csv",
        "build paper.toml",
    )
)
@common.stacked(_wanted, _printing)
def build(**options: Any) -> None:
    """Write a mock paper and its mark scheme.

    With no topics, the paper is Questions 7 to 9, answer two. Files go to DIR/<code>/.
    """
    _print({}, None, **options)


@click.command(
    epilog=common.examples(
        "worksheet --seed 1 --skills hmm.viterbi:3,evaluation.sign-test:2 --blanks",
        "worksheet --seed 1 --topics networks --minutes 30 --roster class.csv",
    )
)
@common.stacked(_wanted, _printing)
@click.option(
    "--minutes",
    type=click.IntRange(1, LONGEST_WORKSHEET),
    metavar="M",
    help="Take the topics or skills in turn, for this much work.",
)
@click.option("--example", is_flag=True, help="Open with a worked example of each calculation.")
def worksheet(minutes: int | None, example: bool, **options: Any) -> None:
    """Write a supervision sheet and its mark scheme."""
    if not (options["topics"] or options["skills"] or options["file"]):
        raise InputError("a worksheet needs --topics or --skills; `mlrd-author topics` lists them")
    _print({"worksheet": True, "examples": example}, minutes, **options)


def _shown(recipes: "list[Recipe]", answers: bool, as_json: bool) -> str:
    import msgspec

    from mlrd_author.compose import Layout, paper_document, scheme_document
    from mlrd_author.papers import make
    from mlrd_author.writers.text import document_text

    compose = scheme_document if answers else paper_document
    papers = map(make, recipes)
    return "\n".join(
        msgspec.json.encode(paper).decode() if as_json else document_text(compose(paper, Layout())) for paper in papers
    )


@click.command(epilog=common.examples("show --seed 7", "show --seed 7 --skills hmm.viterbi --answers"))
@common.stacked(_wanted, common.as_json)
@click.option("--answers", is_flag=True, help="Print the mark scheme.")
def show(answers: bool, as_json: bool, **which: Any) -> None:
    """Print papers in the terminal. With --json, each is one line."""
    from functools import partial

    from mlrd_author import parallel

    batches: Any = parallel.batches(Wanted(**which).recipes(), 20)
    for text in parallel.spread(partial(_shown, answers=answers, as_json=as_json), batches):
        click.echo(text)


@click.command(name="topics")
@common.stacked(common.as_json, common.bank)
def list_topics(as_json: bool) -> None:
    """List the topics and their skills."""
    import json

    from mlrd_author import catalogue

    topics = catalogue.topics().values()
    if as_json:
        listed = [
            {
                "id": topic.id,
                "title": topic.title,
                "course": topic.course,
                "skills": [{"id": skill, "asks": asks} for skill, asks in topic.skills.items()],
            }
            for topic in topics
        ]
        click.echo(json.dumps(listed, ensure_ascii=False))
        return
    for topic in topics:
        click.secho(f"{topic.id}: {topic.title}" + f" ({topic.course})" * bool(topic.course), bold=True)
        click.echo("".join(f"  {skill:35} {asks}\n" for skill, asks in topic.skills.items()))
