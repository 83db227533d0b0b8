"""Results that several parts ask for, each with its marks and its slips."""

from fractions import Fraction
from itertools import combinations

from mlrd_author.authoring import Script
from mlrd_solvers.agreement import Kappa, corrected, count_votes
from mlrd_solvers.working import Node, Operand, Step, frac, num, total

from .case import Case
from .workings import explain_pairs

POOLED_INSTEAD = "pooled the two annotators' labels, as Fleiss' kappa does"
OWN_INSTEAD = "multiplied the annotators' own label frequencies, as Cohen's kappa does"
Rival = tuple[Operand, str]


def answer_kappa(p: Script, result: Kappa, marks: int, asks: str = "kappa, {symbol}") -> None:
    p.answer(result.value, marks=marks, asks=asks)
    p.slip(result.value, result.observed - result.chance, "not divided by $1 - P(E)$")


def answer_chance_and_kappa(p: Script, result: Kappa, marks: int, labels: int, rival: Rival | None) -> None:
    """`marks` are for both results. `rival` is chance agreement under the other model, and what it does."""
    p.answer(result.chance, marks=(marks + 1) // 2, asks="the chance agreement, {symbol}")
    answer_kappa(p, result, marks // 2)
    wrong: list[tuple[Operand, str, bool]] = [(frac(1, labels), "taken all labels to be equally likely", False)]
    for chance, why, convention in [*wrong, (*rival, True)] if rival else wrong:
        p.slip(result.chance, chance, why, convention=convention)
        p.slip(result.value, corrected(result.observed, chance), why, convention=convention)


def answer_shares(p: Script, case: Case, marks: int) -> None:
    asks = [p.say("the pooled proportion of *{label}*", label=label) for label in case.scenario.labels]
    p.answer(*case.data.shares, marks=marks, asks=asks)


def answer_observed(p: Script, observed: Step, marks: int = 1) -> None:
    p.answer(observed, marks=marks, asks="the observed agreement, {symbol}")


def slip_unanimous(p: Script, case: Case) -> None:
    panel = case.panel
    unanimous = sum(int(panel.agreeing[index]) == pairs for index, pairs in panel.pairs.items())
    p.slip(panel.observed, frac(unanimous, len(panel.pairs)), "counted agreement only where it is unanimous")


def answer_panel_observed(p: Script, case: Case, marks: int) -> None:
    """The agreeing pairs take 2 of the marks, and P(A) the rest."""
    panel = case.panel
    explain_pairs(p)
    p.explain(r"Each {item} has $\binom{@n}{2} = @pairs$ pairs in all.", n=len(case.names), pairs=panel.pairs[0])
    row = ["Agreeing pairs", *panel.agreeing.values()]
    p.grid([p.say("{Item}"), *range(1, case.size + 1)], [row], marks=2, asks="agreeing pairs, {symbol}")
    p.effort(case.size * bool(case.ratings))
    for index, agreeing in panel.agreeing.items():
        p.slip(agreeing, 2 * agreeing, "counted each pair in both orders")
        p.slip(agreeing, max(panel.counts[index]), "counted the annotators in the majority, not the pairs")
    answer_observed(p, panel.observed, marks - 2)
    slip_unanimous(p, case)


def own_frequency_chance(case: Case) -> Rival | None:
    """Cohen's chance agreement, averaged over the pairs of a panel, if the paper shows who said what."""
    if not case.ratings:
        return None
    used = count_votes(zip(*case.ratings, strict=True), case.scenario.labels)
    matches = [sum(a * b for a, b in zip(*pair, strict=True)) for pair in combinations(used, 2)]
    return num(Fraction(sum(matches), len(matches) * case.size**2)), OWN_INSTEAD


def gaps_as_disagreement(case: Case) -> Node:
    """P(A) if every pair of annotators is counted on every item, whether or not they saw it."""
    annotators = len(case.names)
    return frac(total(case.panel.agreeing.values()), num(case.size) * (annotators * (annotators - 1) // 2))
