"""Least squares and ridge, through the normal equations."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from operator import mul

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.matrices import Rows, add_diagonal, cramer, determinant, solve_linear, transpose
from mlrd_solvers.working import Node, Operand, Step, dot, num, quiet, step

Numbers = Sequence[Fraction]
_LONGEST_DENOMINATOR_BITS = 300


@dataclass(frozen=True)
class Moments:
    """All that a fit needs of its n records: A = XᵀX and c = Xᵀy."""

    gram: tuple[tuple[Step, ...], ...]
    cross: tuple[Step, ...]
    n: int

    @property
    def steps(self) -> tuple[Step, ...]:
        """The upper triangle of A, row by row, and then c."""
        return (*(entry for i, row in enumerate(self.gram) for entry in row[i:]), *self.cross)


def _named(sums: dict[tuple[int, int], Node], size: int, n: int) -> Moments:
    """`sums` holds the products of pairs of columns, with y as the last."""
    comma = "," * (size > 9)
    upper = {
        (j, k): step(f"A_{{{j + 1}{comma}{k + 1}}}", sums[j, k], rf"\sum_i x_{{i{comma}{j + 1}}} x_{{i{comma}{k + 1}}}")
        for j in range(size)
        for k in range(j, size)
    }
    gram = tuple(tuple(upper[min(j, k), max(j, k)] for k in range(size)) for j in range(size))
    cross = tuple(step(f"c_{{{j + 1}}}", sums[j, size], rf"\sum_i x_{{i{comma}{j + 1}}} y_i") for j in range(size))
    return Moments(gram, cross, n)


def moments(x: Rows, y: Sequence[Operand]) -> Moments:
    """With every product in the working."""
    columns, size = (*transpose(x), y), len(x[0])
    return _named({(j, k): dot(columns[j], columns[k]) for j in range(size) for k in range(j, size + 1)}, size, len(y))


def _whole(column: Numbers) -> tuple[list[int], int]:
    scale = lcm(*{value.denominator for value in column})
    if scale.bit_length() > _LONGEST_DENOMINATOR_BITS:
        raise Unsolvable("a column's fractions have too long a common denominator; give them as decimals")
    return [value.numerator * (scale // value.denominator) for value in column], scale


def bulk_moments(x: Sequence[Numbers], y: Numbers) -> Moments:
    """The same values without working, summed in whole numbers for speed."""
    columns, size = [_whole(column) for column in (*zip(*x, strict=True), y)], len(x[0])
    sums = {
        (j, k): num(Fraction(sum(map(mul, columns[j][0], columns[k][0])), columns[j][1] * columns[k][1]))
        for j in range(size)
        for k in range(j, size + 1)
    }
    return _named(sums, size, len(y))


@dataclass(frozen=True)
class Fit:
    """`matrix` w = c, solved. `lead` holds the steps that come before the weights."""

    matrix: Rows
    lead: tuple[Step, ...]
    weights: tuple[Step, ...]


def fit(sums: Moments, shift: Node | None = None) -> Fit:
    """Least squares; or ridge, with `shift` = nλ added to the diagonal."""
    matrix: Rows = sums.gram
    if shift is not None:
        matrix = [[quiet(entry) for entry in row] for row in add_diagonal(sums.gram, shift)]
    lead: tuple[Step, ...] = ()
    values: Sequence[Operand]
    try:
        if len(matrix) == 1:
            values = [sums.cross[0] / matrix[0][0]]
        elif len(matrix) == 2:
            lead = (step(r"\det", determinant(matrix)),)
            values = cramer(matrix, sums.cross, lead[0])
        else:
            values = solve_linear(matrix, sums.cross)
    except Unsolvable:
        raise Unsolvable(
            "the normal equations are singular (a feature is constant or a combination of others, or there are too few "
            "records), so many weights fit equally well; ridge with a positive penalty picks one"
        ) from None
    name = "w_{{{}}}" if shift is None else r"\tilde{{w}}_{{{}}}"
    return Fit(matrix, lead, tuple(step(name.format(j), value) for j, value in enumerate(values, 1)))


def residuals(x: Rows, y: Sequence[Operand], weights: Sequence[Operand]) -> tuple[Step, ...]:
    return tuple(
        step(f"r_{{{i}}}", target - dot(weights, row), r"y_i - \mathbf{w} \cdot \mathbf{x}_i")
        for i, (row, target) in enumerate(zip(x, y, strict=True), 1)
    )


def leverage(sums: Moments, row: Sequence[Operand]) -> Step:
    """xᵀA⁻¹x for two features: how far a record's prediction follows its own target."""
    (a, b), (_, d) = sums.gram
    first, second = map(num, row)
    formula = r"\frac{A_{22} x_1^2 - 2 A_{12} x_1 x_2 + A_{11} x_2^2}{\det A}"
    return step("h", (d * first**2 - 2 * b * first * second + a * second**2) / determinant(sums.gram), formula)
