"""A scenario's words, one comparison of two systems, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mlrd_author.authoring import Scenario
from mlrd_solvers.evaluation.metrics import FN, FP, TN, TP, Outcomes
from mlrd_solvers.evaluation.sign import SignTest, predicted_p, sign_test, tally
from mlrd_solvers.working import Node, Step, count, num

SYSTEMS = ("A", "B")
Pair = tuple[int, int]
Rows = tuple[tuple[int, ...], tuple[int, ...]]


class Task(Scenario, frozen=True):
    story: str
    owner: str
    item: str
    items: str
    group: str
    groups: str
    positive: str
    negative: str
    kinds: tuple[str, str]
    miss: str
    false_alarm: str
    priority: Literal["precision", "recall"]
    likeness: str
    setting: str
    fair: str
    giveaway: str
    move: str
    shift: str
    gold: str


@dataclass(frozen=True)
class Case:
    """One test set, seen by group and by class: each system's errors add up to the same total either way.

    A pair holds System A's figure and then System B's. `leader` wins on more groups, and on more folds.
    `predicted` is the system that a one-tailed sign test expects to win, which need not be the leader.
    """

    scenario: Task
    size: int
    positives: int
    leader: str
    predicted: str
    group_errors: Rows
    misses: Pair
    tails: int
    level: Node
    fold_count: int
    fold_scores: Rows

    @property
    def group_count(self) -> int:
        return len(self.group_errors[0])

    @property
    def trailer(self) -> str:
        return SYSTEMS[self.leader == "A"]

    @property
    def errors(self) -> Pair:
        return sum(self.group_errors[0]), sum(self.group_errors[1])

    @property
    def flagged_by_a(self) -> int:
        return self.positives + self.errors[0] - 2 * self.misses[0]

    @cached_property
    def systems(self) -> tuple[Outcomes, Outcomes]:
        """The cells follow from a report that gives A's flags and hits, and B's errors and misses."""
        negatives = num(self.size) - self.positives
        hits = count(TP + "_A", self.positives - self.misses[0])
        false_a = count(FP + "_A", self.flagged_by_a - hits)
        missed = count(FN + "_B", self.misses[1])
        false_b = count(FP + "_B", self.errors[1] - missed)
        return (
            Outcomes(
                "A", hits, false_a, count(FN + "_A", self.positives - hits), count(TN + "_A", negatives - false_a)
            ),
            Outcomes(
                "B", count(TP + "_B", self.positives - missed), false_b, missed, count(TN + "_B", negatives - false_b)
            ),
        )

    @cached_property
    def signs(self) -> tuple[Step, Step, Step]:
        """The groups on which A is better, B is better, and neither is. Fewer errors are better."""
        plus, minus, ties = tally(self.group_errors[1], self.group_errors[0])
        return count(r"\text{A better}", plus), count(r"\text{B better}", minus), count(r"\text{ties}", ties)

    @cached_property
    def test(self) -> SignTest:
        return sign_test(*self.signs)

    @cached_property
    def p(self) -> Step:
        if self.tails == 2:
            return self.test.two_tailed
        plus, minus, _ = self.signs
        return predicted_p(self.test, *((plus, minus) if self.predicted == "A" else (minus, plus)))

    @property
    def tailed(self) -> str:
        return "one-tailed" if self.tails == 1 else "two-tailed"


def fold_tails(folds: int) -> int:
    """With six pairs, a two-tailed test could reach 5% only on a clean sweep."""
    return 1 if folds <= 6 else 2
