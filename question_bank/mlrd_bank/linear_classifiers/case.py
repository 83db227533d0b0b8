"""A scenario's words, one question's training set, and the working that its parts share."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import gcd

from mlrd_author.authoring import Scenario
from mlrd_solvers.linear_classifiers.logistic import PowerModel
from mlrd_solvers.linear_classifiers.separators import Example, Separator, score_step
from mlrd_solvers.linear_classifiers.svm import Canonical, canonical, whole_rows
from mlrd_solvers.matrices import fraction
from mlrd_solvers.working import Step, name_set

Spot = tuple[int, ...]
LATTICE: tuple[Spot, ...] = tuple(product(range(1, 10), repeat=2))


class Task(Scenario, frozen=True):
    story: str
    owner: str
    item: str
    items: str
    first: str
    second: str
    positive: str
    negative: str
    signs: tuple[int, int]
    dear: int
    stake: str
    blunder: str
    third: str
    middle: int
    band: str

    def called(self, label: int) -> str:
        return self.positive if label > 0 else self.negative


def height(normal: Spot, x: Spot) -> int:
    return normal[0] * x[0] + normal[1] * x[1]


def lattice_scores(separator: Separator) -> dict[Spot, Fraction]:
    """Every spot's score, without working, for choosing examples."""
    ((first, second, bias),), scale = whole_rows([list(map(fraction, (*separator.w, separator.b)))])
    return {x: Fraction(first * x[0] + second * x[1] - bias, scale) for x in LATTICE}


@dataclass(frozen=True)
class Case:
    """`lone` is the only support vector of its class, and `facing` holds the one or two of the other.

    `rule` is a rule of thumb that gets some examples wrong.
    """

    scenario: Task
    examples: tuple[Example, ...]
    lone: Example
    facing: tuple[Example, ...]
    rule: Separator
    logistic: PowerModel

    @property
    def n(self) -> int:
        return len(self.examples)

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.examples]

    @property
    def supports(self) -> list[Example]:
        return [each for each in self.examples if each == self.lone or each in self.facing]

    @property
    def poles(self) -> tuple[Example, Example]:
        """A positive and a negative support vector."""
        return (self.lone, self.facing[0]) if self.lone.y > 0 else (self.facing[0], self.lone)

    @cached_property
    def normal(self) -> Spot:
        """Of the widest margin, in lowest terms, pointing towards the positive class."""
        across = tuple(a - b for a, b in zip(self.poles[0].x, self.poles[1].x, strict=True))
        found = across
        if len(self.facing) == 2:
            (a, b), (c, d) = (each.x for each in self.facing)
            found = (d - b, a - c)
        divisor = gcd(*found) * (1 if height(found, across) > 0 else -1)
        return tuple(entry // divisor for entry in found)

    @cached_property
    def svm(self) -> Canonical:
        return canonical(self.normal, *(each.x for each in self.poles))

    @cached_property
    def support_set(self) -> Step:
        return name_set(r"\text{support vectors}", [each.name for each in self.supports], self.names)

    @cached_property
    def rule_scores(self) -> list[Step]:
        return [score_step(self.rule, each) for each in self.examples]
