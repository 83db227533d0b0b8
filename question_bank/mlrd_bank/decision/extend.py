"""Changed needs: a third action, another prior or none, two tests, and a continuous score."""

from dataclasses import replace
from fractions import Fraction

from mlrd_author.authoring import EXTEND, Script, maths, part, require, table, worked
from mlrd_author.figures.plot import Line, Series
from mlrd_solvers.decision import algebra, bayes, roc
from mlrd_solvers.decision.roc import FPR, TPR
from mlrd_solvers.matrices import fraction
from mlrd_solvers.working import (
    components,
    dec,
    decide,
    hundredths,
    members,
    minimum,
    name_set,
    num,
    probability,
    quiet,
    sqrt,
    step,
    vector,
)

from . import figures, workings
from .case import FLAGGED, Case
from .draw import clear_of


def _fee(case: Case, p: Script, ceiling: Fraction) -> int:
    """A round fee that is worth paying for some readings and not for others."""
    alarm, miss = int(case.stakes.alarm), int(case.stakes.miss)
    beliefs = [fraction(case.posteriors[x][1]) for x in case.ranked]
    unaided = [min(miss * belief, alarm * (1 - belief)) for belief in beliefs]
    unit = 20 if ceiling > 150 else 5 if ceiling > 40 else 1
    fees = [
        fee
        for fee in range(unit, int(ceiling), unit)
        if min(unaided) < fee < max(unaided) and 3 * fee > ceiling and clear_of(Fraction(fee), unaided)
    ]
    require(fees, "a fee that is worth paying for some readings")
    return p.data.pick(fees)


@part("decision.bayes-rule", EXTEND, marks=(4, 6), needs=["likelihoods", "prior", "losses"], weight=1.7)
def referral(case: Case, p: Script) -> None:
    alarm, miss = case.stakes.alarm, case.stakes.miss
    ceiling = step(r"c_{\max}", alarm * miss / (alarm + miss), r"\frac{l(0, 1)\, l(1, 0)}{l(0, 1) + l(1, 0)}")
    fee = num(_fee(case, p, fraction(ceiling)))
    low = probability(r"p_{\text{low}}", fee / miss, r"\frac{c}{l(1, 0)}")
    high = probability(r"p_{\text{high}}", 1 - fee / alarm, r"1 - \frac{c}{l(0, 1)}")
    beliefs = {x: case.posteriors[x][1] for x in case.listed}
    inside = {x: decide(minimum([miss * b, alarm * (1 - b)]), ">", fee) for x, b in beliefs.items()}
    referred = name_set(r"\text{referred}", members(inside), case.listed)
    p.ask(
        """A third action is offered: for a fee of $c = @fee$ pounds, {item:a} can be referred to {expert}, who is never
        wrong. Between what posterior probabilities $p$ of being {positive} is referral the best action? Which readings
        should be referred? {more}""",
        fee=fee,
        more=p.say("Above what fee is referral never best, whatever $p$ may be?" if p.marks == 6 else ""),
    )
    p.explain(r"Passing costs $l(1, 0)\, p$, flagging costs $l(0, 1)\, (1 - p)$, and referral must beat both.")
    p.exhibit(figures.referral_plot(case.stakes, fee))
    p.answer(low, high, marks=2, asks=["the least posterior for referral", "the greatest posterior for referral"])
    p.slip(low, fee / alarm, "swapped the two losses")
    p.slip(high, 1 - fee / miss, "swapped the two losses")
    p.slip(high, fee / alarm, "bounded $1 - p$, and not $p$")
    rows = [
        [p.say("*{x}*", x=x), worked(case.posteriors[x][0]), p.say("$@{b:working} = @{b:full}$", b=beliefs[x])]
        for x in case.ranked
    ]
    p.exhibit(table([maths("x"), maths("P(x)"), maths(r"p = P(y = 1 \mid x)")], rows))
    p.answer(referred, marks=2, asks="the readings that are referred")
    doubtful = {x: decide(belief, ">", low) for x, belief in beliefs.items()}
    p.slip(referred, members(doubtful), "referred the readings that are better flagged at once")
    if p.marks == 6:
        p.explain("The range closes when its two ends meet, at")
        p.answer(ceiling, marks=2, asks="the fee above which referral is never best")
        p.slip(ceiling, minimum([alarm, miss]), "compared the fee with the smaller loss, and not with an expected loss")


@part("decision.likelihood-ratio", EXTEND, marks=(5, 6), needs=["likelihoods", "prior", "losses", "threshold"])
def new_prior(case: Case, p: Script) -> None:
    stakes, up = case.stakes, case.scenario.shift_up
    percents = (2, 4, 5, 10, 15, 20, 25, 30, 40, 50, 60)
    plausible = [n for n in percents if 1 < (Fraction(n, 100) / fraction(stakes.prior)) ** (1 if up else -1) <= 4]
    prior = hundredths(p.data.pick(plausible))
    level = bayes.threshold(bayes.Stakes(prior, stakes.alarm, stakes.miss), r"\tau'")
    require(clear_of(fraction(level), list(map(fraction, case.ratios.values()))), "no ratio near the new threshold")
    flagged = bayes.above(FLAGGED, case.ratios, level)
    require(len(flagged.result) not in (0, case.cut, len(case.listed)), "a new rule that still uses the reading")
    x = case.ranked[-1 if up else 0]
    limit = probability(
        r"\pi^*",
        stakes.alarm / (stakes.alarm + stakes.miss * case.ratios[x]),
        r"\frac{l(0, 1)}{l(0, 1) + l(1, 0)\, \Lambda}",
    )
    p.let(new=prior, x=x, side="Above" if up else "Below", done="flagged" if up else "passed")
    p.ask(r"""{Shift}, and $\pi$ becomes {new}. Find the threshold on the likelihood ratio that now gives the least
        risk, and the readings that it flags. {side} what prior would every {item} be {done}, whatever its reading?
        Explain whether the ROC curve changes with the prior.""")
    p.answer(level, marks=1, asks="the new threshold")
    p.slip(level, case.threshold * stakes.prior / prior, r"changed $\pi$ but not $1 - \pi$")
    workings.show_ratios(case, p)
    p.answer(flagged, marks=1, asks="the readings that are flagged under the new prior")
    p.slip(flagged, case.flagged.expression, "kept the old threshold")
    p.explain(r"The last reading to be {done} is *{x}*. Setting the threshold equal to its ratio $\Lambda$ gives")
    p.answer(limit, marks=2, asks="the prior beyond which the reading makes no difference")
    p.slip(limit, stakes.alarm / (stakes.miss * case.ratios[x]), "given the odds, where the probability is needed")
    p.point("The curve stays: TPR and FPR are each conditional on the true class, so neither involves the prior.")
    p.point(
        "Only the best point moves, {way} the curve, as the lines of equal risk become {tilt}.",
        way="up" if up else "down",
        tilt="flatter" if up else "steeper",
    )
    p.point("This assumes that the {items} of each class still give the same mix of readings, which should be checked.")


@part("decision.risk", EXTEND, marks=(5, 6), needs=["curve", "losses"], difficulties=("standard", "hard"), weight=1.5)
def unknown_prior(case: Case, p: Script) -> None:
    alarm, miss = case.stakes.alarm, case.stakes.miss
    gaps = [quiet(miss * (1 - tpr) - alarm * fpr) for fpr, tpr in case.curve]
    k = sum(gap > 0 for gap in gaps) - 1
    share = probability(r"\theta", gaps[k] / (gaps[k] + quiet(-gaps[k + 1])))
    point = vector(rf"({FPR}, {TPR})", roc.between(case.curve[k], case.curve[k + 1], share))
    risk = step("R", alarm * components(point)[0], rf"l(0, 1)\, {FPR}", domain="positive")
    p.ask(
        r"{Owner} fears that the prior $\pi = P(y = 1)$ may change, and wants a rule whose risk does not depend on it."
    )
    p.subpart("Derive the condition that this puts on the rule's TPR and FPR.", marks=2)
    p.derive(algebra.RISK_IN_PRIOR)
    p.explain(r"So $g = l(1, 0)\, (1 - \mathrm{TPR}) - l(0, 1)\, \mathrm{FPR}$ must be 0.")
    p.point("Writes the risk in terms of the prior, the losses and the two rates.")
    p.point(r"Collects the terms in $\pi$, or equates the risks at $\pi = 0$ and $\pi = 1$.")
    p.point(r"Reaches $l(1, 0)\, (1 - \mathrm{TPR}) = l(0, 1)\, \mathrm{FPR}$.")
    p.subpart(
        "Find the point on {curve} that meets the condition, and its risk. {more}",
        marks=p.marks - 2,
        curve=p.source("curve", "ROC curve"),
        more="How can a rule reach that point?" if p.marks == 6 else "",
    )
    rows = [[*corner, gap] for corner, gap in zip(case.curve, gaps, strict=True)]
    level = Line([(0, 1), (1, 1 - float(alarm / miss))], "dashed", name=maths("g = 0"))
    marks = level, figures.chosen(point.result, "the rule")
    p.exhibit(
        table(["FPR", "TPR", maths("g")], rows, stub=False),
        figures.curve_plot(case.curve, *marks, about="A falling line from (0, 1) crosses it at the rule."),
    )
    p.explain(r"On the segment where it changes sign, $g$ is 0 a share $\theta$ of the way along:")
    p.work(share)
    p.answer(point, marks=2, asks="the point whose risk is the same for every prior, as (FPR, TPR)")
    p.answer(risk, marks=1, asks="the risk at that point")
    p.slip(risk, 2 * risk.expression, "added the two classes' expected losses without weighting them")
    if p.marks == 6:
        p.let(x=case.ranked[k], share=share)
        p.point("Flag *{x}* with probability {share}, and always flag any reading with a higher likelihood ratio.")
        p.point("For each {item}, choose at random between the rules at the segment's ends, so that their rates mix.")
        p.point(
            "Flag a fixed share, {share}, of the {items} that give *{x}*, picked in a way unrelated to their class."
        )


@part("decision.rates", EXTEND, marks=(5, 6), needs=["rates"])
def two_tests(case: Case, p: Script) -> None:
    new = roc.Rates(hundredths(5 * p.data.integer(1, 5)), hundredths(5 * p.data.integer(12, 19)))
    require(all(fraction(a) != fraction(b) for a, b in zip(case.old, new, strict=True)), "rates unlike the old ones")
    pairs = list(zip((TPR, FPR), reversed(case.old), reversed(new), strict=True))
    both = [probability(name + r"_{\text{both}}", a * b) for name, a, b in pairs]
    either = [probability(name + r"_{\text{either}}", 1 - (1 - a) * (1 - b)) for name, a, b in pairs]
    p.ask(
        r"""A new {gadgets.2} has $\mathrm{TPR} = @{new.tpr}$ and $\mathrm{FPR} = @{new.fpr}$. Assume that, given the
        class, it errs independently of the old method.""",
        new=new,
    )
    p.subpart(
        "Find the TPR and FPR of flagging only when *both* methods do, and of flagging when *either* does.", marks=3
    )
    p.explain("Within a class, the chances of two flags multiply, and so do the chances of two passes.")
    p.answer(*both, marks=1, asks=["the TPR when both must flag", "the FPR when both must flag"])
    p.answer(*either, marks=2, asks=["the TPR when either may flag", "the FPR when either may flag"])
    for found, (_, a, b) in zip(either, pairs, strict=True):
        p.slip(found, a + b, "added the rates, counting twice the cases that both flag")
    p.subpart("When is each combination the better one? Is the assumption safe?", marks=p.marks - 3)
    p.point("Requiring both lowers the two rates, which suits costly false alarms, a low prior or a cap on the FPR.")
    p.point("Accepting either raises the two rates, which suits costly misses or a high prior.")
    p.point("The assumption is doubtful, as one cause can fool both tests: {linked}.")
    p.point("Shared errors raise the FPR of the first combination and lower the TPR of the second: test the pair.")


@part("decision.neyman-pearson", EXTEND, marks=(5, 6), gives=["cap"], weight=1.5)
def continuous_score(case: Case, p: Script) -> None:
    power = p.data.integer(2, 3 + case.level)
    margin = Fraction(p.data.integer(2, 9), 20)
    cap = dec(margin**2)
    cut = probability("t", 1 - sqrt(cap), r"1 - \sqrt{\alpha}")
    tpr = probability(TPR, 1 - cut**power, f"1 - t^{power}")
    rising = f"{power}s" + (f"^{power - 1}" if power > 2 else "")
    slope = step(r"\Lambda(t)", power * (cut ** (power - 1) if power > 2 else cut) / (2 * (1 - cut)), domain="positive")
    p.let(limit=cap, rising=rising, power=power)
    p.ask(r"""A new {gadgets.2} gives a score $s$ between 0 and 1, with density $@{rising:tex}$ for {positive} {items}
        and $2(1 - s)$ for {negative} ones. {Cap}, so the FPR may be at most $\alpha = @limit$. Explain why the rule
        with the greatest TPR flags the scores above some $t$. Find $t$ and that TPR.""")
    p.explain(r"The cap is used in full: $\mathrm{FPR} = \int_t^1 2(1 - s)\, ds = (1 - t)^2 = \alpha$.")
    p.answer(cut, marks=2, asks="the threshold on the score")
    p.slip(cut, 1 - cap, "treated the negative class's scores as uniform")
    p.slip(cut, 1 - sqrt(1 - cap), "put the allowed share below the threshold, and not above it")
    p.explain(r"The TPR is $\int_t^1 @{rising:tex}\, ds$, so")
    p.answer(tpr, marks=1, asks="the greatest TPR of the score under the cap")
    p.slip(tpr, cut**power, "found the false negative rate")
    curve = [((i / 40) ** 2, 1 - (1 - i / 40) ** power) for i in range(41)]
    marks: list[Series] = [figures.cap_line(cap), figures.chosen((cap, tpr))]
    if p.marks == 6:
        p.ask("What is the slope of the score's ROC curve at this rule's point?")
        p.explain("The slope is the ratio of the two rates' derivatives in $t$, which is the likelihood ratio:")
        p.answer(slope, marks=1, asks="the slope of the ROC curve")
        p.slip(slope, tpr / cap, "taken the slope of the chord from the origin")
        marks.append(replace(figures.iso_risk((cap, tpr), slope), name="tangent"))
    p.exhibit(figures.curve_plot(curve, *marks, about="The best rule is where the cap crosses it."))
    p.point("By the Neyman–Pearson lemma, the best rule under a cap flags where the likelihood ratio is highest.")
    p.point(r"The ratio $@{rising:tex} / (2(1 - s))$ rises with $s$, so a threshold on it is a threshold on $s$.")
    p.point("No randomising is needed, as a continuous score can meet the cap exactly.")
