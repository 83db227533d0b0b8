"""Claims that do not hold, and figures that cannot be trusted."""

from fractions import Fraction
from itertools import product

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_author.family import Rejected
from mlrd_author.figures.plot import Line, Points, Series
from mlrd_solvers.decision import bayes, roc
from mlrd_solvers.decision.roc import ALWAYS, NEVER, Rates
from mlrd_solvers.discrete import YES
from mlrd_solvers.matrices import fraction
from mlrd_solvers.working import ceil, contains, count, hundredths, ln, num, probability, quiet, step, total, when

from . import figures, workings
from .case import FLAGGED, Case


@part("decision.rates", CRITIQUE, marks=(4, 5), needs=["rates", "prior"])
def base_rate(case: Case, p: Script) -> None:
    prior, (fpr, tpr) = case.stakes.prior, case.old
    hits, alarms = prior * tpr, quiet(1 - prior) * fpr
    precision = probability(
        r"P(y = 1 \mid \text{flag})",
        hits / (hits + alarms),
        r"\frac{\pi\, \mathrm{TPR}}{\pi\, \mathrm{TPR} + (1 - \pi)\, \mathrm{FPR}}",
    )
    require(precision < tpr - Fraction(1, 10), "a precision well below the TPR")
    p.ask("""{Owner} says that the old method's TPR is the chance that {item:a} which it flags really is {positive}.
        Find that chance, and explain the mistake. Why could everyday records not give both the TPR and the FPR?""")
    p.answer(precision, marks=2, asks="the probability that a flag is right")
    p.slip(precision, tpr / (tpr + fpr), "left out the priors")
    p.slip(precision, hits, "not divided by the probability of a flag")
    p.slip(precision, 1 - fpr, "taken the FPR for the share of flags that are wrong")
    p.point(r"The TPR is $P(\text{flag} \mid y = 1)$. The claim reverses the condition, and is about the precision.")
    p.point(
        "Precision depends on the prior: 1000 {items} give on average {hits} true flags and {alarms} false ones.",
        hits=quiet(1000 * hits),
        alarms=quiet(1000 * alarms),
    )
    p.point("The two rates need the true class of flagged and passed {items} alike, which only a trial supplies.")
    p.point("Everyday records do not show all four outcomes: {unseen}.")


@part("decision.bayes-rule", CRITIQUE, marks=(5, 6), needs=["likelihoods", "prior", "losses"], weight=1.2)
def fewest_errors(case: Case, p: Script) -> None:
    stakes = case.stakes
    odds = step(r"\frac{1 - \pi}{\pi}", quiet(1 - stakes.prior) / stakes.prior)
    flagged = bayes.above(FLAGGED, case.ratios, odds)
    point = Rates(
        *(
            quiet(total(when(contains(flagged, x), YES, row[x]) for x in case.listed))
            for row in (case.if_negative, case.if_positive)
        )
    )
    risk, least = roc.risk(stakes, point), roc.risk(stakes, case.curve[case.cut])
    p.ask("""An auditor wants the rule, based on the reading, that makes the fewest errors. List the readings that it
        flags, and find its risk. Explain why {owner} should not adopt it.""")
    p.explain("Errors are fewest if the more probable class is chosen, so the rule flags when the ratio exceeds")
    p.work(odds)
    workings.show_ratios(case, p)
    p.answer(flagged, marks=p.marks - 4, asks="the readings that the most accurate rule flags")
    p.slip(flagged, bayes.above("", case.ratios, 1), "compared the likelihoods without the priors")
    p.explain(r"It has $\mathrm{FPR} = @{point.fpr}$ and $\mathrm{TPR} = @{point.tpr}$.", point=point)
    p.answer(risk, marks=2, asks="the risk of the most accurate rule")
    p.slip(risk, roc.risk(bayes.Stakes(stakes.prior, num(1), num(1)), point).expression, "given the error rate")
    p.slip(risk, stakes.miss * (1 - point.tpr) + stakes.alarm * point.fpr, "left out the priors")
    p.point(
        "Counting errors treats both kinds alike, but a miss costs £{stakes.miss} and a false alarm £{stakes.alarm}."
    )
    p.point(
        "{Change} *{readings}* as well makes more errors, but cheaper ones, and cuts the risk to {least}.",
        change="flagging" if stakes.miss > stakes.alarm else "passing",
        readings=[x for x in case.ranked if (x in flagged.result) != (x in case.flagged.result)],
        least=least,
    )
    p.point("Accuracy flatters: passing every {item} is already right {share:%} of the time.", share=1 - stakes.prior)


def _rivals(case: Case, p: Script) -> list[Rates]:
    """Two corners, both better than guessing, of which the one with more area has clearly more risk."""
    level = fraction(case.threshold)
    rise, run = level.numerator, level.denominator
    # In twentieths: each corner's height above the diagonal, and above the better of the two blind rules.
    rated = [
        (f, t, t - f, t * run - f * rise - max(0, 20 * (run - rise)))
        for f, t in product(range(1, 13), range(7, 20))
        if 6 <= t - f <= 14
    ]
    useful = [entry for entry in rated if entry[3] > 0]
    for f, t, height, gain in p.data.shuffled(useful):
        if cheaper := [(g, u) for g, u, lower, more in useful if lower < height and more >= gain + max(rise, run) / 2]:
            rivals = p.data.shuffled([(f, t), p.data.pick(cheaper)])
            return [Rates(hundredths(5 * x), hundredths(5 * y)) for x, y in rivals]
    raise Rejected("crossing curves whose areas and risks disagree")


@part("decision.roc", CRITIQUE, marks=6, needs=["prior", "losses"], weight=0.8)
def larger_area(case: Case, p: Script) -> None:
    corners = dict(zip("AB", _rivals(case, p), strict=True))
    curves = {name: [NEVER, corner, ALWAYS] for name, corner in corners.items()}
    areas = [roc.area(curve, rf"\mathrm{{AUC}}_{name}") for name, curve in curves.items()]
    risks = [roc.risk(case.stakes, corner, f"R_{name}") for name, corner in corners.items()]
    cheap, wide = "AB" if risks[0] < risks[1] else "BA"
    p.let(a=corners["A"], b=corners["B"], cheap=cheap, wide=wide)
    p.ask("""Two makes of {gadgets.1} are on sale at one price. Each has an ROC curve of two straight lines, whose
        corner (FPR, TPR) is $(@a)$ for $A$ and $(@b)$ for $B$. A catalogue recommends whichever has the larger area
        under its curve. Find each area, and the risk at each corner. Comment on the advice.""")
    p.answer(*areas, marks=2, asks=[p.say("the area for make {name}", name=name) for name in corners])
    p.answer(*risks, marks=2, asks=[p.say("the risk for make {name}", name=name) for name in corners])
    for area, risk, (fpr, tpr) in zip(areas, risks, corners.values(), strict=True):
        p.slip(area, tpr * (1 - fpr), "counted only the rectangle below and to the right of the corner")
        p.slip(risk, case.stakes.miss * (1 - tpr) + case.stakes.alarm * fpr, "left out the priors")
    series: list[Series] = [
        Line(curves["A"], bold=True, name="A"),
        Line(curves["B"], name="B"),
        Points(list(corners.values())),
        figures.iso_risk(corners[cheap], case.threshold),
    ]
    p.exhibit(figures.roc_plot(series, f"The curves cross. All of {wide} is below the line of equal risk at {cheap}."))
    p.point("The advice is wrong here: $@{wide:tex}$ has the larger area, but $@{cheap:tex}$ has the lower risk.")
    p.point(
        "Area averages over all operating points and ignores the prior and the losses; only one point will be used."
    )
    p.point(
        "The curves cross, so the choice depends on the stakes. These favour {what}.",
        what="a low FPR" if case.threshold > 1 else "a high TPR",
    )


@part("decision.likelihood-ratio", CRITIQUE, marks=(4, 5), needs=["likelihoods", "prior", "losses", "threshold"])
def doubtful_loss(case: Case, p: Script) -> None:
    stakes, edge = case.stakes, case.ranked[case.cut - 1 : case.cut + 1]
    low, high = (
        step(symbol, stakes.flag_all / (stakes.prior * case.ratios[x]), domain="positive")
        for symbol, x in zip((r"l_{\min}", r"l_{\max}"), edge, strict=True)
    )
    p.let(last=edge[0], first=edge[1], low=low, high=high)
    p.ask("""The loss for a miss is only a guess. With all else fixed, between what values of $l(1, 0)$ does the rule of
        least risk flag the same readings as now? Discuss how far the rule can be trusted.""")
    if not p.earlier("threshold"):
        p.work(case.threshold)
    p.explain(r"""The rule stands while its threshold, now {threshold}, lies between the likelihood ratios of the last
        reading flagged and the first passed:""")
    p.work(*(case.ratios[x] for x in edge))
    p.explain(r"The threshold equals $\Lambda$ when $l(1, 0) = (1 - \pi)\, l(0, 1) / (\pi \Lambda)$.")
    p.answer(low, high, marks=2, asks=["the least loss for a miss", "the greatest loss for a miss"])
    for end, x in zip((low, high), edge, strict=True):
        p.slip(end, stakes.alarm / case.ratios[x], "left out the priors")
        p.slip(end, stakes.flag_all * case.ratios[x] / stakes.prior, "multiplied by the ratio, and not divided")
    down, up = 1 - low / stakes.miss, high / stakes.miss - 1
    p.point(
        "The guess can fall by {down:%} or rise by {up:%} before any decision changes, {verdict}.",
        down=down,
        up=up,
        verdict="which is little room for a guess" if min(down, up) < Fraction(1, 4) else "so it need not be exact",
    )
    p.point("Just outside the range little is lost, as the two actions cost nearly the same for *{last}* or *{first}*.")
    p.point("One fixed sum may not capture a miss: {unpriced}.")
    p.point("The prior and the likelihoods are estimates too, and are hard to check: {unseen}.")


@part("decision.neyman-pearson", CRITIQUE, marks=(5, 6), gives=["cap"], weight=0.9)
def no_alarms_yet(case: Case, p: Script) -> None:
    cap, size = hundredths(p.data.integer(2, 8)), p.data.integer(8, 24)
    lucky = probability(r"P(\text{no alarm})", quiet(1 - cap) ** size, r"(1 - \alpha)^n")
    doubt = hundredths(p.shape.pick([1, 5, 10]))
    exact = ln(doubt) / ln(quiet(1 - cap))
    needed = count("n", ceil(exact))
    require(Fraction(1, 10) < needed - exact < Fraction(9, 10), "a sample size that is clear of a whole number")
    p.let(limit=cap, size=size, doubt=doubt, lucky=lucky)
    p.ask(r"""{Cap}, so a new {gadgets.1} must have an FPR below $\alpha = @limit$. Its maker tuned it on {size}
        {negative} {items} until it flagged none of them, and claims that it qualifies.""")
    p.subpart(
        r"""If its FPR were exactly $\alpha$, what would be the chance of no flag on {size} independent {negative}
        {items}? What is the smallest trial for which this chance is below {doubt}?""",
        marks=3,
    )
    p.answer(lucky, marks=1, asks="the chance of no false alarm")
    p.slip(lucky, 1 - lucky.expression, "found the chance of at least one false alarm")
    if size * cap < 1:
        p.slip(lucky, 1 - size * cap, "added the chances of the separate false alarms")
    p.explain(r"Taking logs of $(1 - \alpha)^n < @doubt$, and rounding up,")
    p.answer(needed, marks=2, asks=p.say("the number of {negative} {items} needed"))
    p.slip(needed, ceil(exact) - 1, "rounded down")
    p.subpart("Criticise the maker's evidence.", marks=p.marks - 3)
    p.point("The trial is too small: a device at the limit would pass it {lucky:%} of the time.")
    p.point("The threshold was tuned on the same {items}, so even that chance is understated: fresh ones are needed.")
    p.point("Nothing is known of its TPR. A device that never flags meets any cap.")
    p.point("The maker's {items} may be easier than real ones, or too alike to be independent.")
