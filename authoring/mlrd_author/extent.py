"""Estimates how much of a page a question takes, so that one which fits can be preferred."""

import math
from collections.abc import Iterable

from mlrd_author.blocks import Beside, Block, Bullet, Display, Figure, Para, Prose, Tabular
from mlrd_author.figures.metrics import measure

# All in millimetres, for 12-point type on A4.
PAGE_HEIGHT, TEXT_WIDTH, INDENT = 246, 152, 9.5
_LINE, _GAP, _ROW, _CELL_PADDING, _MARKS = 5.1, 3.0, 5.9, 4.2, 22
_LETTER = 1.9  # An average over English text, spaces included.


def width(prose: Prose) -> float:
    return sum(
        1.2 * measure(Prose((run,)))[0] if run.kind == "maths" else _LETTER * len(run.text) for run in prose.runs
    )


def _lines(length: float, room: float) -> int:
    return max(1, math.ceil(length / (room - 2)))


def size(item: Figure | Tabular, room: float) -> tuple[float, float]:
    """Width and height."""
    caption = _LINE * bool(item.caption)
    if isinstance(item, Figure):
        return item.width, item.height + caption
    rows = [[width(cell) for cell in row] for row in (item.head, *item.rows) if row]
    widths = [max(column) + _CELL_PADDING for column in zip(*rows, strict=True)]
    fixed = sum(wide for wide, align in zip(widths, item.align, strict=True) if align != "p")
    share = max(room - fixed, 30) / max(item.align.count("p"), 1)
    wrapped = sum(_lines(max(row), share) - 1 for row in rows) if "p" in item.align else 0
    return room if "p" in item.align else fixed, _ROW * (len(rows) + bool(item.over)) + _LINE * wrapped + caption


def _beside(block: Beside, room: float) -> float:
    rows, used = [0.0], 0.0
    for wide, tall in (size(item, room) for item in block.items):
        if used and used + wide > room:
            rows, used = [*rows, 0.0], 0.0
        rows[-1], used = max(rows[-1], tall + _GAP), used + wide + 7
    return sum(rows)


def height(blocks: Iterable[Block], depth: int, marked: bool = False) -> float:
    """`depth` counts the indents. A marked run of blocks ends with its marks."""
    room, total, listed = TEXT_WIDTH - INDENT * depth, 0.0, list(blocks)
    for block in listed:
        tail = _MARKS * (marked and block is listed[-1])
        if isinstance(block, Para | Bullet):
            total += _GAP + _LINE * _lines(width(block.prose) + tail, room)
        elif isinstance(block, Display):
            tall = any(sign in run.text for run in block.prose.runs for sign in (r"\frac", r"\sum", r"\begin"))
            total += _GAP + _LINE * (1 + tall) * _lines(width(block.prose), room) + (_GAP + _LINE) * bool(tail)
        elif isinstance(block, Beside):
            total += _beside(block, room) + (_GAP + _LINE) * bool(tail)
    return total
