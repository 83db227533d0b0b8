"""The hard-margin SVM, exactly: its normal is the shortest vector between the two classes' convex hulls."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from operator import mul

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.linear_classifiers.separators import Separator, W
from mlrd_solvers.matrices import solve_linear
from mlrd_solvers.working import Operand, Step, components, dot, num, quiet, sqrt, step, vector

Points = Sequence[Sequence[Fraction | int]]
Pair = tuple[int, int]


@dataclass(frozen=True)
class Widest:
    """f(x) = w·x − b, with w = Σ α y x. `alpha` holds the positive multipliers, by the index of their point."""

    w: tuple[Fraction, ...]
    b: Fraction
    alpha: dict[int, Fraction]


@dataclass(frozen=True)
class Overlap:
    """Proof that no separator exists: `point` is the mean, weighted by `shares`, of each class alone."""

    point: tuple[Fraction, ...]
    shares: dict[int, Fraction]


def whole_rows(rows: Points) -> tuple[list[list[int]], int]:
    """The rows times the least number that makes them whole, and that number."""
    scale = lcm(*(entry.denominator for row in rows for entry in row))
    return [[int(entry * scale) for entry in row] for row in rows], scale


def _inner(first: Sequence[int], second: Sequence[int]) -> int:
    return sum(map(mul, first, second))


def _settle(corral: dict[Pair, Fraction], gaps: dict[Pair, list[int]]) -> dict[Pair, Fraction]:
    """Move towards the shortest vector of the corral's affine hull, dropping members whose share runs out."""
    while True:
        bordered = [[*(_inner(gaps[a], gaps[b]) for b in corral), 1] for a in corral] + [[1] * len(corral) + [0]]
        target = dict(zip(corral, solve_linear(bordered, [0] * len(corral) + [1]), strict=False))
        if all(share > 0 for share in target.values()):
            return target
        stride = min(corral[pair] / (corral[pair] - share) for pair, share in target.items() if share <= 0)
        moved = {pair: share + stride * (target[pair] - share) for pair, share in corral.items()}
        corral = {pair: share for pair, share in moved.items() if share}


def _nearest_shares(rows: list[list[int]], positives: list[int], negatives: list[int]) -> dict[int, Fraction]:
    """Wolfe's minimum-norm-point algorithm, on the differences between a positive and a negative point."""
    gaps: dict[Pair, list[int]] = {}
    corral: dict[Pair, Fraction] = {}
    pair = positives[0], negatives[0]
    while True:
        gaps[pair] = [a - b for a, b in zip(rows[pair[0]], rows[pair[1]], strict=True)]
        corral = _settle(corral | {pair: Fraction(not corral)}, gaps)
        (shares,), scale = whole_rows([list(corral.values())])
        normal = [_inner(shares, column) for column in zip(*(gaps[member] for member in corral), strict=True)]
        heights = [_inner(normal, row) for row in rows]
        pair = min(positives, key=heights.__getitem__), max(negatives, key=heights.__getitem__)
        if (heights[pair[0]] - heights[pair[1]]) * scale >= _inner(normal, normal):
            used = sorted({index for member in corral for index in member})
            return {index: Fraction(sum(share for key, share in corral.items() if index in key)) for index in used}


def hard_margin(points: Points, labels: Sequence[int]) -> Widest | Overlap:
    """The w of least length with y f(x) ≥ 1 at every point, or the proof that there is none."""
    positives, negatives = ([i for i, label in enumerate(labels) if label == side] for side in (1, -1))
    if not positives or not negatives:
        raise Unsolvable("a margin needs points of both classes")
    shares = _nearest_shares(whole_rows(points)[0], positives, negatives)
    above, below = (
        tuple(
            Fraction(sum(share * points[i][axis] for i, share in shares.items() if labels[i] == side))
            for axis in range(len(points[0]))
        )
        for side in (1, -1)
    )
    if above == below:
        return Overlap(above, shares)
    scale = Fraction(2) / sum((a - b) ** 2 for a, b in zip(above, below, strict=True))
    w = tuple(scale * (a - b) for a, b in zip(above, below, strict=True))
    return Widest(w, sum(map(mul, w, above), Fraction(-1)), {i: scale * share for i, share in shares.items()})


def affinely_independent(points: Points) -> bool:
    """If the points on the margin's edges are, then the multipliers are unique."""
    rows = whole_rows([[*point, 1] for point in points])[0]
    if len(rows) > len(rows[0]):
        return False
    try:
        solve_linear([[_inner(a, b) for b in rows] for a in rows], [0] * len(rows))
    except Unsolvable:
        return False
    return True


@dataclass(frozen=True)
class Canonical:
    """A separator scaled to score +1 and −1 on the edges of its margin."""

    w: Step
    b: Step
    width: Step
    separator: Separator


def canonical(normal: Sequence[Operand], above: Sequence[Operand], below: Sequence[Operand]) -> Canonical:
    """From the boundary's normal u, and a support vector of each class."""
    span = quiet(dot(normal, [num(a) - b for a, b in zip(above, below, strict=True)]))
    formula = r"\frac{2\mathbf{u}}{\mathbf{u} \cdot (\mathbf{x}_+ - \mathbf{x}_-)}"
    w = vector(W, (2 * num(entry) / span for entry in normal), formula)
    weights = components(w)
    b = step("b", dot(weights, above) - 1, rf"{W} \cdot \mathbf{{x}}_+ - 1")
    separator = Separator(weights, b)
    return Canonical(w, b, width(separator), separator)


def width(separator: Separator) -> Step:
    """The distance between the planes f = −1 and f = +1."""
    return step(r"\text{width}", 2 / sqrt(separator.norm_squared), rf"\frac{{2}}{{\|{W}\|}}", domain="positive")
