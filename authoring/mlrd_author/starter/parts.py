"""The pool of parts. Each reads like the exam question, followed by its scheme."""

from mlrd_author.authoring import CALCULATE, CRITIQUE, EXTEND, SETUP, Script, given, part, require
from mlrd_solvers.working import choice, decide, frac, num, probability

from .case import Case


@part("starter.rates", SETUP, marks=4)
def rates(case: Case, p: Script) -> None:
    p.ask("""Estimate the test's sensitivity $s$ (the chance of an alarm when {item:a} is {condition})
        and its specificity $t$ (the chance of no alarm when it is not).""")
    p.answer(case.sensitivity, marks=2, asks="the sensitivity")
    p.answer(case.specificity, marks=2, asks="the specificity")
    precision = frac(case.caught, case.caught + case.false_alarms)
    p.slip(case.sensitivity, precision, "divided by the number of alarms, which gives the precision")


@given("rates")
def rates_given(case: Case, p: Script) -> None:
    """Printed in a drill, where no earlier part has found them."""
    p.ask("The sensitivity is $s = @sensitivity$ and the specificity is $t = @specificity$.")
    p.supply(case.sensitivity, case.specificity)


@part("starter.posterior", CALCULATE, marks=6, needs=["rates"])
def posterior(case: Case, p: Script) -> None:
    p.ask("Use {rates} to find, for everyday use, the probability that:", rates=p.source("rates", "estimates"))
    p.subpart("{item:a} raises an alarm;", marks=3)
    p.explain(r"Write $\pi$ for the share of {items} that are {condition}.")
    p.answer(case.alarm, marks=3, asks="the probability of an alarm")
    p.slip(case.alarm, case.sensitivity * case.prevalence, "left out the false alarms")
    p.subpart("{item:a} that raises an alarm is {condition}.", marks=3)
    p.answer(case.posterior, marks=3, asks="the probability that an alarm is real")


@part("starter.base-rate", CRITIQUE, marks=4)
def base_rate(case: Case, p: Script) -> None:
    require(case.posterior < num("0.5"), "mostly false alarms")
    p.ask("A manager says that the trial shows an alarm to be nearly always right. Discuss.")
    p.point("Half of the trial's {items} were {condition}, against {prevalence:%} in everyday use.", marks=2)
    p.point("Only {posterior:%} of everyday alarms are real, so most are false.", marks=2)
    p.point("False alarms are not free: each means that {cost}.")
    p.point("The rate of false alarms rests on just {false_alarms} cases, so it is uncertain.")


@part("starter.retest", EXTEND, marks=6, needs=["rates"])
def retest(case: Case, p: Script) -> None:
    real = probability("a", case.sensitivity**2 * case.prevalence, r"s^2\pi")
    false = probability("b", (1 - case.specificity) ** 2 * (1 - case.prevalence), r"(1 - t)^2(1 - \pi)")
    twice = probability(r"P(\text{real} \mid \text{two alarms})", real / (real + false), r"\frac{a}{a + b}")
    likely = choice(r"\text{above three quarters}", decide(twice, ">", num("0.75")))
    p.ask("Every {item} that raises an alarm is now tested again.")
    p.subpart(
        """Taking the tests to be independent given the truth, find the probability that {item:a}
        with two alarms is {condition}. Is it above three quarters?""",
        marks=4,
    )
    p.work(real, false)
    p.answer(twice, marks=3, asks="the probability after two alarms")
    p.answer(likely, marks=1, asks="whether that is above three quarters")
    p.subpart("Why might the second test help less than this suggests?", marks=2)
    p.point("The errors are unlikely to be independent: {shared_cause}.", marks=2)
    p.point("If the tests always agreed, the probability would stay at {posterior:sf}.")
    p.point("Demanding two alarms lets more {condition} {items} through.")
