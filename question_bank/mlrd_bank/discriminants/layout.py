"""The two classes in plain numbers, for quick searches before any working is built."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

Point = tuple[int, int]
Covariance = tuple[int, int, int]  # The first variance, the covariance, the second variance.


def squared_distance(covariance: Covariance, centre: Point, point: Point) -> float:
    """Mahalanobis's measure."""
    (a, b, c), x, y = covariance, point[0] - centre[0], point[1] - centre[1]
    return (c * x * x - 2 * b * x * y + a * y * y) / (a * c - b * b)


def weights(covariance: Covariance, gap: Point) -> tuple[Fraction, Fraction]:
    (a, b, c), (x, y) = covariance, gap
    return Fraction(c * x - b * y, a * c - b * b), Fraction(a * y - b * x, a * c - b * b)


def diagonal(covariance: Covariance) -> Covariance:
    return covariance[0], 0, covariance[2]


@dataclass(frozen=True)
class Layout:
    means: tuple[Point, Point]
    covariances: tuple[Covariance, Covariance]

    @cached_property
    def pooled(self) -> Covariance:
        a, b, c = ((x + y) // 2 for x, y in zip(*self.covariances, strict=True))
        return a, b, c

    def evidence(self, point: Point, *, naive: bool = False) -> float:
        """LDA's log-odds of B, with equal priors."""
        shared = diagonal(self.pooled) if naive else self.pooled
        return (squared_distance(shared, self.means[0], point) - squared_distance(shared, self.means[1], point)) / 2

    def is_disputed(self, point: Point) -> bool:
        """Whether the full and the naive model put a point in different classes."""
        return self.evidence(point) * self.evidence(point, naive=True) < 0

    def is_credible(self, point: Point) -> bool:
        """Whether either class could have produced a point, with or without its correlation."""
        return all(
            squared_distance(shape, mean, point) < 15
            for mean, covariance in zip(self.means, self.covariances, strict=True)
            for shape in (covariance, diagonal(covariance))
        )

    @property
    def fisher_gain(self) -> float:
        """Fisher's criterion for the best direction, over that for the line of the means."""
        (a, b, c), (x, y) = self.pooled, (end - start for start, end in zip(*self.means, strict=True))
        spread = a * x * x + 2 * b * x * y + c * y * y
        return squared_distance(self.pooled, *self.means) * spread / (x * x + y * y) ** 2
