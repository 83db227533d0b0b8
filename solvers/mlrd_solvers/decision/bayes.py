"""Posteriors, conditional risks and the likelihood-ratio test. In a loss l(i, j), i is the truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Operand, Step, decide, dot, members, name_set, probability, quiet, step, tex


@dataclass(frozen=True)
class Stakes:
    """The prior of the positive class, and the losses for a false alarm and for a miss."""

    prior: Node
    alarm: Node
    miss: Node

    @property
    def flag_all(self) -> Node:
        """The risk of always deciding positive."""
        return quiet(1 - self.prior) * self.alarm

    @property
    def pass_all(self) -> Node:
        """The risk of always deciding negative."""
        return self.prior * self.miss


def posteriors(
    classes: Sequence[str], priors: Sequence[Node], likelihoods: Sequence[Node], seen: str = "x"
) -> tuple[Step, list[Step]]:
    """The evidence, and each class's posterior. `classes` and `seen` are LaTeX."""
    evidence = step(f"P({seen})", dot(priors, likelihoods), rf"\sum_y P(y)\, P({seen} \mid y)", domain="positive")
    if not evidence.result:
        raise Unsolvable("the observation has probability 0 under every class that can occur")
    return evidence, [
        probability(rf"P({label} \mid {seen})", prior * likelihood / evidence)
        for label, prior, likelihood in zip(classes, priors, likelihoods, strict=True)
    ]


def conditional_risks(
    actions: Sequence[str], beliefs: Sequence[Node], losses: Sequence[Sequence[Operand]]
) -> dict[str, Step]:
    """Each action's expected loss. `losses` has a row for each true class and a column for each action."""
    return {
        action: step(rf"r({tex(action)} \mid x)", dot(column, beliefs))
        for action, column in zip(actions, zip(*losses, strict=True), strict=True)
    }


def likelihood_ratio(seen: str, positive: Node, negative: Node) -> Step:
    """How many times likelier an observation is in the positive class. `seen` is LaTeX."""
    return step(rf"\Lambda({seen})", positive / negative, domain="positive")


def threshold(stakes: Stakes, symbol: str = r"\tau") -> Step:
    """The likelihood ratio above which deciding positive has the lower risk."""
    formula = r"\frac{(1 - \pi)\, l(0, 1)}{\pi\, l(1, 0)}"
    return step(symbol, stakes.flag_all / stakes.pass_all, formula, domain="positive")


def above(symbol: str, ratios: Mapping[str, Node], level: Operand) -> Step:
    """The set of observations whose ratio exceeds a level."""
    return name_set(symbol, members({seen: decide(ratio, ">", level) for seen, ratio in ratios.items()}), ratios)
