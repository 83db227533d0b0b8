"""A grid world: squares that hold a name, a number and the arrows of a policy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlrd_author.blocks import Figure
from mlrd_author.figures.canvas import Canvas
from mlrd_author.figures.geometry import Box, polar
from mlrd_author.figures.metrics import measure
from mlrd_author.maths.to_text import text_of
from mlrd_author.prose import phrase

_BEARINGS = {"north": 90, "east": 0, "south": 270, "west": 180}
_ARROW = 3.2


@dataclass(frozen=True)
class Square:
    """`arrows` are points of the compass. A terminal square has a double border."""

    name: str = ""
    value: Any = ""
    arrows: Sequence[str] = ()
    terminal: bool = False

    def describe(self) -> str:
        notes = [self.name, text_of(phrase(self.value)), "terminal" * self.terminal]
        return " ".join(filter(None, [*notes, *(f"arrow {way}" for way in self.arrows)]))


@dataclass(frozen=True)
class GridWorld:
    """Squares are keyed by row and column, from the top left. Those left out are walls."""

    rows: int
    columns: int
    squares: Mapping[tuple[int, int], Square]
    caption: Any = ""

    def layout(self) -> Figure:
        canvas = Canvas()
        widest = max(measure(phrase(square.value), True)[0] for square in self.squares.values())
        margin = 2 * _ARROW + 2 if any(square.arrows for square in self.squares.values()) else 4
        width, height = max(widest + margin, 12), max(margin + 5, 11)
        for row in range(self.rows):
            for column in range(self.columns):
                box = Box(column * width, -(row + 1) * height, (column + 1) * width, -row * height)
                square = self.squares.get((row, column))
                canvas.rectangle(box, fill=None if square else 0.6)
                if square:
                    _draw(canvas, box, square)
        return canvas.finish(self.describe(), self.caption)

    def describe(self) -> str:
        def row_text(row: int) -> str:
            squares = (self.squares.get((row, column)) for column in range(self.columns))
            return f"Row {row + 1}: " + "; ".join(square.describe() if square else "blocked" for square in squares)

        rows = ". ".join(map(row_text, range(self.rows)))
        return f"A grid, listed from north to south and from west to east. {rows}."


def _draw(canvas: Canvas, box: Box, square: Square) -> None:
    x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    if square.terminal:
        canvas.rectangle(box.grown(-0.6))
    if square.arrows:
        canvas.label((box.left + 2.6, box.top - 2.6), square.name, small=True)
        canvas.label((x, y), square.value, small=True)
    else:
        offset = 2.1 if square.name else 0
        canvas.label((x, y + offset), square.name, small=True)
        canvas.label((x, y - offset), square.value, small=True)
    for way in square.arrows:
        reach = (x - box.left if way in ("east", "west") else y - box.bottom) - 0.3
        canvas.arrow([polar((x, y), reach - back, _BEARINGS[way]) for back in (_ARROW, 0)])
