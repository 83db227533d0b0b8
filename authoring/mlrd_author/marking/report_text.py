"""A marked paper, as a student reads it in the terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from mlrd_author.marking.marker import MarkedPart
from mlrd_author.marking.report import MarkedQuestion, Report, remark, weakest
from mlrd_author.model import Part
from mlrd_author.writers.text import WIDTH, printable


def _wrapped(text: str, first: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=first, subsequent_indent=" " * len(first))


def points_lines(part: Part) -> Iterator[str]:
    yield f"    Discussion, up to {part.points_cap}. Tick the points that you made:"
    for number, point in enumerate(part.points, 1):
        yield from _wrapped(f"{point.text} [{point.marks}]", f"    [ ] {number}. ")


def _part_lines(marked: MarkedPart) -> Iterator[str]:
    score = f": {marked.score} of {marked.out_of}" if marked.out_of else ""
    yield f"  {marked.part.label} {marked.part.skill}{score}"
    for each in marked.answers:
        if each.verdict not in ("correct", "blank"):
            key = "" if each.verdict == "unreadable" else f"; the scheme has {each.answer.shown}"
            said = f"{each.answer.asks}: you gave {each.typed[:80]}{key}. {remark(each)}"
            yield from _wrapped(said, f"    {each.answer.label:7}{each.verdict:15}")
    for verdict in ("correct", "blank"):
        if labels := [each.answer.label for each in marked.answers if each.verdict == verdict]:
            yield from _wrapped(", ".join(labels), f"    {verdict}: ")
    if marked.part.points:
        yield from points_lines(marked.part)


def _question_lines(marked: MarkedQuestion) -> Iterator[str]:
    yield f"Question {marked.question.number}, {marked.question.title}: {marked.score} of {marked.out_of}"
    wrong = [each.answer for part in marked.parts for each in part.answers if each.verdict in ("slip", "wrong")]
    if wrong:
        first = min(wrong, key=lambda answer: answer.node)
        yield from _wrapped(f"Your first wrong step is {first.label}: {first.asks}.", "  ")
    for part in marked.parts:
        yield from _part_lines(part)
    yield ""


def report_text(report: Report) -> str:
    return printable(
        "\n".join([f"Paper {report.paper.code}", "", *(line for each in report.sat for line in _question_lines(each))])
    )


def drill_command(skills: Sequence[str]) -> str:
    return "mlrd-author worksheet --skills " + ",".join(f"{skill}:2" for skill in skills)


def totals_text(report: Report, ticked: int | None = None) -> str:
    sat = report.sat
    discussion = sum(each.discussion for each in sat)
    lines = [f"Checked marks: {sum(each.score for each in sat)} of {sum(each.out_of for each in sat)}"]
    if discussion:
        tally = (
            f"up to {discussion}, for you to tick (--tick adds them up)"
            if ticked is None
            else f"{ticked} of {discussion}, by your own ticks"
        )
        lines.append(f"Discussion marks: {tally}")
    if len(sat) > report.paper.answer:
        lines.append(f"You attempted {len(sat)} questions; in the exam {report.paper.answer} would count.")
    if weak := weakest(sat):
        lines.append("Weakest skills: " + ", ".join(f"{skill} ({score} of {out_of})" for skill, score, out_of in weak))
        lines.append("Drill them with: " + drill_command([skill for skill, _, _ in weak]))
    return printable("\n".join(lines))
