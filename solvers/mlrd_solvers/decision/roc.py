"""Operating points, the curves that join them, and the best point under losses or under a cap."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from mlrd_solvers.decision.bayes import Stakes
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Step, frac, num, probability, quiet, step, total

FPR, TPR = r"\mathrm{FPR}", r"\mathrm{TPR}"


class Rates(NamedTuple):
    """A rule's point in ROC space."""

    fpr: Node
    tpr: Node


class Cut(NamedTuple):
    """What is flagged at scores of `score` or more. The cut that flags nothing has no score."""

    score: Fraction | None
    false: int
    true: int


NEVER, ALWAYS = Rates(num(0), num(0)), Rates(num(1), num(1))


def sweep(positive: Sequence[bool], scores: Sequence[Fraction]) -> list[Cut]:
    """Lower the threshold through each distinct score. The last cut holds the sizes of the classes."""
    if all(positive) or not any(positive):
        raise Unsolvable("an ROC curve needs at least one item of each class")
    tally = Counter(zip(scores, positive, strict=True))
    cuts = [Cut(None, 0, 0)]
    for score in sorted(set(scores), reverse=True):
        cuts.append(Cut(score, cuts[-1].false + tally[score, False], cuts[-1].true + tally[score, True]))
    return cuts


def rates_at(cut: Cut, last: Cut) -> Rates:
    """A cut's rates, given the last cut of its sweep."""
    return Rates(frac(cut.false, last.false), frac(cut.true, last.true))


def pairs_won(cuts: Sequence[Cut]) -> list[Fraction]:
    """For each score that negatives have, the pairs in which a positive outscores one of them. A tie is half."""
    return [Fraction((b.false - a.false) * (a.true + b.true), 2) for a, b in pairwise(cuts) if b.false > a.false]


def hull(cuts: Sequence[Cut]) -> list[Cut]:
    """The corners of the upper convex hull, which choosing at random between two cuts can reach."""
    kept: list[Cut] = []
    for c in cuts:
        while len(kept) > 1:
            a, b = kept[-2:]
            if (b.true - a.true) * (c.false - b.false) > (c.true - b.true) * (b.false - a.false):
                break
            kept.pop()
        kept.append(c)
    return kept


def area(curve: Sequence[Rates], symbol: str = r"\mathrm{AUC}") -> Step:
    """The area under straight lines through the points, as a sum of trapezia."""
    strips = (quiet(b.fpr - a.fpr) * quiet((a.tpr + b.tpr) / 2) for a, b in pairwise(curve))
    return probability(symbol, total(strips), r"\sum \text{width} \times \text{mean height}")


def risk(stakes: Stakes, point: Rates, symbol: str = "R") -> Step:
    """The expected loss of a rule with these rates."""
    formula = rf"\pi\, l(1, 0)\, (1 - {TPR}) + (1 - \pi)\, l(0, 1)\, {FPR}"
    return step(symbol, stakes.pass_all * (1 - point.tpr) + stakes.flag_all * point.fpr, formula, domain="positive")


def between(low: Rates, high: Rates, share: Node) -> Rates:
    """The rates of using `high` with probability `share`, and otherwise `low`."""
    return Rates(*(start + share * (end - start) for start, end in zip(low, high, strict=True)))


def up_to_cap(low: Rates, high: Rates, cap: Node) -> tuple[Step, Step]:
    """How often to use `high` in place of `low` so that the FPR equals the cap, and the TPR that results."""
    share = probability("q", (cap - low.fpr) / (high.fpr - low.fpr))
    return share, probability(TPR, between(low, high, share).tpr)
