"""A scenario's words, one question's numbers, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_author.model import Difficulty
from mlrd_solvers.clustering import kmeans
from mlrd_solvers.clustering.agreement import Contingency
from mlrd_solvers.clustering.lloyd import Trace, Whole
from mlrd_solvers.working import Node, dec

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
    shows_plot: bool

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
