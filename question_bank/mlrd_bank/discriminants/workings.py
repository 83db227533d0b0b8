"""Printing and small steps that the parts share with each other and with `solve`."""

from mlrd_author.authoring import Prose, Script, maths
from mlrd_author.maths import notation
from mlrd_solvers.discriminants.rules import Linear
from mlrd_solvers.discriminants.symmetric import Symmetric
from mlrd_solvers.matrices import Rows as Entries
from mlrd_solvers.matrices import adjugate, pmatrix
from mlrd_solvers.working import Operand, Step, choice, components, decide, num, vector


def matrix_tex(rows: Entries) -> str:
    return pmatrix([notation.value(num(entry)) for entry in row] for row in rows)


def stated(matrix: Symmetric) -> Prose:
    """M = (its entries)."""
    return maths(f"{matrix.symbol} = {matrix_tex(matrix.rows)}")


def inversion(p: Script, matrix: Symmetric) -> None:
    """A matrix of size 2, and its inverse."""
    p.line(
        r"{matrix}, so $@{symbol:tex}^{-1} = @{scale:tex} @{adjugate:tex}$",
        matrix=stated(matrix),
        symbol=matrix.symbol,
        scale="" if matrix.det.result == 1 else rf"\frac{{1}}{{{notation.value(matrix.det)}}}",
        adjugate=matrix_tex(adjugate(matrix.rows)),
    )


def verdict(value: Operand, threshold: Operand = 0) -> Step:
    """Class B above the threshold, and class A below."""
    return choice(r"\text{class}", decide(value, ">", threshold, "B", "A"))


def answer_weights(p: Script, rule: Linear, marks: int) -> None:
    """w = M⁻¹d as an answer, with the ways that it goes wrong."""
    (a, b, c), (x, y), det = rule.matrix.steps, components(rule.gap), rule.matrix.det
    p.work(rule.gap)
    inversion(p, rule.matrix)
    p.answer(rule.w, marks=marks, asks="the weight vector {symbol}")
    slips = {
        "subtracted the means the other way round": [-entry for entry in rule.w.expression.args],
        "multiplied by the matrix, where its inverse is needed": [a * x + b * y, b * x + c * y],
        "kept the sign of the off-diagonal entries when inverting": [(c * x + b * y) / det, (b * x + a * y) / det],
        "left the determinant out of the inverse": [c * x - b * y, a * y - b * x],
    }
    for why, entries in slips.items():
        p.slip(rule.w, vector("", entries), why)
