"""What a page can hold: a closed set of inline runs, drawing primitives and blocks.

Every writer prints all of them, and there is no raw block, so every family works in every writer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

RunKind = Literal["text", "emph", "bold", "code", "maths"]
Anchor = Literal["centre", "left", "right"]
Dash = Literal["solid", "dashed", "dotted"]
Point = tuple[float, float]


class Run(Struct, frozen=True, array_like=True):
    kind: RunKind
    text: str


class Prose(Struct, frozen=True, array_like=True):
    runs: tuple[Run, ...] = ()

    def __add__(self, other: Prose) -> Prose:
        """Formulas that meet become one, so that they are spaced as one."""
        if self and other and self.runs[-1].kind == other.runs[0].kind == "maths":
            meeting = Run("maths", f"{self.runs[-1].text} {other.runs[0].text}")
            return Prose((*self.runs[:-1], meeting, *other.runs[1:]))
        return Prose(self.runs + other.runs)

    def __bool__(self) -> bool:
        return bool(self.runs)


def plain(text: str, kind: RunKind = "text") -> Prose:
    """Text that is printed exactly as it is."""
    return Prose((Run(kind, text),) if text else ())


def maths(latex: str) -> Prose:
    return plain(latex, "maths")


def joined(separator: str, pieces: Iterable[Prose]) -> Prose:
    runs: list[Run] = []
    for piece in pieces:
        runs += (Run("text", separator), *piece.runs) if runs else piece.runs
    return Prose(tuple(runs))


class Tagged(Struct, frozen=True, omit_defaults=True, tag=str.lower):
    pass


class Stroke(Tagged, frozen=True):
    """A line through points, in millimetres with y upwards. Greys run from 0 (black) to 1 (white)."""

    points: tuple[Point, ...]
    width: float = 0.2
    dash: Dash = "solid"
    grey: float = 0.0
    fill: float | None = None
    closed: bool = False
    curved: bool = False  # After the first point, each three are a cubic Bézier segment.


class Circle(Tagged, frozen=True):
    centre: Point
    radius: float
    width: float = 0.2
    fill: float | None = None
    dash: Dash = "solid"


class Label(Tagged, frozen=True):
    """Text, centred vertically on a point. `anchor` says which part of it touches the point."""

    at: Point
    prose: Prose
    anchor: Anchor = "centre"
    small: bool = False
    upright: bool = True  # Otherwise it reads upwards, and is centred.
    backed: bool = False  # On white, so that it may sit on a line.


Shape = Stroke | Circle | Label


class Figure(Tagged, frozen=True):
    width: float
    height: float
    shapes: tuple[Shape, ...]
    alt: str
    caption: Prose = Prose()
    faults: tuple[str, ...] = ()


class Tabular(Tagged, frozen=True):
    """`align` has a letter a column: l, c, r, or p for text that wraps. A stub column heads its rows."""

    head: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]
    align: str
    stub: bool = False
    over: Prose = Prose()
    caption: Prose = Prose()
    rules: tuple[int, ...] = ()  # Rows that have a rule above them.
    blank: bool = False  # A ruled grid with room to write in.


class Beside(Tagged, frozen=True):
    """Tables and figures, centred side by side. They wrap when the line is full."""

    items: tuple[Figure | Tabular, ...]


class Para(Tagged, frozen=True):
    """A paragraph. `tail` sits flush right on its last line; `keep` holds it to what follows."""

    prose: Prose
    tail: str = ""
    keep: bool = False


class Working(Tagged, frozen=True):
    """An indented line of calculation with full-size fractions, which breaks at its operators."""

    prose: Prose
    tail: str = ""


class Display(Tagged, frozen=True):
    """A centred line."""

    prose: Prose


class Bullet(Tagged, frozen=True):
    prose: Prose
    tail: str = ""


class Item(Tagged, frozen=True):
    """A lettered part or a numbered sub-part, indented beside its label."""

    label: str
    blocks: tuple[Block, ...]


class Heading(Tagged, frozen=True):
    """A bold title, with a question's number hanging to its left."""

    number: str
    title: str
    fresh_page: bool = False


class Solution(Tagged, frozen=True):
    """An answer, in smaller type between two rules."""

    blocks: tuple[Block, ...]


class Lines(Tagged, frozen=True):
    """Ruled space to write in."""

    count: int


class Title(Tagged, frozen=True):
    """The top of a first page: a bold line, a rule, and centred lines beneath."""

    banner: str
    lines: tuple[Prose, ...]
    cover: bool = False


class Notice(Tagged, frozen=True):
    """A framed paragraph at the foot of a cover."""

    prose: Prose


Block = Para | Working | Display | Bullet | Beside | Item | Heading | Solution | Lines | Title | Notice


class Document(Struct, frozen=True):
    """One paper or one scheme, ready for any writer."""

    title: str
    blocks: tuple[Block, ...]
    footer: str
    header: str = ""
    ending: str = ""
    turn_over: bool = False
    large_print: bool = False
    duplex: bool = False


def figures(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Item | Solution):
            yield from figures(block.blocks)
        elif isinstance(block, Beside):
            yield from (item for item in block.items if isinstance(item, Figure))
