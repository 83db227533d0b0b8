"""k-means in whole-number arithmetic: exact, and fast enough for searches and for large data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mlrd_solvers.errors import Unsolvable

Coordinates = Sequence[int | Fraction]
Whole = tuple[int, ...]
_Mean = tuple[Whole, int]  # The sums of the coordinates, and how many points they are over.
MOST_ITERATIONS, _MOST_SCALE_BITS = 150, 280


@dataclass(frozen=True)
class Tie:
    """In assignment pass `turn` (from 1), a point is equally near these centroids (from 0)."""

    turn: int
    point: int
    clusters: tuple[int, ...]


@dataclass(frozen=True)
class State:
    """The clusters after one iteration, with their updated centroids and the WCSS about those."""

    labels: tuple[int, ...]
    centroids: tuple[tuple[Fraction, ...], ...]
    wcss: Fraction


@dataclass(frozen=True)
class Trace:
    """`states` leaves out the last assignment pass, which changes nothing."""

    states: tuple[State, ...]
    ties: tuple[Tie, ...]

    @property
    def final(self) -> State:
        return self.states[-1]


def to_whole(points: Sequence[Coordinates]) -> tuple[list[Whole], int]:
    """The points times their least common denominator, and that denominator."""
    scale = 1
    for denominator in {value.denominator for point in points for value in point}:
        scale = math.lcm(scale, denominator)
        if scale.bit_length() > _MOST_SCALE_BITS:
            raise Unsolvable("the coordinates have too many different denominators; give them as decimals")
    return [tuple(value.numerator * (scale // value.denominator) for value in point) for point in points], scale


def _nearest(points: Sequence[Whole], means: Sequence[_Mean]) -> list[tuple[int, ...]]:
    common = math.lcm(*(size for _, size in means))
    centres = [[value * (common // size) for value in sums] for sums, size in means]
    found = []
    for point in points:
        scaled = [value * common for value in point]
        gaps = [sum([(a - b) * (a - b) for a, b in zip(scaled, centre, strict=True)]) for centre in centres]
        least = min(gaps)
        found.append(tuple([index for index, gap in enumerate(gaps) if gap == least]))
    return found


def trace(points: Sequence[Coordinates], start: Sequence[Coordinates]) -> Trace:
    """Iterate until no label changes. A tie goes to the first centroid; an empty cluster's centroid stays put."""
    scaled, scale = to_whole([*points, *start])
    whole = scaled[: len(points)]
    means: list[_Mean] = [(centre, 1) for centre in scaled[len(points) :]]
    squares = sum(value * value for point in whole for value in point)
    states: list[State] = []
    ties: list[Tie] = []
    for turn in range(1, MOST_ITERATIONS + 2):
        nearest = _nearest(whole, means)
        ties += [Tie(turn, index, best) for index, best in enumerate(nearest) if best[1:]]
        labels = tuple(best[0] for best in nearest)
        if states and labels == states[-1].labels:
            return Trace(tuple(states), tuple(ties))
        explained = Fraction()
        for cluster in range(len(means)):
            if own := [point for point, label in zip(whole, labels, strict=True) if label == cluster]:
                means[cluster] = tuple(map(sum, zip(*own, strict=True))), len(own)
                explained += Fraction(sum(value * value for value in means[cluster][0]), len(own))
        centroids = tuple(tuple(Fraction(value, size * scale) for value in sums) for sums, size in means)
        states.append(State(labels, centroids, (squares - explained) / scale**2))
    raise Unsolvable(f"it has not converged after the limit of {MOST_ITERATIONS} iterations")
