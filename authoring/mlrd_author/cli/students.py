"""Commands for marking and practice: check and serve."""

import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlrd_author.cli import common
from mlrd_author.errors import InputError

if TYPE_CHECKING:
    from mlrd_author.marking.report import Report
    from mlrd_author.model import Paper
    from mlrd_author.storage import Stored


def _ask(prompt: str) -> str | None:
    """A line from the student, or None when there are no more."""
    click.echo(prompt, nl=False, err=True)
    line = sys.stdin.buffer.readline().decode(errors="replace")
    return line.strip() if line else None


def _ask_answers(paper: "Paper") -> dict[str, str]:
    from mlrd_author.marking.expressions import Unreadable
    from mlrd_author.marking.reading import read
    from mlrd_author.marking.sheet import prompts

    common.tell(
        "Enter leaves an answer blank, 'skip' leaves out the rest of a question, and 'done' marks what you have given."
    )
    asked, typed = prompts(paper), dict[str, str]()
    for question in paper.questions:
        common.tell(f"\nQuestion {question.number}, {question.title}")
        waiting = [answer for part in question.parts for answer in part.answers]
        while waiting:
            answer = waiting.pop(0)
            text = _ask(f"{answer.label}  {asked[answer.label]}: ")
            if text is None or text.lower() == "done":
                return typed
            if text.lower() == "skip":
                break
            typed[answer.label] = text
            try:
                if text and sys.stdin.isatty():
                    read(text, answer)
            except Unreadable as why:
                common.tell(f"  That cannot be read: {why}.")
                waiting.insert(0, answer)
    return typed


def _ask_ticks(report: "Report") -> int:
    total = 0
    for marked in report.sat:
        for part in (part for part in marked.question.parts if part.points):
            said = _ask(f"Which points of {marked.question.number}{part.label} did you make? Their numbers: ") or ""
            ticked = set(re.findall("[0-9]+", said))
            total += min(
                part.points_cap,
                sum(point.marks for number, point in enumerate(part.points, 1) if str(number) in ticked),
            )
    return total


def _papers(
    source: str | None, seed: int | None, topics: str | None, skills: str | None, difficulty: Any
) -> "list[Stored]":
    from mlrd_author import storage

    if seed is not None:
        from mlrd_author.cli.papers import Wanted
        from mlrd_author.papers import make

        return [storage.stored(make(Wanted(None, seed, topics, skills, difficulty, 1).recipes()[0]))]
    if source is None or topics or skills or difficulty:
        raise InputError("name the paper by its code or its mark-scheme.json, or else by --seed and its options")
    if storage.names_a_file(source):
        return storage.load(Path(source))
    from mlrd_author.papers import from_code

    return [storage.stored(from_code(source))]


def _check_class(papers: "list[Stored]", folder: Path, out: Path | None, as_json: bool) -> None:
    from mlrd_author.classes.gradebook import mark_folder
    from mlrd_author.writers.text import printable

    book = mark_folder(papers, folder)
    scheme = Path(papers[0].source)
    # Not among the answers, as students may be able to read that folder.
    path = book.save(out or (scheme.parent if scheme.is_file() else Path()))
    for problem in book.problems:
        common.tell(printable(f"Not marked: {problem}"))
    click.echo(
        json.dumps({"gradebook": str(path), "students": book.rows})
        if as_json
        else printable("\n".join([str(path), *book.advice()]))
    )


@click.command(
    epilog=common.examples(
        "check 7-K3QFA answers.txt", "check --seed 7", "check build/P-4D2MW8XK-class/mark-scheme.json handed-in/"
    )
)
@click.argument("paper", required=False)
@click.argument("answers", required=False)
@common.stacked(common.seed, common.topics, common.skills, common.difficulty, common.as_json, common.bank)
@click.option("--tick", is_flag=True, help="Ask which discussion points you made, and add them up.")
@click.option("--student", default="", metavar="ID", help="Whose sheet of a class pack, if the file does not say.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the gradebook goes. [default: beside the scheme]",
)
def check(
    paper: str | None, answers: str | None, as_json: bool, tick: bool, student: str, out: Path | None, **which: Any
) -> None:
    """Mark answers, with follow-through.

    PAPER is the code at the foot of a page, or a mark-scheme.json. ANSWERS is a filled-in answers.txt, or a
    folder of them for a gradebook. Without it, the answers are asked for one by one.
    """
    from mlrd_author import files
    from mlrd_author.classes.gradebook import owner
    from mlrd_author.marking.report import mark
    from mlrd_author.marking.report_text import report_text, totals_text
    from mlrd_author.marking.sheet import Sheet, read_sheet, stray_lines

    if which["seed"] is not None:
        if answers:
            raise InputError("name the paper by --seed or by PAPER, not by both")
        paper, answers = None, paper
    papers = _papers(paper, **which)
    if answers and Path(answers).is_dir():
        return _check_class(papers, Path(answers), out, as_json)
    sheet = read_sheet(files.read_text(Path(answers)), answers) if answers else Sheet("", {}, ())
    sat = owner(papers, sheet, student or Path(answers or "").stem).paper()
    report = mark(sat, sheet.typed if answers else _ask_answers(sat))
    strays = stray_lines(sheet, sat)
    if strays and not any(each.typed for each in report.answers):
        raise InputError(
            f"{answers} has no answer to this paper (skipped {strays[0]}); lines look like '7c.3 = 0.0151'"
        )
    for line in strays[:10]:
        common.tell(f"Skipped {line!r}")
    if as_json:
        return click.echo(json.dumps(report.as_json() | {"skipped": strays}, ensure_ascii=False))
    click.echo(report_text(report))
    asks_ticks = tick or (not answers and sys.stdin.isatty())
    click.echo(totals_text(report, _ask_ticks(report) if asks_ticks else None))


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8742, or any free port if that is taken]")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
@common.bank
def serve(port: int | None, browser: bool) -> None:
    """Practise in a browser. The page is served to this machine alone."""
    from mlrd_author.web.server import run

    run(port, browser and sys.stdout.isatty(), click.echo)
