"""A scenario's words, one question's points, and the working that its parts share."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_solvers.discriminants.estimates import Sample, summed
from mlrd_solvers.discriminants.rules import Linear, linear
from mlrd_solvers.discriminants.symmetric import Symmetric
from mlrd_solvers.working import Node, Step, ln

from .layout import Layout, Point

LABELS = ("A", "B")


class Sorting(Scenario, frozen=True):
    story: str
    owner: str
    item: str
    items: str
    classes: tuple[str, str]
    third: str
    first: str
    second: str
    extra: str
    centres: tuple[int, int, int]
    sign: int
    link: str
    mixture: str
    blunder: str
    missing: str
    stakes: str


@dataclass(frozen=True)
class Case:
    """Two classes of equal size, with whole means and covariances.

    `odds` is B's prior over A's. `nearby` lists unused points between the classes, in random order.
    `query` is the one to classify, and `disputed` is a point whose class independence changes, if one is wanted.
    """

    scenario: Sorting
    points: tuple[tuple[Point, ...], ...]
    odds: Fraction
    nearby: tuple[Point, ...]
    query: Point
    disputed: Point | None
    layout: Layout

    @property
    def n(self) -> int:
        return len(self.points[0])

    @property
    def priors(self) -> tuple[Fraction, Fraction]:
        return 1 / (1 + self.odds), self.odds / (1 + self.odds)

    @property
    def prior_term(self) -> Node:
        return ln(self.odds)

    @cached_property
    def samples(self) -> tuple[Sample, ...]:
        return tuple(map(Sample, LABELS, self.points))

    @property
    def means(self) -> tuple[Step, ...]:
        return tuple(sample.mean for sample in self.samples)

    @cached_property
    def covariances(self) -> tuple[Symmetric, ...]:
        return tuple(sample.covariance() for sample in self.samples)

    @cached_property
    def pooled(self) -> Symmetric:
        return summed(r"\Sigma", self.covariances, over=2)

    @cached_property
    def lda(self) -> Linear:
        return linear(self.pooled, self.means[0], self.means[1])

    @cached_property
    def fisher(self) -> Linear:
        return linear(summed("S_W", self.covariances, times=self.n), self.means[0], self.means[1])
