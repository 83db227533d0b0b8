"""A trellis: states as rows, time as columns, with backpointers and the best path."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlrd_author.blocks import Figure, Point, maths
from mlrd_author.figures.canvas import NORMAL, THICK, THIN, Canvas
from mlrd_author.figures.geometry import bearing, polar
from mlrd_author.figures.metrics import measure
from mlrd_author.maths.to_text import text_of
from mlrd_author.prose import phrase

_WIDTH = 130.0  # Millimetres: the room in a sub-part.
_ROW, _HALF_HEIGHT, _CORNER, _TERMINAL = 16.0, 4.0, 2.0, 4.6
_LEAST_GAP, _ROOMY_GAP, _MOST_GAP = 4.5, 10.0, 19.0
_SHADE, _FAINT, _BOLD = 0.9, 0.7, THICK * 0.75
Cell = tuple[int, int]


def _rounded(centre: Point, half: float) -> list[Point]:
    """A cell's outline, as cubic arcs: each corner in turn, joined by straight sides."""
    points: list[Point] = []
    for quarter, (across, up) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        hub = centre[0] + across * (half - _CORNER), centre[1] + up * (_HALF_HEIGHT - _CORNER)
        start, end = (polar(hub, _CORNER, 90 * turn) for turn in (quarter, quarter + 1))
        pull = 0.55 * _CORNER
        points += [start, start, polar(start, pull, 90 * quarter + 90), polar(end, pull, 90 * quarter), end, end]
    return [*points[1:], points[0], points[0]]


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

    def _spacing(self, small: bool) -> tuple[float, float]:
        """Half a cell's width, and the gap that spreads the columns over the page."""
        widest = max(measure(phrase(value), small)[0] for column in self.values for value in column)
        half = widest / 2 + (1.0 if small else 2.0)
        stub = max(measure(phrase(state))[0] for state in self.states) + 3
        spare = _WIDTH - stub - 2 * half * len(self.values) - 2 * _TERMINAL * self.has_end
        return half, min(spare / max(len(self.values) - 1 + self.has_end, 1), _MOST_GAP)

    def layout(self) -> Figure:
        canvas, rows = Canvas(), range(len(self.states))
        small = self._spacing(False)[1] < _ROOMY_GAP
        half, gap = self._spacing(small)
        gap = max(gap, _LEAST_GAP)
        pitch = max(2 * half + gap, *(measure(phrase(seen))[0] + 2 for seen in self.observations))
        on_path = set(enumerate(self.best))

        def port(cell: Cell, side: int, towards: float) -> Point:
            """Lines meet a cell at different heights, so that arrowheads stay apart."""
            return cell[0] * pitch + side * half, -cell[1] * _ROW + max(-2, min(2, (cell[1] - towards) * 1.8))

        def link(cell: Cell, row: int) -> list[Point]:
            return [port(cell, -1, row), port((cell[0] - 1, row), 1, cell[1])]

        for column, row, source in itertools.product(range(1, len(self.values)), rows, rows):
            if self.pointers.get((column, row)) != source:
                canvas.line(link((column, row), source), THIN, grey=_FAINT)
        if self.has_end and self.best:
            last, middle = len(self.values) - 1, rows[-1] / 2
            centre = (last * pitch + half + gap + _TERMINAL, -middle * _ROW)
            for row in rows:
                tip = port((last, row), 1, middle)
                ends = [polar(centre, _TERMINAL, bearing(centre, tip)), tip]
                if row == self.best[-1]:
                    canvas.arrow(ends, _BOLD)
                else:
                    canvas.line(ends, THIN, grey=_FAINT)
            canvas.circle(centre, _TERMINAL, _BOLD, fill=_SHADE)
            canvas.label(centre, "end", small=True)
        for row, state in enumerate(self.states):
            canvas.label((-half - 3, -row * _ROW), state, "right")
        for column, seen in enumerate(self.observations):
            canvas.label((column * pitch, 13.5), maths(f"t = {column + 1}"), small=True)
            canvas.label((column * pitch, 8.5), seen)
            for row, value in enumerate(self.values[column]):
                at, bold = (column * pitch, -row * _ROW), (column, row) in on_path
                canvas.line(_rounded(at, half), _BOLD if bold else NORMAL, fill=_SHADE if bold else 1.0, curved=True)
                canvas.label(at, value, small=small)
        for cell, row in self.pointers.items():
            canvas.arrow(link(cell, row), _BOLD if cell in on_path else NORMAL)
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
