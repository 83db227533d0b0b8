"""Scatter and covariance matrices. Those of size 2 keep their working; others give exact values alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mlrd_solvers import matrices
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Operand, Step, dot, num, quiet, step


@dataclass(frozen=True)
class Symmetric:
    """A positive semi-definite matrix. Mirrored entries are the same step."""

    symbol: str
    rows: tuple[tuple[Step, ...], ...]

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The entries on and above the diagonal, a row at a time."""
        return tuple(entry for i, row in enumerate(self.rows) for entry in row[i:])

    @cached_property
    def det(self) -> Step:
        value = matrices.determinant(self.rows) if self.size == 2 else _product_of_pivots(self.rows)
        return step(rf"\det {self.symbol}", value, domain="positive")

    def _require_inverse(self) -> None:
        if self.det.result == 0:
            raise Unsolvable("the matrix is singular")

    def solve(self, right: Sequence[Operand]) -> matrices.Vector:
        """M⁻¹v."""
        if self.size == 2:
            return matrices.cramer(self.rows, right, self.det)
        return tuple(map(num, matrices.solve_linear(self.rows, right)))

    def form(self, v: Sequence[Operand]) -> Node:
        """vᵀMv, for a matrix of size 2."""
        (a, b, c), (x, y) = self.steps, map(num, v)
        return a * x**2 + 2 * b * x * y + c * y**2

    def inverse_form(self, v: Sequence[Operand]) -> Node:
        """vᵀM⁻¹v."""
        self._require_inverse()
        if self.size != 2:
            return quiet(dot(v, self.solve(v)))
        (a, b, c), (x, y) = self.steps, map(num, v)
        if b.result == 0 and b.expression.op == "num":
            return x**2 / a + y**2 / c
        return (c * x**2 - 2 * b * x * y + a * y**2) / self.det

    def mapped(self, symbol: str, change: Callable[[Step, bool], Operand]) -> "Symmetric":
        """A new matrix. `change` is given each entry, and whether it lies on the diagonal."""
        return symmetric(symbol, self.size, lambda i, j: change(self.rows[i][j], i == j))

    def diagonal(self, symbol: str) -> "Symmetric":
        """What is left when the features are taken to be independent."""
        return self.mapped(symbol, lambda entry, on_diagonal: entry if on_diagonal else 0)

    def regularised(self, symbol: str, amount: Operand) -> "Symmetric":
        """M + λI."""
        return self.mapped(symbol, lambda entry, on_diagonal: entry + amount if on_diagonal else entry)


def symmetric(symbol: str, size: int, entry: Callable[[int, int], Operand]) -> Symmetric:
    """The matrix with `entry(i, j)` in row i and column j, for i ≤ j."""
    stem, comma = f"({symbol})" if "_" in symbol else symbol, "," * (size > 9)
    upper = {
        (i, j): step(f"{stem}_{{{i + 1}{comma}{j + 1}}}", entry(i, j)) for i in range(size) for j in range(i, size)
    }
    return Symmetric(symbol, tuple(tuple(upper[min(i, j), max(i, j)] for j in range(size)) for i in range(size)))


def _product_of_pivots(rows: matrices.Rows) -> Fraction:
    """A semi-definite matrix needs no row swaps: a zero pivot means that it is singular."""
    table, result = [list(map(matrices.fraction, row)) for row in rows], Fraction(1)
    while table and result:
        (pivot, *top), *below = table
        result *= pivot
        if pivot:
            table = [[a - row[0] / pivot * b for a, b in zip(row[1:], top, strict=True)] for row in below]
    return result
