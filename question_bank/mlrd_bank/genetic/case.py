"""A scenario's words, one question's encoding and population, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import msgspec

from mlrd_author.authoring import Scenario
from mlrd_solvers.genetic.chromosomes import Encoding
from mlrd_solvers.genetic.selection import Wheel, roulette
from mlrd_solvers.working import Node, Step, frac, step, tex

BITS = ("0", "1")


class Setting(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    meaning: str
    first: int
    gap: int


class Tuning(Scenario, frozen=True):
    story: str
    owner: str
    settings: tuple[Setting, Setting, Setting]
    cost: str
    trial: str
    minutes: tuple[int, ...]
    limit_reason: str
    noise: str
    interplay: str
    shortcut: str
    rival: str
    extra: str
    ordering: str


@dataclass(frozen=True)
class Case:
    """Fitness is `scale` over cost, `limit` bounds xy, and `rate` is of mutation. `level` is 0 (easy) to 2."""

    scenario: Tuning
    level: int
    encoding: Encoding
    limit: int
    rate: Node
    scale: int
    costs: dict[str, int]

    @property
    def n(self) -> int:
        return len(self.costs)

    @property
    def length(self) -> int:
        return self.encoding.length

    @property
    def last(self) -> str:
        return max(self.costs)

    @property
    def best(self) -> str:
        return min(self.costs, key=self.costs.__getitem__)

    @property
    def worst(self) -> str:
        return max(self.costs, key=self.costs.__getitem__)

    @cached_property
    def fitness(self) -> dict[str, Step]:
        return {
            member: step(f"f({tex(member)})", frac(self.scale, cost), domain="positive")
            for member, cost in self.costs.items()
        }

    @cached_property
    def wheel(self) -> Wheel:
        return roulette(self.fitness)

    @cached_property
    def valid(self) -> dict[str, tuple[int, ...]]:
        """Every valid chromosome, with its settings."""
        listed = product(*(gene.values for gene in self.encoding.genes))
        return {self.encoding.encode(values): values for values in listed if values[0] * values[1] <= self.limit}

    def spaced(self, chromosome: str) -> str:
        """With a gap between genes, at which a line does not break."""
        return "\u00a0".join(self.encoding.split(chromosome))
