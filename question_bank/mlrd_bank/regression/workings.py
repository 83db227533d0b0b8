"""Printing that the parts share with `solve`."""

from collections.abc import Sequence

from mlrd_author.authoring import Script
from mlrd_author.maths import notation
from mlrd_solvers.matrices import Rows, pmatrix
from mlrd_solvers.regression import algebra
from mlrd_solvers.regression.fitting import Fit, Moments
from mlrd_solvers.working import Operand, num


def matrix_tex(rows: Rows) -> str:
    return pmatrix([notation.value(num(entry)) for entry in row] for row in rows)


def column_tex(entries: Sequence[Operand]) -> str:
    return matrix_tex([[entry] for entry in entries])


def equations(p: Script, sums: Moments, found: Fit) -> None:
    """The system with its numbers in place, and its determinant if that is used."""
    p.line(r"$@{left:tex} \mathbf{w} = @{right:tex}$", left=matrix_tex(found.matrix), right=column_tex(sums.cross))
    p.work(*found.lead)


def derive_ridge(p: Script) -> None:
    p.derive(algebra.RIDGE_OBJECTIVE)
    p.derive(algebra.RIDGE_GRADIENT)
    p.explain(
        r"$J$ is convex, so it is least where $\nabla J = 0$, that is, where $(A + n\lambda I)\mathbf{w} = \mathbf{c}$."
    )


def derive_best_step(p: Script) -> None:
    p.derive(algebra.LOSS_ALONG_LINE)
    p.explain(
        r"""The coefficient of $-\eta$ is $\mathbf{g}^\top \mathbf{g}$, since
        $\mathbf{g} = \frac{2}{n}(A\mathbf{w} - \mathbf{c})$. So"""
    )
    p.derive(algebra.SLOPE_ALONG_LINE)
    p.explain(r"which is zero at $\eta = n\, \mathbf{g}^\top \mathbf{g} / (2\, \mathbf{g}^\top A \mathbf{g})$.")
