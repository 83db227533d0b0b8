"""Opening parts: rates, ratios, a posterior, and what the losses imply before anything is seen."""

from mlrd_author.authoring import SETUP, Script, part, table
from mlrd_solvers.decision import algebra
from mlrd_solvers.working import argmax, argmin, choice, frac, probability, step

from . import workings
from .case import Case
from .givens import CURVE_READERS

_RATES = ("TPR", "FPR", "TNR", "FNR")


@part("decision.rates", SETUP, marks=(3, 4), gives=["rates"], excludes=CURVE_READERS, weight=2)
def trial_rates(case: Case, p: Script) -> None:
    t, (fpr, tpr) = case.trial, case.old_steps
    tnr = probability(r"\mathrm{TNR}", 1 - fpr, r"1 - \mathrm{FPR}")
    fnr = probability(r"\mathrm{FNR}", 1 - tpr, r"1 - \mathrm{TPR}")
    kind, rate, other = p.shape.pick([("I", "FPR", "FNR"), ("II", "FNR", "FPR")])
    named = choice(rf"\text{{Type {kind} error rate}}", rate, _RATES)
    p.let(kind=kind)
    p.ask("The old method, {habit}, was tried on a chosen set of {items} whose true class was known.")
    rows = [[p.say("Truly {positive}"), t.hits, t.misses], [p.say("Truly {negative}"), t.alarms, t.clears]]
    p.show(table(["", "Flagged", "Passed"], rows))
    p.ask("""Find its TPR and FPR, and its true and false negative rates, TNR and FNR. If the null hypothesis is that
        {item:a} is {negative}, which of the four is the rate of Type~{kind} errors?""")
    p.explain("Each rate is a share of one *true* class, which is a row of the table.")
    p.answer(tpr, fpr, marks=p.marks - 2, asks=["the true positive rate", "the false positive rate"])
    p.slip(tpr, frac(t.hits, t.hits + t.alarms), "divided by the number flagged")
    p.slip(fpr, frac(t.alarms, t.hits + t.alarms), "divided by the number flagged")
    size = t.hits + t.misses + t.alarms + t.clears
    for found, tally in ((tpr, t.hits), (fpr, t.alarms)):
        p.slip(found, frac(tally, size), "divided by the size of the whole trial")
    p.answer(tnr, fnr, marks=1, asks=["the true negative rate", "the false negative rate"])
    p.slip(tnr, 1 - tpr, "paired each rate with the wrong complement")
    p.slip(fnr, 1 - fpr, "paired each rate with the wrong complement")
    p.explain("A Type~I error rejects a true null (a false alarm), and a Type~II error keeps a false one (a miss).")
    p.answer(named, marks=1, asks="which rate is that of Type~{kind} errors")
    p.slip(named, other, "swapped the two types of error")


@part("decision.likelihood-ratio", SETUP, marks=3, needs=["likelihoods"], excludes=CURVE_READERS)
def likelihood_ratios(case: Case, p: Script) -> None:
    p.ask(r"""Find the likelihood ratio $\Lambda(x) = P(x \mid y = 1) / P(x \mid y = 0)$ of each reading. What does a
        ratio tell {owner}?""")
    asks = [p.say("the likelihood ratio of *{x}*", x=x) for x in case.listed]
    p.answer(*case.ratios.values(), marks=2, asks=asks)
    for x, ratio in case.ratios.items():
        p.slip(ratio, case.if_negative[x] / case.if_positive[x], "turned the ratio upside down")
    p.point("It is the factor by which the reading multiplies the odds that the {item} is {positive}.")
    p.point(
        "Above 1, as for *{ranked.0}*, it points to {positive:a} {item}; below 1, as for *{last}*, it points away.",
        last=case.ranked[-1],
    )
    p.point("It ranks the readings by suspicion, in an order that no prior or loss can change.")


@part("decision.bayes-rule", SETUP, marks=(2, 3), needs=["likelihoods", "prior"], gives=["posterior"])
def one_posterior(case: Case, p: Script) -> None:
    x = p.shape.pick(case.ranked[:-1])
    evidence, belief = case.posteriors[x]
    p.ask(
        """Find the probability that {item:a} gives the reading *{x}*. Given this reading, what is the probability that
        it is {positive}?""",
        x=x,
    )
    p.answer(evidence, marks=1, asks="the probability of the reading")
    p.slip(evidence, case.if_positive[x] + case.if_negative[x], "added the likelihoods without their priors")
    p.explain("By Bayes' theorem,")
    workings.answer_posterior(case, p, x, evidence, belief, p.marks - 1)


@part("decision.risk", SETUP, marks=3, needs=["prior", "losses"], excludes=["risk_line"])
def blind_rules(case: Case, p: Script) -> None:
    stakes = case.stakes
    flag = step(r"R_{\text{flag}}", stakes.flag_all, r"(1 - \pi)\, l(0, 1)", domain="positive")
    leave = step(r"R_{\text{pass}}", stakes.pass_all, r"\pi\, l(1, 0)", domain="positive")
    p.ask("""Find the risk of flagging every {item}, and that of passing every {item}. With nothing else to go on, which
        should {owner} do?""")
    p.explain("The first rule errs only on {negative} {items}, and the second only on {positive} ones.")
    p.answer(flag, leave, marks=2, asks=["the risk of flagging them all", "the risk of passing them all"])
    p.slip(flag, stakes.prior * stakes.alarm, "weighted each loss by the other class's prior")
    p.slip(leave, (1 - stakes.prior) * stakes.miss, "weighted each loss by the other class's prior")
    risks = {"flag": flag, "pass": leave}
    better = choice(r"\text{decision}", argmin(risks))
    p.answer(better, marks=1, asks="the better thing to do with them all")
    p.slip(better, argmax(risks), "chosen the greater risk")


@part("decision.bayes-rule", SETUP, marks=(3, 4), needs=["losses"], excludes=["threshold_rule", "referral"])
def break_even(case: Case, p: Script) -> None:
    alarm, miss = case.stakes.alarm, case.stakes.miss
    even = probability("p^*", alarm / (alarm + miss), r"\frac{l(0, 1)}{l(0, 1) + l(1, 0)}")
    p.ask("""After seeing evidence $x$, {owner} believes that {item:a} is {positive} with probability $p$. Show that the
        rule of least risk flags it when $p$ exceeds some value $p^*$, and find $p^*$.""")
    p.explain(r"Write $r(a \mid x)$ for the expected loss of action $a$. Flagging saves")
    p.derive(algebra.SAVING_BY_BELIEF)
    p.explain("which is positive exactly when $p$ exceeds")
    p.answer(even, marks=1, asks="the probability above which to flag")
    p.slip(even, miss / (alarm + miss), "swapped the two losses")
    p.slip(even, alarm / miss, "given the odds, where the probability is needed")
    p.point(r"Passing has expected loss $l(1, 0)\, p$.")
    p.point(r"Flagging has expected loss $l(0, 1)\, (1 - p)$.")
    p.point("Compares the two, and solves the inequality for $p$.")
    p.point("The risk averages these over $x$, so it is least when the cheaper action is taken for every $x$.")
