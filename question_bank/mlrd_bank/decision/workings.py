"""Printing that several parts share."""

from mlrd_author.authoring import Script, maths, table, worked
from mlrd_solvers.working import Step

from .case import Case


def show_ratios(case: Case, p: Script) -> None:
    """The likelihood ratios, largest first."""
    rows = [[p.say("*{x}*", x=x), worked(case.ratios[x])] for x in case.ranked]
    p.exhibit(table([maths("x"), maths(r"\Lambda(x) = P(x \mid 1) / P(x \mid 0)")], rows))


def answer_posterior(case: Case, p: Script, x: str, evidence: Step, belief: Step, marks: int) -> None:
    p.answer(belief, marks=marks, asks=p.say("the posterior probability that the {item} is {positive}"))
    hit, alarm, prior = case.if_positive[x], case.if_negative[x], case.stakes.prior
    p.slip(belief, hit / (hit + alarm), "left out the priors")
    p.slip(belief, prior * hit, "not divided by the probability of the reading")
    p.slip(belief, hit, "taken the likelihood for the posterior")
    p.slip(belief, (1 - prior) * alarm / evidence, "found the posterior of the other class")


def answer_threshold(case: Case, p: Script, asks: str) -> None:
    stakes, level = case.stakes, case.threshold
    p.answer(level, marks=2, asks=asks)
    odds = (1 - stakes.prior) / stakes.prior
    p.slip(level, stakes.pass_all / stakes.flag_all, "turned the ratio upside down")
    p.slip(level, odds * stakes.miss / stakes.alarm, "swapped the two losses")
    p.slip(level, stakes.alarm / stakes.miss, "left out the priors")
    p.slip(level, odds, "left out the losses")
