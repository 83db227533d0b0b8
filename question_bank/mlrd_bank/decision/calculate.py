"""Running the methods by hand."""

from fractions import Fraction

from mlrd_author.authoring import CALCULATE, Script, maths, part, require, table
from mlrd_author.figures.plot import Series
from mlrd_solvers.decision import algebra, bayes, roc
from mlrd_solvers.decision.roc import FPR, TPR, Rates
from mlrd_solvers.matrices import fraction
from mlrd_solvers.working import (
    argmin,
    choice,
    components,
    dec,
    decide,
    dot,
    hundredths,
    name_set,
    probability,
    quiet,
    step,
    total,
    vector,
)

from . import figures, workings
from .case import Case
from .givens import CURVE_READERS


@part(
    "decision.bayes-rule",
    CALCULATE,
    marks=(4, 5, 6),
    needs=["likelihoods", "prior", "losses"],
    gives=["posterior"],
    weight=6,
)
def least_risk(case: Case, p: Script) -> None:
    x = case.ranked[case.cut - p.data.chance(0.6)]
    evidence, belief = case.posteriors[x]
    alarm, miss = case.stakes.alarm, case.stakes.miss
    flag = step(r"r(\text{flag} \mid x)", alarm * (1 - belief), r"l(0, 1)\, P(y = 0 \mid x)", domain="positive")
    leave = step(r"r(\text{pass} \mid x)", miss * belief, r"l(1, 0)\, P(y = 1 \mid x)", domain="positive")
    decision = choice(r"\text{decision}", argmin({"flag": flag, "pass": leave}))
    likelier = decide(belief, ">", Fraction(1, 2), "flag", "pass")
    p.ask(
        """{Item:a} gives the reading *{x}*. Find the probability that it is {positive}, and the expected losses of
        flagging it and of passing it. Which should be done?""",
        x=x,
    )
    p.work(evidence)
    workings.answer_posterior(case, p, x, evidence, belief, 1 + (p.marks > 4))
    p.answer(flag, leave, marks=2, asks=["the expected loss of flagging", "the expected loss of passing"])
    p.slip(flag, miss * (1 - belief), "swapped the two losses")
    p.slip(leave, alarm * belief, "swapped the two losses")
    p.slip(flag, case.stakes.flag_all, "used the prior in place of the posterior")
    p.slip(leave, case.stakes.pass_all, "used the prior in place of the posterior")
    p.answer(decision, marks=1, asks="the decision")
    p.slip(decision, likelier, "chosen the more probable class, whatever the losses")
    if p.marks == 6:
        level = step("l^*", flag / belief, r"\frac{r(\text{flag} \mid x)}{P(y = 1 \mid x)}", domain="positive")
        p.ask("What loss for a miss would make the two actions equally good for this {item}?")
        p.answer(level, marks=1, asks="the loss for a miss that makes the actions equally good")


@part(
    "decision.likelihood-ratio",
    CALCULATE,
    marks=(6, 7),
    needs=["likelihoods", "prior", "losses"],
    gives=["threshold"],
    excludes=CURVE_READERS,
    weight=2,
)
def threshold_rule(case: Case, p: Script) -> None:
    p.subpart(
        r"""Show that the rule of least risk flags {item:a} when the likelihood ratio
        $P(x \mid y = 1) / P(x \mid y = 0)$ exceeds a threshold $\tau$, and express $\tau$ in terms of $\pi$ and the
        losses.""",
        marks=3,
    )
    p.explain(r"""Write $r(a \mid x)$ for the expected loss of action $a$. Passing costs $l(1, 0)\, P(1 \mid x)$ and
        flagging costs $l(0, 1)\, P(0 \mid x)$. So, by Bayes' theorem, flagging saves""")
    p.derive(algebra.SAVING_BY_RATIO)
    p.explain(
        r"The first factor is positive, so flagging is better when the ratio exceeds $\tau = @{formula:tex}$.",
        formula=case.threshold.formula,
    )
    p.point("Writes the expected loss of each action in terms of the posteriors.")
    p.point("Applies Bayes' theorem, and cancels $P(x)$.")
    p.point(r"Rearranges to a test on the ratio, with the right $\tau$.")
    p.point("Notes that taking the cheaper action for every $x$ minimises the risk as a whole.")
    p.subpart(r"Evaluate $\tau$, and list the readings that this rule flags.", marks=p.marks - 3)
    workings.answer_threshold(case, p, "the threshold on the likelihood ratio")
    workings.show_ratios(case, p)
    p.answer(case.flagged, marks=p.marks - 5, asks="the readings that are flagged")
    p.slip(case.flagged, bayes.above("", case.ratios, 1), "compared each ratio with 1")
    p.slip(case.flagged, name_set("", case.ranked[case.cut :], case.listed), "flagged the ratios below the threshold")


@part("decision.roc", CALCULATE, marks=(6, 7), needs=["likelihoods"], gives=["curve", "area"], weight=2)
def roc_curve(case: Case, p: Script) -> None:
    area = roc.area(case.curve)
    p.ask(
        r"""Consider the rules that flag when $P(x \mid y = 1) / P(x \mid y = 0)$ exceeds a threshold. Find the
        {n:words} corners (FPR, TPR) of their ROC curve between $(0, 0)$ and $(1, 1)$, from left to right. Sketch the
        curve with straight lines between corners, find the area under it, and say what that area means.""",
        n=len(case.corners),
    )
    workings.show_ratios(case, p)
    p.explain(r"""As the threshold falls, readings are flagged in this order. Each adds its $P(x \mid 0)$ to the FPR and
        its $P(x \mid 1)$ to the TPR.""")
    asks = [p.say("the {k:nth} corner, as (FPR, TPR)", k=k) for k in range(1, len(case.ranked))]
    p.answer(*case.corners, marks=p.marks - 4, asks=asks)
    for k, corner in enumerate(case.corners, 1):
        rows = case.if_negative, case.if_positive
        p.slip(corner, vector("", reversed(corner.expression.args)), "swapped the axes")
        p.slip(corner, vector("", (row[case.ranked[k - 1]] for row in rows)), "not accumulated the likelihoods")
        p.slip(
            corner,
            vector("", (total(row[x] for x in case.listed[:k]) for row in rows)),
            "taken the readings in the table's order",
        )
    p.exhibit(figures.area_plot(case.curve))
    p.answer(area, marks=2, asks="the area under the curve")
    widths = [case.if_negative[x] for x in case.ranked]
    p.slip(area, dot(widths, [point.tpr for point in case.curve[1:]]), "used rectangles as tall as each right-hand end")
    p.slip(area, dot(widths, [point.tpr for point in case.curve[:-1]]), "used rectangles as tall as each left-hand end")
    p.point("The sketch has FPR across and TPR up, and a concave curve from $(0, 0)$ to $(1, 1)$.")
    p.point("""The area is the chance that a random {positive} {item} has a higher ratio than a random {negative} one,
        with ties counted as half.""")
    p.point("It measures the ranking at all thresholds at once: guessing scores 0.5, and a perfect test 1.")


@part("decision.roc", CALCULATE, marks=(5, 6), gives=["area"], weight=2.5)
def scored_items(case: Case, p: Script) -> None:
    positives, negatives = ((3, 4), (4, 5), (5, 5))[case.level]
    size = positives + negatives
    truth = p.data.shuffled([True] * positives + [False] * negatives)
    if sum(place for place, label in enumerate(truth) if label) * 2 > positives * (size - 1):
        truth.reverse()
    scores = sorted(p.data.sample(range(8, 97), size), reverse=True)
    if case.level == 2:
        tie = p.data.pick([place for place in range(1, size) if truth[place] != truth[place - 1]])
        scores[tie] = scores[tie - 1]
    cuts = roc.sweep(truth, list(map(Fraction, scores)))
    won, place = roc.pairs_won(cuts), p.data.integer(3, len(cuts) - 3)
    area = probability(r"\mathrm{AUC}", total(map(dec, won)) / quiet(positives * negatives))
    require(Fraction(3, 5) < area < Fraction(19, 20), "scores that rank well, but not perfectly")
    at = roc.rates_at(cuts[place], cuts[-1])
    fpr, tpr = probability(FPR, at.fpr), probability(TPR, at.tpr)
    p.let(least=cuts[place].score, size=size, pairs=positives * negatives, positives=positives, negatives=negatives)
    p.ask("A new {gadgets.0} gives these scores to {size:words} {items} whose true class is known.")
    columns = p.data.shuffled(list(zip(scores, map(int, truth), strict=True)))
    p.show(table([], [["Score", *(s for s, _ in columns)], [maths("y"), *(y for _, y in columns)]]))
    p.ask("""Find the TPR and FPR of the rule that flags any score of {least} or more. Draw the ROC curve that is
        traced as this threshold varies, with straight lines between its points, and find the area under it.""")
    ranks = sorted(columns, reverse=True)
    p.exhibit(table([], [["Sorted", *(s for s, _ in ranks)], [maths("y"), *(y for _, y in ranks)]]))
    p.explain("Of the {positives:words} {positive} and {negatives:words} {negative} {items}, the rule flags the shares")
    p.answer(tpr, fpr, marks=2, asks=["the true positive rate of the scores", "the false positive rate of the scores"])
    strict = roc.rates_at(cuts[place - 1], cuts[-1])
    p.slip(tpr, strict.tpr, "passed a score that equals the threshold")
    p.slip(fpr, strict.fpr, "passed a score that equals the threshold")
    curve = [roc.rates_at(cut, cuts[-1]) for cut in cuts]
    p.exhibit(figures.area_plot(curve))
    p.explain("""The square holds {pairs} cells, one for each pair of {positive:a} and {negative:a} {item}. A cell is
        under the curve if the {positive} one scores higher, and a tie counts half. Column by column,""")
    p.answer(area, marks=2, asks="the area under the curve of the scores")
    p.slip(area, 1 - area.expression, "swapped the axes, or taken low scores as positive")
    p.effort(2 * size)
    p.point("The curve takes the {items} by falling score, from $(0, 0)$ to $(1, 1)$, with FPR across and TPR up.")
    p.point("It steps up $1/@positives$ for each {positive} {item}, and right $1/@negatives$ for each {negative} one.")
    p.point(
        "The tied pair gives one diagonal step." if case.level == 2 else "Its corners match those of the plot above."
    )


@part("decision.risk", CALCULATE, marks=(5, 6), needs=["rates", "prior", "losses"], weight=3)
def risk_line(case: Case, p: Script) -> None:
    stakes, (fpr, tpr) = case.stakes, case.old
    base = step("a", stakes.pass_all, r"\pi\, l(1, 0)", domain="positive")
    slope = step("b", stakes.flag_all, r"(1 - \pi)\, l(0, 1)", domain="positive")
    risk = step("R", base + slope * fpr - base * tpr, domain="positive")
    p.subpart(
        r"""Show that the risk of any rule can be written $R = a + b \times \mathrm{FPR} - a \times \mathrm{TPR}$, where
        $a$ and $b$ depend only on the prior and the losses.""",
        marks=p.marks - 3,
    )
    p.explain(r"""A miss needs {positive:a} {item} that is passed, and a false alarm needs {negative:a} one that is
        flagged. Nothing else costs anything, so""")
    p.derive(algebra.RISK_IN_RATES)
    p.point(r"A miss has probability $\pi\, (1 - \mathrm{TPR})$.")
    p.point(r"A false alarm has probability $(1 - \pi)\, \mathrm{FPR}$.")
    p.point("Weights each by its loss, and adds them.")
    p.point("Expands to the form given, and identifies $a$ and $b$.")
    p.subpart("Evaluate $a$ and $b$, and hence find the risk of the old method.", marks=3)
    p.answer(base, slope, marks=2, asks="the constant {symbol} in the risk")
    p.slip(base, stakes.miss, "left out the priors")
    p.slip(slope, stakes.alarm, "left out the priors")
    p.slip(base, stakes.prior * stakes.alarm, "swapped the two losses")
    p.slip(slope, (1 - stakes.prior) * stakes.miss, "swapped the two losses")
    p.answer(risk, marks=1, asks="the risk of the old method")
    p.slip(risk, base * tpr + slope * fpr, "charged for the hits, where the misses are needed")


@part("decision.risk", CALCULATE, marks=(4, 5), needs=["curve", "prior", "losses"], gives=["threshold"], weight=5)
def best_corner(case: Case, p: Script) -> None:
    best = case.curve[case.cut]
    corner = vector(rf"({FPR}, {TPR})", best)
    risk = roc.risk(case.stakes, Rates(*components(corner)))
    p.ask(
        r"""In the plot of TPR against FPR, rules of equal risk lie on parallel lines. Find their slope $\tau$. Hence
        find the point of least risk on {curve}, and that risk.""",
        curve=p.source("curve", "ROC curve"),
    )
    p.derive(algebra.RISK_IN_RATES)
    p.explain("Holding $R$ fixed, the TPR must rise with the FPR at the rate")
    workings.answer_threshold(case, p, "the slope of a line of equal risk")
    p.explain(
        r"""Risk falls towards the top left, so follow the curve while it is steeper than $\tau$. From the left, its
        segments have slopes {slopes}.""",
        slopes=[case.ratios[x] for x in case.ranked],
    )
    p.effort(2 * len(case.ranked))
    p.answer(corner, marks=1, asks="the point of least risk, as (FPR, TPR)")
    nearest = max(case.curve, key=lambda point: point.tpr - point.fpr)
    p.slip(corner, vector("", nearest), "taken the corner farthest from the diagonal, whatever the losses")
    worse = (figures.iso_risk(end, case.threshold, least=False) for end in (roc.NEVER, roc.ALWAYS))
    lines: list[Series] = [*worse, figures.iso_risk(best, case.threshold), figures.chosen(best)]
    p.exhibit(figures.curve_plot(case.curve, *lines, about="The highest line of equal risk touches it at one corner."))
    p.answer(risk, marks=p.marks - 3, asks="the least risk")
    p.slip(risk, case.stakes.miss * (1 - best.tpr) + case.stakes.alarm * best.fpr, "left out the priors")


def _cap(case: Case, p: Script) -> tuple[int, int]:
    """A corner, and a cap in per cent that lies a simple share of the way to the next."""
    edges = [int(100 * fraction(point.fpr)) for point in case.curve]
    options = [
        (k, cap)
        for k in range(1, len(edges) - 1)
        for cap in range(edges[k] + 1, min(edges[k + 1], 41))
        if Fraction(cap - edges[k], edges[k + 1] - edges[k]).denominator <= (5, 5, 10)[case.level]
    ]
    require(options, "a cap between two corners")
    return p.data.pick(options)


@part(
    "decision.neyman-pearson",
    CALCULATE,
    marks=(3, 4, 6),
    needs=["curve"],
    gives=["cap"],
    excludes=["scored_items"],
    weight=10,
)
def capped(case: Case, p: Script) -> None:
    k, percent = _cap(case, p)
    cap, low, high = hundredths(percent), case.curve[k], case.curve[k + 1]
    share, power = roc.up_to_cap(low, high, cap)
    edge = choice(r"\text{reading}", case.ranked[k], case.listed)
    p.let(limit=cap, always=case.ranked[:k], x=case.ranked[k], low=low, high=high, curve=p.source("curve", "ROC curve"))
    why = p.say("Why can no other rule that uses the reading do better?" if p.marks == 6 else "")
    p.ask(
        """{Cap}, so suppose that the FPR may be at most {limit}. The rule with the greatest TPR under this cap flags
        one of the readings only sometimes, with probability $q$. Use {curve} to find that reading, $q$
        and the TPR. {why}""",
        why=why,
    )
    p.explain("""Always flagging *{always}* gives an FPR of {low.fpr}. Adding the next reading would give {high.fpr},
        which breaks the cap, so it is flagged just often enough to reach {limit}.""")
    p.answer(edge, marks=1, asks="the reading that is flagged only sometimes")
    p.answer(share, marks=1 + (p.marks > 3), asks="the probability of flagging that reading")
    p.slip(share, (high.fpr - cap) / (high.fpr - low.fpr), "found the probability of passing it")
    p.slip(share, cap / (high.fpr - low.fpr), "ignored the FPR that is already spent")
    p.answer(power, marks=1, asks="the greatest TPR under the cap")
    p.slip(power, low.tpr, "stopped at the last corner within the cap")
    p.slip(power, high.tpr, "gone on to the corner beyond the cap")
    line, best = figures.cap_line(cap), figures.chosen((cap, power))
    p.exhibit(figures.curve_plot(case.curve, line, best, about="The best rule is where the cap crosses it."))
    if p.marks == 6:
        p.point("Flagging a reading buys TPR with FPR at a rate equal to its likelihood ratio.")
        p.point("This rule spends all the FPR allowed, on the highest ratios first, so any exchange loses TPR.")
        p.point("This is the Neyman–Pearson lemma: the most powerful test of a given size thresholds the ratio.")
