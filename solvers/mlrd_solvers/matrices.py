"""Small vectors and matrices. Entries are nodes, so that results keep their working."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from sympy import Rational

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Operand, dot, num

Vector = tuple[Node, ...]
Matrix = tuple[Vector, ...]
Rows = Sequence[Sequence[Operand]]


def as_matrix(rows: Iterable[Iterable[Operand]]) -> Matrix:
    return tuple(tuple(map(num, row)) for row in rows)


def transpose(rows: Rows) -> Matrix:
    return as_matrix(zip(*rows, strict=True))


def matvec(rows: Rows, column: Sequence[Operand]) -> Vector:
    """A matrix times a vector."""
    return tuple(dot(row, column) for row in rows)


def matmul(left: Rows, right: Rows) -> Matrix:
    columns = transpose(right)
    return tuple(tuple(dot(row, column) for column in columns) for row in left)


def outer(column: Sequence[Operand], row: Sequence[Operand]) -> Matrix:
    return tuple(tuple(num(a) * b for b in row) for a in column)


def add_diagonal(rows: Rows, amount: Operand) -> Matrix:
    """A + cI."""
    return as_matrix(
        (num(entry) + amount if i == j else entry for j, entry in enumerate(row)) for i, row in enumerate(rows)
    )


def determinant(rows: Rows) -> Node:
    """Of a 2 × 2 matrix: ad − bc."""
    (a, b), (c, d) = as_matrix(rows)
    return a * d - b * c


def adjugate(rows: Rows) -> Matrix:
    """Of a 2 × 2 matrix: its inverse times its determinant."""
    (a, b), (c, d) = as_matrix(rows)
    return (d, -b), (-c, a)


def _divisor(rows: Rows, det: Node | None) -> Node:
    found = determinant(rows) if det is None else det
    if found.result == 0:
        raise Unsolvable("the matrix is singular")
    return found


def inverse(rows: Rows, det: Node | None = None) -> Matrix:
    """Of a 2 × 2 matrix. Pass `det` when it is already a step, so that the entries are built on it."""
    divisor = _divisor(rows, det)
    return tuple(tuple(entry / divisor for entry in row) for row in adjugate(rows))


def cramer(rows: Rows, right: Sequence[Operand], det: Node | None = None) -> Vector:
    """The x with Ax = b for a 2 × 2 matrix, as working. `det` is as for `inverse`."""
    (a, b), (c, d) = as_matrix(rows)
    (first, second), divisor = right, _divisor(rows, det)
    return (d * first - b * second) / divisor, (a * second - c * first) / divisor


def fraction(value: Operand) -> Fraction:
    """A rational node's value, for arithmetic that needs no working."""
    if isinstance(value, int | Fraction):
        return Fraction(value)
    result = num(value).result
    if not isinstance(result, Rational):
        raise Unsolvable("exact elimination needs rational entries")
    return Fraction(result.p, result.q)


def solve_linear(rows: Rows, right: Sequence[Operand]) -> tuple[Fraction, ...]:
    """The x with Ax = b for a square matrix of any size, exactly and without working.

    Bareiss's elimination stays in whole numbers, which is far faster than reducing fractions.
    """
    table = []
    for row, last in zip(rows, right, strict=True):
        entries = [fraction(entry) for entry in (*row, last)]
        scale = lcm(*(entry.denominator for entry in entries))
        table.append([int(entry * scale) for entry in entries])
    previous = 1
    for k in range(len(table)):
        chosen = next((i for i in range(k, len(table)) if table[i][k]), None)
        if chosen is None:
            raise Unsolvable("the matrix is singular")
        table[k], table[chosen] = table[chosen], table[k]
        pivot = table[k]
        for i, other in enumerate(table):
            if i != k:
                table[i] = [(pivot[k] * a - other[k] * b) // previous for a, b in zip(other, pivot, strict=True)]
        previous = pivot[k]
    return tuple(Fraction(row[-1], previous) for row in table)


def pmatrix(rows: Iterable[Iterable[str]]) -> str:
    """LaTeX for a matrix whose entries are already LaTeX. A column vector has one entry a row."""
    return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(row) for row in rows) + r"\end{pmatrix}"
