"""Means, scatters and covariances of labelled points."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from operator import mul

from mlrd_solvers.discriminants.symmetric import Symmetric, symmetric
from mlrd_solvers.matrices import Rows, Vector, fraction
from mlrd_solvers.working import Node, Operand, Step, components, dec, dot, mean, num, quiet, total, vector

WORKED_POINTS = 12


def offset(point: Sequence[Operand], origin: Sequence[Operand]) -> Vector:
    """point − origin."""
    return tuple(num(a) - b for a, b in zip(point, origin, strict=True))


@dataclass(frozen=True)
class Sample:
    """One class's points. `label` is LaTeX. Past `WORKED_POINTS`, sums are exact but keep no working."""

    label: str
    points: Rows

    @property
    def n(self) -> int:
        return len(self.points)

    @cached_property
    def _columns(self) -> list[tuple[list[int], int]]:
        """Each feature as whole numbers and their common denominator, which makes long sums fast."""
        columns = [list(map(fraction, column)) for column in zip(*self.points, strict=True)]
        scales = [lcm(*(entry.denominator for entry in column)) for column in columns]
        return [([int(x * scale) for x in column], scale) for column, scale in zip(columns, scales, strict=True)]

    def _value(self, value: Fraction) -> Node:
        return dec(value) if any(num(entry).in_decimals for entry in self.points[0]) else num(value)

    @cached_property
    def mean(self) -> Step:
        if self.n <= WORKED_POINTS:
            entries = [mean(column) for column in zip(*self.points, strict=True)]
        else:
            entries = [self._value(Fraction(sum(column), scale * self.n)) for column, scale in self._columns]
        return vector(rf"\boldsymbol{{\mu}}_{{{self.label}}}", entries)

    @cached_property
    def deviations(self) -> tuple[Vector, ...]:
        return tuple(tuple(map(quiet, offset(point, components(self.mean)))) for point in self.points)

    def products(self, i: int, j: int) -> Node:
        """The sum over the points of their deviations in feature i times those in feature j."""
        if self.n > WORKED_POINTS:
            (xs, x_scale), (ys, y_scale) = self._columns[i], self._columns[j]
            centred = self.n * sum(map(mul, xs, ys)) - sum(xs) * sum(ys)
            return self._value(Fraction(centred, self.n * x_scale * y_scale))
        if i == j:
            return total(row[i] ** 2 for row in self.deviations)
        return dot((row[i] for row in self.deviations), (row[j] for row in self.deviations))

    @cached_property
    def scatter(self) -> Symmetric:
        return symmetric(f"S_{{{self.label}}}", len(self.points[0]), self.products)

    def covariance(self, *, unbiased: bool = False) -> Symmetric:
        """The scatter over n, which maximises the likelihood, or over n − 1."""
        divisor = self.n - unbiased
        return symmetric(rf"\Sigma_{{{self.label}}}", len(self.points[0]), lambda i, j: self.products(i, j) / divisor)


def summed(symbol: str, terms: Sequence[Symmetric], *, times: int = 1, over: int = 1) -> Symmetric:
    """The sum of some matrices, scaled: a within-class scatter, or a pooled covariance."""

    def entry(i: int, j: int) -> Node:
        value = total(term.rows[i][j] for term in terms)
        value = value if times == 1 else times * value
        return value if over == 1 else value / over

    return symmetric(symbol, terms[0].size, entry)
