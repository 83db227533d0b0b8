"""A scenario's words, one question's numbers, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_author.model import Difficulty
from mlrd_solvers.clustering import kmeans
from mlrd_solvers.clustering.agreement import Contingency
from mlrd_solvers.clustering.lloyd import Coordinates, Trace, Whole
from mlrd_solvers.working import Node, Step, count, dec, vector

EXTENT = 14  # Both coordinates lie strictly between 0 and this.


class Collection(Scenario, frozen=True):
    story: str
    purpose: str
    item: str
    items: str
    x: str
    y: str
    x_axis: str
    y_axis: str
    kinds: tuple[str, str, str]
    gold: str
    rescaled: str
    factor: int
    verdict: str
    between: str
    awkward_shape: str
    drift: str
    limit_on_k: str


def as_nodes(point: Whole) -> tuple[Node, ...]:
    return tuple(map(dec, point))


@dataclass(frozen=True)
class Case:
    """A small sample that k-means is run on from the items in `start`, and a larger batch with gold classes."""

    scenario: Collection
    difficulty: Difficulty
    coordinates: dict[str, Whole]
    start: tuple[str, ...]
    trace: Trace
    batch: Contingency
    shows_every_iteration: bool
    shows_sample: bool
    shows_plot: bool
    works_through_run: bool  # Otherwise the parts use only the printed sizes and centroids.

    @property
    def n(self) -> int:
        return len(self.coordinates)

    @property
    def k(self) -> int:
        return len(self.start)

    @property
    def names(self) -> list[str]:
        return list(self.coordinates)

    @property
    def numbers(self) -> range:
        """The clusters' numbers, as they are printed."""
        return range(1, self.k + 1)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.scenario.kinds[: len(self.batch.class_sizes)]

    @cached_property
    def points(self) -> dict[str, tuple[Node, ...]]:
        return {name: as_nodes(point) for name, point in self.coordinates.items()}

    @cached_property
    def run(self) -> tuple[kmeans.Iteration, ...]:
        return kmeans.run(self.points, [self.points[name] for name in self.start], len(self.trace.states))

    @property
    def final(self) -> kmeans.Iteration:
        return self.run[-1]

    @cached_property
    def centres(self) -> list[Coordinates]:
        """The final centroids for searches, which run far faster on integers than on fractions."""
        centroids = self.trace.final.centroids
        return [[int(value) if value.denominator == 1 else value for value in centre] for centre in centroids]

    @cached_property
    def members(self) -> list[list[str]]:
        labelled = list(zip(self.names, self.trace.final.labels, strict=True))
        return [[name for name, label in labelled if label == index] for index in range(self.k)]

    @property
    def largest(self) -> int:
        """The index of the first of the largest final clusters."""
        return self.members.index(max(self.members, key=len))

    @cached_property
    def centroids(self) -> tuple[Step, ...]:
        if self.works_through_run:
            return self.final.centroids
        return tuple(vector(rf"\mu_{{{k}}}", map(dec, centre)) for k, centre in enumerate(self.centres, 1))

    @cached_property
    def sizes(self) -> tuple[Step, ...]:
        if self.works_through_run:
            return self.final.sizes
        return tuple(count(f"n_{{{k}}}", len(held)) for k, held in enumerate(self.members, 1))
