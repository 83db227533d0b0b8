"""What a part writes on: its question, its scheme and its marks, in the order that they are read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from mlrd_author import prose
from mlrd_author.blocks import (
    Beside,
    Block,
    Bullet,
    Display,
    Figure,
    Para,
    Prose,
    Tabular,
    Working,
    joined,
    maths,
    plain,
)
from mlrd_author.errors import FamilyError
from mlrd_author.maths import notation
from mlrd_author.maths.to_text import text_of
from mlrd_author.streams import Stream
from mlrd_author.tables import table
from mlrd_solvers.working import Derivation, Node, Operand, Step, name, num

Text = str | Prose


class Drawable(Protocol):
    """A figure as data. It is laid out only once its question has been accepted."""

    def layout(self) -> Figure: ...


Visual = Drawable | Tabular
# Most drafts are rejected, so figures and lines of working are set only when they are wanted.
Entry = Block | tuple[Visual, ...] | Callable[[], Block]


def laid_out(entries: Sequence[Entry]) -> tuple[Block, ...]:
    def block(entry: Entry) -> Block:
        if isinstance(entry, tuple):
            return Beside(tuple(visual if isinstance(visual, Tabular) else visual.layout() for visual in entry))
        return entry() if callable(entry) else entry

    return tuple(map(block, entries))


@dataclass
class Section:
    """A part or sub-part while it is being written."""

    marks: int
    skill: str = ""
    prompt: list[Entry] = field(default_factory=list)
    solution: list[Entry] = field(default_factory=list)
    groups: list[tuple[tuple[Step, ...], int]] = field(default_factory=list)
    asks: dict[Step, Prose] = field(default_factory=dict)
    grids: list[tuple[Tabular, Sequence[Sequence[Step | None]]]] = field(default_factory=list)
    slips: list[tuple[Step, Node, Prose, bool]] = field(default_factory=list)
    points: list[tuple[Prose, int]] = field(default_factory=list)


def _shares(answers: int, marks: int) -> str:
    """How a group's marks are shared out, spelt so that a marker does no arithmetic."""
    every = "both" if answers == 2 else f"all {answers}"
    if answers == 1 or marks == 1:
        return f"[{marks}]" if answers == 1 else f"[1 for {every}]"
    if marks % answers == 0:
        return f"[{marks} marks: {marks // answers} each]"
    if answers % marks == 0:
        return f"[{marks} marks: 1 for every {answers // marks} right]"
    fewest = {marks * right // answers: right for right in range(answers, 0, -1) if marks * right >= answers}
    shares = "".join(f"; {earned} for {right} right" for earned, right in fewest.items() if earned < marks)
    return f"[{marks} marks for {every}{shares}]"


def _working(step: Step, box: bool, formula: bool, tail: str) -> Block:
    return Working(maths(notation.line(step, box=box, formula=formula)), tail)


class Script:
    """Every `text` is a template (see `mlrd_author.prose`), or prose that `say` has already made.

    A placeholder is looked up in the call's keywords, then in `let`, then on the case, then on
    `case.scenario`.
    """

    def __init__(
        self,
        scopes: Sequence[object] = (),
        *,
        marks: int = 0,
        shape: Stream | None = None,
        data: Stream | None = None,
        sources: Mapping[str, str] | None = None,
    ) -> None:
        self.marks = marks
        self.shape = shape or Stream()  # For choices that a whole class shares, such as wording.
        self.data = data or Stream()  # For numbers, which differ from student to student.
        self.sections = [Section(marks)]
        self.derivations: list[Derivation] = []
        self.worked: list[Step] = []
        self.remarks: list[str] = []
        self.extra_effort = 0
        self.supplied: list[Step] = []
        self._scopes, self._sources = scopes, sources or {}
        self._values: dict[str, Any] = {}

    def let(self, **values: Any) -> None:
        """Define placeholders for the rest of the part."""
        self._values.update(values)

    def _lookup(self, values: Mapping[str, Any]) -> prose.Lookup:
        def find(key: str) -> Any:
            for known in (values, self._values):
                if key in known:
                    return known[key]
            for scope in self._scopes:
                if hasattr(scope, key):
                    return getattr(scope, key)
            raise KeyError(key)

        return find

    def say(self, text: Text, /, **values: Any) -> Prose:
        """Prose for a table cell, a caption or another placeholder."""
        return text if isinstance(text, Prose) else prose.fill(text, self._lookup(values))

    def earlier(self, need: str) -> str:
        """ "Part (b)" if an earlier part gave `need`; empty if its data has been printed, or neither."""
        return self._sources.get(need, "")

    def source(self, need: str, noun: str) -> Prose:
        """ "your estimates from Part (b)", or "the estimates above" when they have been given."""
        letter = self.earlier(need).removeprefix("Part (").removesuffix(")")
        if not letter:
            return self.say("the {noun} above", noun=self.say(noun))
        return self.say("your {noun} from Part~(*{letter}*)", noun=self.say(noun), letter=letter)

    # The question paper.

    def ask(self, text: Text, /, **values: Any) -> None:
        """A paragraph of the question."""
        self.sections[-1].prompt.append(Para(self.say(text, **values)))

    def display(self, text: Text, /, **values: Any) -> None:
        """A centred line of the question: a formula between dollars, a sequence or a quotation."""
        self.sections[-1].prompt.append(Display(self.say(text, **values)))

    def bullet(self, text: Text, /, **values: Any) -> None:
        self.sections[-1].prompt.append(Bullet(self.say(text, **values)))

    def show(self, *visuals: Visual) -> None:
        """Tables and figures in the question, side by side."""
        self.sections[-1].prompt.append(visuals)

    def subpart(self, text: Text, /, marks: int, skill: str = "", **values: Any) -> None:
        """Start (i), (ii) and so on. What was asked before the first of them leads in to them all."""
        self.sections.append(Section(marks, skill))
        self.ask(text, **values)

    # The mark scheme.

    def explain(self, text: Text, /, **values: Any) -> None:
        """A paragraph of the solution."""
        self.sections[-1].solution.append(Para(self.say(text, **values)))

    def remark(self, text: Text, /, **values: Any) -> None:
        """For `solve`: a tie, a convention or an oddity of the data. It is listed in the JSON too."""
        said = self.say(text, **values)
        self.remarks.append(text_of(said))
        self.explain(plain("Remark.", "emph") + plain(" ") + said)

    def line(self, text: Text, /, **values: Any) -> None:
        """An indented line of the solution, with full-size fractions."""
        self.sections[-1].solution.append(Working(self.say(text, **values)))

    def exhibit(self, *visuals: Visual) -> None:
        """Tables and figures in the solution, side by side."""
        self.sections[-1].solution.append(visuals)

    def derive(self, derivation: Derivation) -> None:
        """Algebra, a line at a time. `stress` has sympy check that each line equals the last."""
        self.derivations.append(derivation)
        for index, (node, reason) in enumerate(derivation.lines):
            equation = maths(("{}" if index else derivation.subject) + " = " + notation.substitution(node))
            why = maths(r"\quad") + plain(" (") + self.say(reason) + plain(")") if reason else Prose()
            self.sections[-1].solution.append(Working(equation + why))

    def work(self, *steps: Step, box: bool = False) -> None:
        """Lines of working that earn no marks of their own."""
        self.worked += steps
        self._lines(steps, box, "")

    def _lines(self, steps: Sequence[Step], box: bool, tail: str) -> None:
        for index, step in enumerate(steps):
            repeated = index > 0 and step.formula == steps[index - 1].formula
            last = index == len(steps) - 1
            self.sections[-1].solution.append(partial(_working, step, box, not repeated, tail * last))

    def _group(self, steps: Sequence[Step], marks: int, asks: Text | Sequence[Text]) -> str:
        section = self.sections[-1]
        wordings = [asks] * len(steps) if isinstance(asks, str | Prose) else asks
        for step, wording in zip(steps, wordings, strict=True):
            section.asks[step] = self.say(wording, symbol=maths(step.symbol))
        if marks < 1 or not steps:
            raise FamilyError("a group of answers needs at least one answer and one mark")
        section.groups.append((tuple(steps), marks))
        return _shares(len(steps), marks)

    def answer(self, *steps: Step, marks: int, asks: Text | Sequence[Text] = "{symbol}", brief: bool = False) -> None:
        """Results that share `marks`, each with its working and its box.

        `asks` tells a student what to type: one template for all, or one each. `brief` prints the
        results alone, on one line, for when a table or a figure has shown the working.
        """
        tail = self._group(steps, marks, asks)
        if not brief:
            return self._lines(steps, True, tail)
        results = (notation.stated(step, step, box=True) for step in steps)
        self.sections[-1].solution.append(Working(joined(",\u2003", map(maths, results)), tail))

    def grid(
        self,
        head: Sequence[Any],
        rows: Sequence[Sequence[Any]],
        *,
        marks: int,
        asks: Text | Sequence[Text] = "{symbol}",
        working: bool = False,
    ) -> None:
        """Results that form a table: each row is its heading, then a step or None a column.

        Worksheets print it blank, and the practice page makes it a grid of boxes, so its headings
        must give nothing away. `working` puts each cell's substitution before its result.
        """
        cells = [row[1:] for row in rows]
        steps = [cell for row in cells for cell in row if cell is not None]
        tail = self._group(steps, marks, asks)

        def printed(cell: Step | None) -> Prose:
            if cell is None:
                return plain("–")
            middle = notation.substitution(cell) if working and cell.kind in ("number", "vector") else ""
            final = notation.result(cell)
            shown = middle not in ("", notation.value(cell))
            return maths((middle + notation.equals_sign(cell) if shown else "") + notation.boxed(final))

        filled = table(head, [[row[0], *map(printed, row[1:])] for row in rows])
        self.sections[-1].grids.append((filled, cells))
        self.sections[-1].solution += [(filled,), Para(Prose(), tail)]

    def slip(self, step: Step, wrong: "Operand | str", why: Text, /, convention: bool = False, **values: Any) -> None:
        """A common error: another formula over the same steps, and what the candidate did.

        Write `why` to follow "You have" or "The candidate has": "divided by $|V|$, where $|S|$ is needed".
        `convention` marks another textbook's rule. A slip whose value could pass for the answer is dropped.
        """
        node = name(wrong) if isinstance(wrong, str) else num(wrong)
        self.sections[-1].slips.append((step, node, self.say(why, **values), convention))

    def point(self, text: Text, /, marks: int = 1, **values: Any) -> None:
        """A discussion point. Whatever marks the answers leave over go to the points."""
        self.sections[-1].points.append((self.say(text, **values), marks))

    def effort(self, operations: int) -> None:
        """Hand work that the graph does not show, such as tallying or finding shortest paths."""
        self.extra_effort += operations

    def supply(self, *steps: Step) -> None:
        """Note that the paper prints these results, so the working behind them costs the candidate nothing."""
        self.supplied += steps
