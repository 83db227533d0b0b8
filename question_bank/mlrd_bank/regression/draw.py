"""Builds the records backwards from their weights, so that least squares comes out in round numbers."""

from fractions import Fraction
from functools import cache
from itertools import product
from operator import mul

from mlrd_author.authoring import Brief, Stream
from mlrd_solvers.working import dec

from .case import Case, Study

Column = tuple[int, ...]


@cache
def _centred(n: int, reach: int) -> list[Column]:
    """Every column that adds up to zero and has at most one zero for each two entries."""
    columns = product(range(-reach, reach + 1), repeat=n)
    return [column for column in columns if not sum(column) and 2 * column.count(0) <= n]


def _inner(first: Column, second: Column) -> int:
    return sum(map(mul, first, second))


def _design(n: int, data: Stream) -> tuple[Column, Column, Column]:
    """Two features that are correlated but far from collinear, and residuals that neither can explain."""
    while True:
        first, second = data.pick(_centred(n, 3)), data.pick(_centred(n, 3))
        rows = list(zip(first, second, strict=True))
        overlap = _inner(first, second) ** 2
        if (0, 0) in rows or len(set(rows)) < n or not 0 < 2 * overlap < _inner(first, first) * _inner(second, second):
            continue
        if errors := [r for r in _centred(n, 2) if not _inner(r, first) and not _inner(r, second)]:
            return first, second, data.pick(errors)


def draw(brief: Brief[Study]) -> Case:
    n = brief.shape.pick(brief.by_difficulty(easy=[4], standard=[4, 5, 5], hard=[5]))
    first, second, errors = _design(n, brief.data)
    parts = brief.by_difficulty(easy=1, standard=2, hard=2)
    # Some targets are counts, so they stay whole even where the weights are halves.
    sizes = [
        (a, b)
        for a, b in product(range(parts, 5 * parts + 1), repeat=2)
        if a != b and not any((a * p + b * q) % parts for p, q in zip(first, second, strict=True))
    ]
    a, b = (
        Fraction(sign * size, parts) for sign, size in zip(brief.scenario.signs, brief.data.pick(sizes), strict=True)
    )
    y = tuple(dec(a * p + b * q + r) for p, q, r in zip(first, second, errors, strict=True))
    level = brief.by_difficulty(easy=0, standard=1, hard=2)
    return Case(brief.scenario, level, tuple(zip(first, second, strict=True)), y)
