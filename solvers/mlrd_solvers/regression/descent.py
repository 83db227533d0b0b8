"""Gradient descent on squared error: the best step along a gradient, and steps on a few records."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlrd_solvers.matrices import Rows, matvec, transpose
from mlrd_solvers.regression.fitting import Moments
from mlrd_solvers.working import Node, Operand, Step, components, dot, num, quiet, sqrt, step, total, vector


@dataclass(frozen=True)
class LineSearch:
    gradient: Step
    length: Step
    curvature: Step
    rate: Step
    after: Step


def gradient(sums: Moments, start: Sequence[Operand], factor: Node) -> Step:
    """Of a loss that is `factor`/2 times the sum of squared residuals: `factor` is 2/n for the mean."""
    slopes = (factor * (fitted - cross) for fitted, cross in zip(matvec(sums.gram, start), sums.cross, strict=True))
    return vector(r"\mathbf{g}", slopes)


def line_search(sums: Moments, start: Sequence[Operand], factor: Node) -> LineSearch:
    """One step of steepest descent, as long as is best. Unsolvable where the gradient is zero."""
    slope = gradient(sums, start, factor)
    g = components(slope)
    length = step(r"\mathbf{g}^\top \mathbf{g}", total(entry**2 for entry in g))
    curvature = step(r"\mathbf{g}^\top A \mathbf{g}", dot(g, map(quiet, matvec(sums.gram, g))))
    rate = step(r"\eta", length / (factor * curvature), domain="positive")
    after = vector(
        r"\mathbf{w}'", (w - rate * entry for w, entry in zip(start, g, strict=True)), r"\mathbf{w} - \eta \mathbf{g}"
    )
    return LineSearch(slope, length, curvature, rate, after)


def update(weights: Sequence[Operand], x: Rows, errors: Sequence[Node], rate: Operand) -> list[Node]:
    """The weights after one step on the mean squared error of a batch, whose residuals are `errors`."""
    size = 2 * num(rate) if len(errors) == 1 else 2 * num(rate) / len(errors)
    return [w + size * dot(errors, column) for w, column in zip(weights, transpose(x), strict=True)]


def largest_eigenvalue(sums: Moments) -> Step:
    """Of A, for two features. Descent on the mean loss converges from every start at rates below n over this."""
    (a, b), (_, d) = sums.gram
    formula = r"\frac{A_{11} + A_{22} + \sqrt{(A_{11} - A_{22})^2 + 4 A_{12}^2}}{2}"
    return step(r"\mu", (a + d + sqrt((a - d) ** 2 + 4 * b**2)) / 2, formula, domain="positive")
