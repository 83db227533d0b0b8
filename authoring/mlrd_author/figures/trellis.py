"""A trellis: states as rows, time as columns, with backpointers and the best path."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlrd_author.blocks import Figure, Point
from mlrd_author.figures.canvas import NORMAL, THICK, Canvas
from mlrd_author.figures.geometry import Box
from mlrd_author.figures.metrics import measure
from mlrd_author.maths.to_text import text_of
from mlrd_author.prose import phrase

_ROW, _HALF_HEIGHT, _GAP, _TERMINAL = 11.0, 3.0, 10.0, 4.2
_NARROW_GAP = 6.0  # Lets five columns and an end state fit a sub-part's width.
Cell = tuple[int, int]


@dataclass(frozen=True)
class TrellisFigure:
    """Cells are (column, row). `pointers` maps a cell to its predecessor's row; `best` has a row a column."""

    states: Sequence[Any]
    observations: Sequence[Any]
    values: Sequence[Sequence[Any]]
    pointers: Mapping[Cell, int]
    best: Sequence[int] = ()
    has_end: bool = False
    caption: Any = ""

    def layout(self) -> Figure:
        canvas = Canvas()
        half = max(measure(phrase(value), True)[0] for column in self.values for value in column) / 2 + 1.2
        gap = _GAP if len(self.values) < 5 else _NARROW_GAP
        pitch = max(2 * half + gap, *(measure(phrase(seen))[0] + 2 for seen in self.observations))
        on_path = set(enumerate(self.best))

        def side(cell: Cell, sign: int) -> Point:
            return cell[0] * pitch + sign * half, -cell[1] * _ROW

        for row, state in enumerate(self.states):
            canvas.label((-half - 2.5, -row * _ROW), state, "right")
        for column, seen in enumerate(self.observations):
            canvas.label((column * pitch, 11), f"t = {column + 1}", small=True)
            canvas.label((column * pitch, 6.5), seen)
        for cell in itertools.product(range(len(self.values)), range(len(self.states))):
            (x, y), bold = side(cell, 0), cell in on_path
            box = Box(x - half, y - _HALF_HEIGHT, x + half, y + _HALF_HEIGHT)
            canvas.rectangle(box, THICK * 0.7 if bold else NORMAL, fill=0.9 if bold else 1.0)
            canvas.label((x, y), self.values[cell[0]][cell[1]], small=True)
        for cell, row in self.pointers.items():
            x, y = side((cell[0] - 1, row), 1)
            # Arrows that meet at one cell arrive at different heights, so that their heads stay apart.
            lift = max(-2, min(2, (row - cell[1]) * 1.3))
            canvas.arrow([side(cell, -1), (x, y + lift)], THICK * 0.8 if cell in on_path else NORMAL)
        if self.has_end and self.best:
            tip = side((len(self.best) - 1, self.best[-1]), 1)
            centre = (tip[0] + 5 + _TERMINAL, tip[1])
            canvas.arrow([(centre[0] - _TERMINAL, tip[1]), tip], THICK * 0.8)
            canvas.circle(centre, _TERMINAL, THICK * 0.7, fill=0.9)
            canvas.label(centre, "end", small=True)
        return canvas.finish(self.describe(), self.caption)

    def describe(self) -> str:
        names = [text_of(phrase(state)) for state in self.states]

        def cell(column: int, row: int) -> str:
            back = f" (from {names[self.pointers[column, row]]})" if (column, row) in self.pointers else ""
            return f"{names[row]} {text_of(phrase(self.values[column][row]))}{back}"

        columns = (
            f"Step {column + 1}, {text_of(phrase(seen))}: {', '.join(cell(column, row) for row in range(len(names)))}."
            for column, seen in enumerate(self.observations)
        )
        best = f" Best path: {', '.join(names[row] for row in self.best)}." if self.best else ""
        return f"A trellis. {' '.join(columns)}{best}"
