"""Arranges a paper's questions as the two documents that are printed: the paper and its scheme."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mlrd_author.blocks import (
    Beside,
    Block,
    Bullet,
    Display,
    Document,
    Heading,
    Item,
    Lines,
    Notice,
    Para,
    Prose,
    Solution,
    Tabular,
    Title,
    Working,
    joined,
    maths,
    plain,
)
from mlrd_author.model import Grid, Paper, Part, Question

MINUTES_PER_MARK = 1.8
LINES_PER_MARK = 2
COURSES = {"mlrd": "Machine Learning and Real-world Data", "statistical-ml": "Statistical Machine Learning"}
_SMALL_NUMBERS = ("", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ACCURACY = "Show your working. Give numerical answers exactly or to three significant figures."
_NOTICE = (
    "This is a generated mock paper, for practice. It is not a paper of the University of Cambridge, "
    "which has neither set nor approved it."
)
_GUIDANCE = (
    "Marks stand in brackets beside the step that earns them. Accept any equivalent form, and any value reached by "
    "working to three significant figures. Penalise an error only once: later steps that follow correctly from it "
    "earn their marks. Where one result carries several marks, a right method with an arithmetic slip loses only one. "
    "In discussion, credit any other sound point that is particular to the scenario."
)
Beneath = Callable[[Part], Sequence[Block]]


@dataclass(frozen=True)
class Layout:
    """Choices that change how the pages look, and not what they ask."""

    space: bool = False
    blanks: bool = False
    large_print: bool = False
    duplex: bool = False


def marks_text(marks: int) -> str:
    return f"{marks} mark{'s' * (marks != 1)}"


def held(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Keeps a paragraph on the page of whatever it introduces."""
    listed = list(blocks)
    return tuple(
        replace(block, keep=True)
        if isinstance(block, Para)
        and block.prose
        and isinstance(after, Beside | Display | Bullet | Working | Solution | Lines)
        else block
        for block, after in itertools.zip_longest(listed, listed[1:])
    )


def prompt_with_marks(part: Part) -> list[Block]:
    *opening, last = part.prompt
    tail = f"[{marks_text(part.marks)}]"
    if isinstance(last, Para | Bullet):
        return [*opening, replace(last, tail=tail)]
    return [*opening, last, Para(Prose(), tail)]


def _letter(part: Part) -> str:
    return part.label[1]


def _parts(parts: Iterable[Part], beneath: Beneath, drill: bool) -> Iterator[Block]:
    for letter, run in itertools.groupby(parts, _letter):
        first, *_ = siblings = list(run)
        yield from first.before
        inside = list(held(first.lead))
        for part in siblings:
            blocks = held([*prompt_with_marks(part), *beneath(part)])
            inside += [Item(part.label[4:-1], blocks)] if len(part.label) > 3 else blocks
        yield from inside if drill else [Item(letter, tuple(inside))]


def is_drill(question: Question) -> bool:
    return _letter(question.parts[-1]) == "a"


def question_blocks(question: Question, beneath: Beneath = lambda part: ()) -> tuple[Block, ...]:
    return held([*question.stem, *_parts(question.parts, beneath, is_drill(question))])


def solution_blocks(part: Part) -> list[Block]:
    blocks = list(part.solution)
    if part.errors:
        blocks.append(Para(plain("Common errors.", "emph") + plain(" The candidate has:")))
        blocks += map(Bullet, part.errors)
    if part.points:
        blocks.append(Para(plain(f"Credit any of these points, up to {marks_text(part.points_cap)}:")))
        blocks += [Bullet(point.prose, f"[{point.marks}]") for point in part.points]
    return [Solution(held(blocks))]


def grid_caption(part: Part, grid: Grid) -> Prose:
    """Says what an empty grid is for, by its first cell."""
    first = next(label for row in grid.cells for label in row if label)
    return plain("First box: ") + next(answer.prompt for answer in part.answers if answer.label == first)


def _blank(part: Part, grid: Grid) -> Beside:
    cells = ((Prose() if label else plain("–") for label in row) for row in grid.cells)
    rows = tuple((stub, *row) for stub, row in zip(grid.stubs, cells, strict=True))
    align = "l" + "c" * len(grid.cells[0])
    return Beside((Tabular(grid.head, rows, align, stub=True, caption=grid_caption(part, grid), blank=True),))


def _room(part: Part, layout: Layout) -> list[Block]:
    blanks = [_blank(part, grid) for grid in part.grids if layout.blanks]
    return [*blanks, *([Lines(1 + LINES_PER_MARK * part.marks)] if layout.space else [])]


def subject(paper: Paper) -> str:
    courses = {COURSES.get(question.course) for question in paper.questions}
    return (len(courses) == 1 and courses.pop()) or "Machine Learning"


def title(paper: Paper) -> str:
    return paper.title or subject(paper)


def minutes(paper: Paper) -> int:
    marks = sorted((question.marks for question in paper.questions), reverse=True)
    return round(sum(marks[: paper.answer]) * MINUTES_PER_MARK)


def rubric(paper: Paper) -> Prose:
    if paper.rubric:
        return plain(paper.rubric)
    if len(paper.questions) == 1:
        return plain("Answer every part of the question.", "emph")
    number = _SMALL_NUMBERS[paper.answer] if paper.answer < len(_SMALL_NUMBERS) else str(paper.answer)
    if paper.answer >= len(paper.questions):
        number = "both" if paper.answer == 2 else "all"
    return plain("Answer ", "emph") + plain(number, "bold") + plain(f" question{'s' * (paper.answer > 1)}.", "emph")


def _how_to_check(paper: Paper) -> list[Prose]:
    return (
        [plain("To check your answers: ") + plain(f"mlrd-author check {paper.code}", "code")] if paper.checkable else []
    )


def _cover(paper: Paper) -> list[Block]:
    banner = "MOCK EXAMINATION" + ("\u2003Computer Science, Part IA" if paper.style == "mock" else "")
    lines = (
        plain(f"Time allowed: {minutes(paper)} minutes"),
        plain(title(paper), "bold"),
        rubric(paper),
        plain("The marks for each part of a question are shown beside it. " + _ACCURACY, "emph"),
        plain("STATIONERY REQUIREMENTS", "bold") + plain("\u2003Script paper", "emph"),
        plain("SPECIAL REQUIREMENTS", "bold") + plain("\u2003Calculator permitted", "emph"),
        *_how_to_check(paper),
    )
    return [Title(banner, lines, cover=True), Notice(plain(_NOTICE, "bold"))]


def _worksheet_opening(paper: Paper) -> Iterator[Block]:
    marks = sum(question.marks for question in paper.questions)
    summary = plain(paper.rubric or _ACCURACY, "emph")
    yield Title(
        title(paper),
        (plain(f"Worksheet: {marks_text(marks)}, about {minutes(paper)} minutes"), summary, *_how_to_check(paper)),
    )
    for example in paper.examples:
        # Discussion points would give away those of the exercises, so only calculations are worked.
        worked = replace(
            example, parts=example.parts[: max(i for i, part in enumerate(example.parts) if part.answers) + 1]
        )
        yield Heading("", f"Worked example: {example.title}")
        yield from question_blocks(worked, lambda part: [Solution(held(part.solution))] if part.answers else [])


def _heading(paper: Paper, question: Question) -> str:
    return question.title if paper.style == "worksheet" else COURSES.get(question.course, question.title)


def _document(paper: Paper, kind: str, blocks: Iterable[Block], layout: Layout, ending: str) -> Document:
    student = paper.student
    return Document(
        title=f"{kind} {paper.code}" if student is None else f"{student.name or student.id} ({paper.code})",
        blocks=tuple(blocks),
        footer=f"{paper.code}\u2003v{paper.version}",
        header="" if student is None else "\u2003".join(filter(None, (student.name, student.id))),
        ending=ending,
        turn_over=kind == "Paper",
        large_print=layout.large_print,
        duplex=layout.duplex,
    )


def paper_document(paper: Paper, layout: Layout) -> Document:
    worksheet = paper.style == "worksheet"
    blocks = list(_worksheet_opening(paper) if worksheet else _cover(paper))
    for question in paper.questions:
        blocks.append(Heading(str(question.number), _heading(paper, question), fresh_page=not worksheet))
        blocks += question_blocks(question, lambda part: _room(part, layout))
    return _document(paper, "Worksheet" if worksheet else "Paper", blocks, layout, "" if worksheet else "END OF PAPER")


def _key(paper: Paper) -> Iterator[Block]:
    for question in paper.questions:
        for part in question.parts:
            label = part.label[3:] if is_drill(question) else part.label
            # A table's cells are only steps on the way, unless the table is all that is asked for.
            cells = {label for grid in part.grids for row in grid.cells for label in row}
            final = [answer for answer in part.answers if answer.label not in cells] or part.answers
            results = [maths(answer.result) for answer in final]
            if results:
                yield Para(plain(f"{question.number}{label}\u2003", "bold") + joined("; ", results))


def scheme_document(paper: Paper, layout: Layout) -> Document:
    blocks: list[Block] = [Title("MARK SCHEME", (plain(title(paper)),)), Solution((Para(plain(_GUIDANCE)),))]
    keyed = paper.style == "worksheet"
    if keyed:
        blocks += [
            Heading("", "Key of final answers"),
            Solution(tuple(_key(paper)) or (Para(plain("Every part is a discussion.")),)),
        ]
    for question in paper.questions:
        fresh_page = keyed and question is paper.questions[0]
        blocks.append(Heading(str(question.number), question.title, fresh_page))
        blocks += question_blocks(question, solution_blocks)
    return _document(paper, "Mark scheme", blocks, layout, "END OF MARK SCHEME")
