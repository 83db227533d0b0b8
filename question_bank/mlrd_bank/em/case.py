"""A scenario's words, one question's data, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_solvers.em.steps import Bells, Coins, Expectation, Update, e_step, m_step
from mlrd_solvers.working import Step


class Survey(Scenario, frozen=True):
    story: str
    owner: str
    item: str
    items: str
    measure: str
    low: str
    high: str
    flaw: str
    third: str
    pair: str
    reveal: str
    trial: str = ""
    unit: int = 1
    firsts: tuple[int, ...] = (0,)


def is_binomial(scenario: Survey) -> bool:
    return bool(scenario.trial)


def is_gaussian(scenario: Survey) -> bool:
    return not scenario.trial


@dataclass(frozen=True)
class Case:
    """`frequencies` count the items with each of `values`. `level` is 0, 1 or 2, from easy to hard."""

    scenario: Survey
    level: int
    start: Coins | Bells
    values: tuple[int, ...]
    frequencies: tuple[int, ...]

    @property
    def n(self) -> int:
        return sum(self.frequencies)

    @property
    def m(self) -> int | None:
        """The trials in each item, if the components are binomial."""
        return self.start.trials if isinstance(self.start, Coins) else None

    @property
    def letter(self) -> str:
        return r"\theta" if self.m else r"\mu"

    @property
    def a_is_high(self) -> bool:
        return self.start.a > self.start.b

    @property
    def kinds(self) -> tuple[str, str]:
        """What A and B stand for."""
        low, high = self.scenario.low, self.scenario.high
        return (high, low) if self.a_is_high else (low, high)

    @cached_property
    def expectation(self) -> Expectation:
        return e_step(self.start, self.values)

    @property
    def r(self) -> tuple[Step, ...]:
        return self.expectation.responsibilities

    @cached_property
    def update(self) -> Update:
        return m_step(self.values, self.frequencies, self.r, self.m)
