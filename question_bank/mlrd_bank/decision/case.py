"""A scenario's words, one question's numbers, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_solvers.decision import bayes
from mlrd_solvers.decision.bayes import Stakes
from mlrd_solvers.decision.roc import ALWAYS, FPR, NEVER, TPR, Rates
from mlrd_solvers.working import Node, Step, components, dec, probability, quiet, tex_word, total, vector

FLAGGED = r"\text{flagged}"


class Screening(Scenario, frozen=True):
    story: str
    owner: str
    item: str
    items: str
    positive: str
    negative: str
    observation: str
    readings: tuple[str, str, str, str, str]
    action: str
    priors: tuple[int, ...]
    alarm_losses: tuple[int, ...]
    miss_losses: tuple[int, ...]
    habit: str
    gadgets: tuple[str, str, str]
    expert: str
    cap: str
    shift: str
    shift_up: bool
    linked: str
    unpriced: str
    unseen: str


@dataclass(frozen=True)
class Trial:
    """The confusion matrix of the old method."""

    hits: int
    misses: int
    alarms: int
    clears: int


@dataclass(frozen=True)
class Case:
    """`ranked` has the readings by falling likelihood ratio, and `listed` has them as they are printed.

    `level` is 0, 1 or 2, from easy to hard. `printed` names the descriptions of the reading that the question uses.
    """

    scenario: Screening
    level: int
    ranked: tuple[str, ...]
    listed: tuple[str, ...]
    if_positive: dict[str, Node]
    if_negative: dict[str, Node]
    stakes: Stakes
    trial: Trial
    printed: tuple[str, ...]

    @cached_property
    def ratios(self) -> dict[str, Step]:
        return {x: bayes.likelihood_ratio(tex_word(x), self.if_positive[x], self.if_negative[x]) for x in self.listed}

    @cached_property
    def threshold(self) -> Step:
        return bayes.threshold(self.stakes)

    @cached_property
    def flagged(self) -> Step:
        """The readings that the rule of least risk flags."""
        return bayes.above(FLAGGED, self.ratios, self.threshold)

    @property
    def cut(self) -> int:
        """That rule's place on the curve."""
        return len(self.flagged.result)

    @cached_property
    def corners(self) -> list[Step]:
        """Corner k flags the first k of the ranked readings."""
        rows = self.if_negative, self.if_positive
        return [
            vector(f"C_{k}", (total(row[x] for x in self.ranked[:k]) for row in rows))
            for k in range(1, len(self.ranked))
        ]

    @cached_property
    def curve(self) -> list[Rates]:
        return [NEVER, *(Rates(*components(corner)) for corner in self.corners), ALWAYS]

    @cached_property
    def old_steps(self) -> tuple[Step, Step]:
        """The FPR and TPR of the old method."""
        t = self.trial
        return (
            probability(FPR, t.alarms / total([t.alarms, t.clears]), r"\frac{\mathrm{FP}}{\mathrm{FP} + \mathrm{TN}}"),
            probability(TPR, t.hits / total([t.hits, t.misses]), r"\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}"),
        )

    @property
    def old(self) -> Rates:
        return Rates(*map(dec, self.old_steps))

    @cached_property
    def posteriors(self) -> dict[str, tuple[Step, Step]]:
        """For each reading, its probability and then that of the positive class once it has been seen."""
        return {x: self._posterior(x) for x in self.listed}

    def _posterior(self, x: str) -> tuple[Step, Step]:
        priors = self.stakes.prior, quiet(1 - self.stakes.prior)
        likelihoods = self.if_positive[x], self.if_negative[x]
        evidence, beliefs = bayes.posteriors(["y = 1", "y = 0"], priors, likelihoods, tex_word(x))
        return evidence, beliefs[0]
