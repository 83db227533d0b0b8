"""`solve bayes-decision` and `solve roc`."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from mlrd_author.authoring import Prose, Script, maths, table
from mlrd_author.figures.plot import Series
from mlrd_author.solving.columns import key, spelt_as
from mlrd_author.solving.method import Input, Name, Number, Results, at_most, check, check_distinct, check_shape, method
from mlrd_author.solving.tables import CLASSES, Sheet, across
from mlrd_solvers.decision import algebra, bayes, roc
from mlrd_solvers.decision.roc import Cut
from mlrd_solvers.working import Node, argmax, argmin, choice, dec, num, probability, quiet, tex, tied, total

from . import figures

MOST_CLASSES, MOST_ITEMS = 50, 50_000
_TABLE_ROWS, _PLOTTED, _LONGEST_SCORE = 24, 400, 24
_POSITIVE_NAMES = ("1", "true", "yes", "positive", "pos", "+")


class Decision(Input):
    classes: list[Name]
    prior: list[Number]
    likelihood: list[Number]
    loss_rows_true_columns_decided: list[list[Number]] | None = None
    actions: list[Name] | None = None


class Scores(Input):
    labels: list[Name]
    scores: list[Number]
    positive: Name | None = None
    max_fpr: Number | None = None
    prior: Number | None = None
    false_alarm_loss: Number | None = None
    miss_loss: Number | None = None


def _decision_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each class: its name, prior and likelihood, then the loss of each action."""
    sheet.split("prior", "likelihood")
    found = [sheet.take(*CLASSES, "name"), sheet.take("prior", "priors"), sheet.take("likelihood", "likelihoods")]
    sheet.take_index()
    check(len(sheet.columns) >= found.count(None), "the table", "needs columns for the class, prior and likelihood")
    named, prior, likelihood = (column or sheet.columns.pop(0) for column in found)
    check(found[0] or named.place < prior.place or not named.is_numeric, "the table", "needs a column headed 'class'")
    classes = named.labels("the classes")
    fields = {"classes": classes, "prior": prior.numbers("priors"), "likelihood": likelihood.numbers("likelihoods")}
    actions = [spelt_as(column.heading, classes) or column.heading for column in sheet.columns]
    losses = [column.numbers("the losses of each action") for column in sheet.columns]
    if sorted(actions) == sorted(classes):
        losses, actions = [losses[actions.index(name)] for name in classes], classes
    return fields | {
        "loss_rows_true_columns_decided": across(losses) or None,
        "actions": actions if any(actions) else None,
    }


def _losses(data: Decision) -> list[list[Node]]:
    """The checked table of losses; without one, every error costs 1."""
    size, typed = len(data.classes), data.loss_rows_true_columns_decided
    at_most(size, MOST_CLASSES, "classes", "classes")
    check_distinct(data.classes, "classes")
    for field, values in (("prior", data.prior), ("likelihood", data.likelihood)):
        check(len(values) == size, field, f"has {len(values)} entries, and needs one for each of the {size} classes")
        check(min(values) >= 0, field, "must not be negative")
    check(sum(data.prior) == 1, "prior", f"adds up to {sum(data.prior)}, and must add up to 1")
    if typed is None:
        check(data.actions is None, "actions", "need a table of losses")
        return [[num(int(i != j)) for j in range(size)] for i in range(size)]
    if data.actions is not None:
        at_most(len(data.actions), MOST_CLASSES, "actions", "actions")
        check_distinct(data.actions, "actions")
    check_shape(typed, "loss_rows_true_columns_decided", size, len(data.actions or data.classes))
    return [[loss.node for loss in row] for row in typed]


def _ratio_test(data: Decision, losses: list[list[Node]], p: Script) -> Results:
    """The same decision as a test on the likelihood ratio, where that is defined."""
    alarm, miss = quiet(losses[0][1] - losses[0][0]), quiet(losses[1][0] - losses[1][1])
    if not (alarm > 0 and miss > 0 and data.prior[1] and data.likelihood[0]):
        p.remark("No ratio test is given: it would divide by 0, or an error costs no more than a correct decision.")
        return {}
    ratio = bayes.likelihood_ratio("x", data.likelihood[1].node, data.likelihood[0].node)
    level = bayes.threshold(bayes.Stakes(data.prior[1].node, alarm, miss))
    p.explain(
        r"""As a likelihood-ratio test, call {classes.0} class 0 and {classes.1} class 1, whose prior is $\pi$. Measure
        each error's loss from that of the correct decision. Choosing class 1 (*flag*) over class 0 (*pass*) saves""",
        classes=data.classes,
    )
    p.derive(algebra.SAVING_BY_RATIO)
    p.explain(r"So class 1 is chosen when $\Lambda = P(x \mid 1) / P(x \mid 0)$ exceeds $\tau$.")
    p.work(ratio, level, box=True)
    return {"likelihood_ratio": ratio, "threshold": level}


@method(
    "bayes-decision",
    example="""
classes = ["sound", "cracked"]
prior = [0.8, 0.2]
likelihood = [0.15, 0.3]  # The probability, or density, of what was observed under each class.
# A row for each true class and a column for each decision. Left out, every error costs 1.
loss_rows_true_columns_decided = [[0, 2], [9, 0]]
# actions = ["keep", "scrap", "retest"]  # Names the columns, if they are not the classes.
""",
    from_table=_decision_table,
)
def solve_decision(data: Decision, p: Script) -> Results:
    losses, actions = _losses(data), data.actions or data.classes
    priors, likelihoods = ([value.node for value in row] for row in (data.prior, data.likelihood))
    evidence, beliefs = bayes.posteriors(list(map(tex, data.classes)), priors, likelihoods)
    risks = bayes.conditional_risks(actions, beliefs, losses)
    decision = choice(r"\text{decision}", argmin(risks))
    p.explain("By Bayes' theorem, with $x$ for what was observed,")
    p.work(evidence)
    p.work(*beliefs, box=True)
    p.explain(
        r"In a loss $l(i, j)$, $i$ is the truth. Deciding $j$ has risk $r(j \mid x) = \sum_i l(i, j) P(i \mid x)$."
    )
    p.work(*risks.values(), decision, box=True)
    likeliest = tied(argmax(dict(zip(data.classes, beliefs, strict=True))))
    if len(tied(decision)) > 1:
        p.remark("The least risk is tied between {names}. The first is reported.", names=tied(decision))
    elif actions == data.classes and decision.result not in likeliest:
        p.remark("The losses overturn the most probable class, {names:or}.", names=likeliest)
    results = {"posterior": beliefs, "risk": list(risks.values()), "decision": decision.result}
    is_binary = len(data.classes) == 2 and len(actions) == 2
    return {**results, **(_ratio_test(data, losses, p) if is_binary else {})}


def _scores_table(sheet: Sheet) -> dict[str, Any]:
    headings = (*CLASSES, "gold", "true", "truth", "actual", "ytrue", "y")
    sheet.split("score", *CLASSES)
    labels, scores = sheet.take_each(label=headings, score=("score", "scores", "probability", "prob", "yscore"))
    if (
        len(set(scores.cells)) == 2 < len(set(labels.cells))
        and labels.is_numeric
        and key(labels.heading) not in headings
    ):
        labels, scores = scores, labels
    return {"labels": labels.labels("the label"), "scores": scores.numbers("the score")}


def _positive_class(data: Scores) -> str:
    at_most(len(data.labels), MOST_ITEMS, "labels", "items")
    check(
        len(data.scores) == len(data.labels), "scores", f"has {len(data.scores)} entries for {len(data.labels)} labels"
    )
    classes = list(dict.fromkeys(data.labels))
    check(len(classes) > 1, "labels", "needs items of both classes")
    if data.positive is not None:
        check(data.positive in classes, "positive", f"{data.positive!r} is not among the labels")
        return data.positive
    usual = [name for name in classes if name.lower() in _POSITIVE_NAMES]
    check(len(classes) == 2 and len(usual) == 1, "positive", "is needed, to say which label is the positive class")
    return usual[0]


def _threshold(cut: Cut) -> Node | Prose | str:
    """A score with all its digits, since a rounded threshold would flag other items."""
    if cut.score is None:
        return "none"
    digits = f"{Decimal(cut.score.numerator) / cut.score.denominator:f}"
    return maths(digits) if len(digits) <= _LONGEST_SCORE else num(Fraction(cut.score))


def _reduced(cut: Cut, last: Cut) -> roc.Rates:
    return roc.Rates(*map(quiet, roc.rates_at(cut, last)))


def _point(cut: Cut, last: Cut) -> dict[str, Any]:
    return {"threshold": cut.score, **roc.rates_at(cut, last)._asdict()}


def _under_cap(cuts: Sequence[Cut], cap: Number, p: Script, marks: list[Series]) -> Results:
    check(0 <= cap <= 1, "max_fpr", "must lie between 0 and 1")
    last, allowed = cuts[-1], cap * cuts[-1].false
    best = max((cut for cut in cuts if cut.false <= allowed), key=lambda cut: cut.true)
    point = roc.rates_at(best, last)
    p.explain(
        """**Under the cap** of {cap}, the best single threshold is {at}, with FPR {point.fpr:full} and TPR
        {point.tpr:full}.""",
        cap=cap.node,
        at=_threshold(best),
        point=point,
    )
    power = point.tpr
    for low, high in pairwise(roc.hull(cuts)):
        if low.false < allowed < high.false and high.true > low.true:
            share, power = roc.up_to_cap(_reduced(low, last), _reduced(high, last), cap.node)
            p.explain(
                "Using the threshold {high} with probability $q$, and otherwise {low}, meets the cap exactly:",
                high=_threshold(high),
                low=_threshold(low),
            )
            p.work(share, power, box=True)
    marks += [figures.cap_line(cap.node), figures.chosen((cap, power), "best under the cap")]
    return {"under_cap": {**_point(best, last), "randomised_tpr": power}}


def _least_risk(cuts: Sequence[Cut], data: Scores, p: Script, marks: list[Series]) -> Results:
    last, losses = cuts[-1], []
    for field, loss in (("false_alarm_loss", data.false_alarm_loss), ("miss_loss", data.miss_loss)):
        check(loss is None or loss > 0, field, "must be positive")
        losses.append(num(1) if loss is None else loss.node)
    check(data.prior is None or 0 < data.prior < 1, "prior", "must lie strictly between 0 and 1")
    stakes = bayes.Stakes(
        num(Fraction(last.true, len(data.labels))) if data.prior is None else data.prior.node, *losses
    )
    slope, corners = bayes.threshold(stakes), roc.hull(cuts)
    risks = {str(place): roc.risk(stakes, roc.rates_at(cut, last)) for place, cut in enumerate(corners)}
    winners = tied(argmin(risks))
    best, risk = corners[int(winners[0])], risks[winners[0]]
    p.explain(
        r"""**Least risk.** The positive class has prior $\pi = @{stakes.prior}$, a false alarm loses
        $l(0, 1) = @{stakes.alarm}$ and a miss $l(1, 0) = @{stakes.miss}$.""",
        stakes=stakes,
    )
    p.derive(algebra.RISK_IN_RATES)
    p.explain(
        r"Lines of equal risk have slope $\tau$. The highest touches the curve at threshold {at}.", at=_threshold(best)
    )
    p.work(slope, risk, box=True)
    if len(winners) > 1:
        p.remark("The least risk is tied between thresholds. The one that flags fewest is reported.")
    marks.append(figures.iso_risk(roc.rates_at(best, last), slope))
    return {"least_risk": {**_point(best, last), "risk": risk}}


@method(
    "roc",
    example="""
labels = [1, 0, 1, 1, 0, 0, 1, 0]
scores = [0.9, 0.8, 0.7, 0.6, 0.6, 0.4, 0.3, 0.1]  # An item is flagged when its score is at least the threshold.
# positive = "spam"  # Needed unless one of two labels is 1, true, yes or positive.
max_fpr = 0.3  # Optional: also find the best TPR under this cap.
# Give any of these to find the threshold of least risk. The prior defaults to the data's, and a loss to 1.
# prior = 0.2
# false_alarm_loss = 1
miss_loss = 2
""",
    from_table=_scores_table,
)
def solve_roc(data: Scores, p: Script) -> Results:
    positive = _positive_class(data)
    cuts = roc.sweep([label == positive for label in data.labels], data.scores)
    last, won = cuts[-1], roc.pairs_won(cuts)
    p.explain(
        """The positive class is {positive}, with {last.true} of the {n} items. An item is flagged when its score is at
        least the threshold; the threshold "none" flags nothing.""",
        positive=positive,
        last=last,
        n=len(data.labels),
    )
    shown = _spread(cuts, _TABLE_ROWS)
    if len(shown) < len(cuts):
        p.explain(
            "The table has {some} of the {all} points, which are all in the JSON.", some=len(shown), all=len(cuts)
        )
    rate = "{rate:3dp}" if len(data.labels) > _TABLE_ROWS else "{rate}"
    rows = [
        [_threshold(cut), cut.false, cut.true, *(p.say(rate, rate=value) for value in _reduced(cut, last))]
        for cut in shown
    ]
    p.exhibit(table(["Threshold", "False positives", "True positives", "FPR", "TPR"], rows, stub=False))
    p.explain("The area is the share of positive–negative pairs in which the positive item scores higher.")
    pairs = total(map(dec, won)) if len(won) <= _TABLE_ROWS else dec(sum(won, Fraction(0)))
    area = probability(r"\mathrm{AUC}", pairs / (num(last.true) * last.false))
    p.work(area, box=True)
    if any(a.false < b.false and a.true < b.true for a, b in pairwise(cuts)):
        p.remark(
            "Some scores are tied across the classes. The curve runs diagonally there, and such a pair counts half."
        )
    if area < Fraction(1, 2):
        p.remark("The area is below one half, so the scores rank better when reversed.")
    results: dict[str, Any] = {
        "thresholds": [cut.score for cut in cuts],
        "fpr": [Fraction(cut.false, last.false) for cut in cuts],
        "tpr": [Fraction(cut.true, last.true) for cut in cuts],
        "auc": area,
    }
    marks: list[Series] = []
    if data.max_fpr is not None:
        results |= _under_cap(cuts, data.max_fpr, p, marks)
    if (data.prior, data.false_alarm_loss, data.miss_loss) != (None, None, None):
        results |= _least_risk(cuts, data, p, marks)
    p.exhibit(figures.curve_plot([roc.rates_at(cut, last) for cut in _spread(cuts, _PLOTTED)], *marks, size=70))
    return results


def _spread(cuts: Sequence[Cut], most: int) -> list[Cut]:
    """At most so many cuts, evenly spaced, with the first and the last."""
    size = min(most, len(cuts))
    return [cuts[place * (len(cuts) - 1) // (size - 1)] for place in range(size)]
