"""A scenario's words, one question's numbers, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_solvers.working import Node, Step, dec, frac, probability


class Screening(Scenario, frozen=True):
    story: str
    item: str
    items: str
    condition: str
    cost: str
    shared_cause: str


@dataclass(frozen=True)
class Case:
    """Steps are cached: a later part must use the very same step for an error to follow through."""

    size: int
    caught: int
    false_alarms: int
    prevalence: Node

    @cached_property
    def sensitivity(self) -> Step:
        return probability("s", frac(dec(self.caught), self.size), r"\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}")

    @cached_property
    def specificity(self) -> Step:
        cleared = dec(self.size - self.false_alarms)
        return probability("t", frac(cleared, self.size), r"\frac{\mathrm{TN}}{\mathrm{TN} + \mathrm{FP}}")

    @cached_property
    def alarm(self) -> Step:
        real, false = self.sensitivity * self.prevalence, (1 - self.specificity) * (1 - self.prevalence)
        return probability(r"P(\text{alarm})", real + false, r"s\pi + (1 - t)(1 - \pi)")

    @cached_property
    def posterior(self) -> Step:
        real = self.sensitivity * self.prevalence
        return probability(r"P(\text{real} \mid \text{alarm})", real / self.alarm, r"\frac{s\pi}{P(\text{alarm})}")
