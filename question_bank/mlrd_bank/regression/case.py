"""A scenario's words, one question's records, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_author.model import Difficulty
from mlrd_solvers.regression.fitting import Fit, Moments, fit, moments
from mlrd_solvers.working import Node, Step

ROUTINE: tuple[Difficulty, ...] = ("easy", "standard")


class Study(Scenario, frozen=True):
    story: str
    owner: str
    record: str
    records: str
    target: str
    first: str
    second: str
    signs: tuple[int, int]
    means: tuple[int, int, int]
    bend: str
    blunder: str
    grouping: str
    noise: str
    extras: tuple[str, str, str]
    extra_signs: tuple[int, int, int]


@dataclass(frozen=True)
class Case:
    """Every column of the records adds up to zero. `level` is 0, 1 or 2, from easy to hard."""

    scenario: Study
    level: int
    x: tuple[tuple[int, int], ...]
    y: tuple[Node, ...]

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def hard(self) -> bool:
        return self.level == 2

    @cached_property
    def sums(self) -> Moments:
        return moments(self.x, self.y)

    @cached_property
    def least_squares(self) -> Fit:
        return fit(self.sums)

    @property
    def w(self) -> tuple[Step, ...]:
        return self.least_squares.weights
