"""Linear and quadratic discriminants. A linear one points from the first class to the second."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlrd_solvers.discriminants.estimates import offset
from mlrd_solvers.discriminants.symmetric import Symmetric
from mlrd_solvers.working import (
    Node,
    Operand,
    Step,
    components,
    dot,
    exp,
    frac,
    ln,
    maximum,
    probability,
    quiet,
    step,
    total,
    vector,
)

W, D, M = r"\mathbf{w}", r"\mathbf{d}", r"\mathbf{m}"


@dataclass(frozen=True)
class Linear:
    """w = M⁻¹d, where d is the `gap` between the means. M is a covariance for LDA, and S_W for Fisher."""

    matrix: Symmetric
    gap: Step
    midpoint: Step
    w: Step

    def project(self, point: Sequence[Operand]) -> Node:
        return dot(components(self.w), point)

    def evidence(self, point: Sequence[Operand]) -> Node:
        """w·(x − m): under LDA, the log of the second class's density over the first's."""
        return self.project([quiet(entry) for entry in offset(point, components(self.midpoint))])

    @property
    def separation(self) -> Node:
        """w·d: the squared Mahalanobis distance between the means, or the greatest value of Fisher's criterion."""
        return self.project(components(self.gap))


def linear(matrix: Symmetric, first: Step, second: Step, symbol: str = W) -> Linear:
    """The discriminant between two means. Raises `Unsolvable` if the matrix is singular."""
    start, end = components(first), components(second)
    gap = vector(D, offset(end, start), f"{second.symbol} - {first.symbol}")
    middle = ((a + b) / 2 for a, b in zip(start, end, strict=True))
    midpoint = vector(M, middle, rf"\tfrac{{1}}{{2}}({first.symbol} + {second.symbol})")
    return Linear(matrix, gap, midpoint, vector(symbol, matrix.solve(components(gap)), f"{matrix.symbol}^{{-1}} {D}"))


@dataclass(frozen=True)
class Distance:
    """A point's offset from a class's mean, and its squared Mahalanobis distance."""

    offset: Step
    squared: Step


def distance(label: str, point: Sequence[Operand], centre: Step, covariance: Symmetric, letter: str = "D") -> Distance:
    """Raises `Unsolvable` if the covariance is singular."""
    r = vector(rf"\mathbf{{r}}_{{{label}}}", offset(point, components(centre)))
    formula = rf"{r.symbol}^\top {covariance.symbol}^{{-1}} {r.symbol}"
    return Distance(r, step(f"{letter}_{{{label}}}^2", covariance.inverse_form(components(r)), formula))


def score(label: str, prior: Operand, det: Step, squared: Step) -> Step:
    """The log of prior times Gaussian density, less the constant that every class shares."""
    formula = rf"\ln \pi_{{{label}}} - \tfrac{{1}}{{2}} \ln {det.symbol} - \tfrac{{1}}{{2}} {squared.symbol}"
    return step(rf"\delta_{{{label}}}", ln(prior) - frac(1, 2) * ln(det) - frac(1, 2) * squared, formula)


def posteriors(labels: Sequence[str], scores: Sequence[Step]) -> tuple[Step, ...]:
    """The scores' softmax. The greatest is subtracted first, so that a distant point cannot underflow them all."""
    best = maximum(scores)
    weights = [quiet(exp(each - best)) for each in scores]
    whole = quiet(total(weights))
    return tuple(
        probability(rf"P({label} \mid \mathbf{{x}})", weight / whole)
        for label, weight in zip(labels, weights, strict=True)
    )
