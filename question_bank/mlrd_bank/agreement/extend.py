"""Changing the labels, the measure or the process."""

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers.agreement import Panel, corrected
from mlrd_solvers.working import Derivation, choice, dec, decide, frac, num, probability, sqrt, step, variable

from .answers import answer_kappa
from .case import PANEL_PARTS, Case
from .workings import explain_splits, merged_table, work_confusion

_TARGET = num("0.9")


def _name_close_labels(case: Case, p: Script) -> None:
    require(case.confusion.observed > 0, "some confusion between the two closest labels")
    p.let(x=case.close_labels[0], y=case.close_labels[1], results=p.source("analysis", "results"))


@part("agreement.merge-classes", EXTEND, marks=(5, 6), needs=["analysis"], gives=["regrouped"], weight=1.6)
def merge(case: Case, p: Script) -> None:
    _name_close_labels(case, p)
    before = case.result
    after = case.confusion.merged(before)
    require(abs(after.value - before.value) > num("0.02") and after.observed < 1, "a merger that moves kappa")
    p.ask("{Owner} proposes to merge *{x}* and *{y}* into one label, *{merged}*.")
    p.subpart(
        r"Keeping the same model of chance, update {results} to give the new $P(A)$, $P(E)$ and $\kappa$.", marks=3
    )
    work_confusion(case, p, case.confusion, case.scenario.close)
    p.explain("Merging turns both into agreement. Starting afresh from the merged counts gives the same results.")
    p.exhibit(merged_table(case, case.scenario.close, case.scenario.merged))
    p.answer(after.observed, marks=1, asks="the observed agreement after merging")
    p.answer(after.chance, marks=1, asks="the chance agreement after merging")
    p.slip(after.chance, frac(1, 2), "taken both labels to be equally likely")
    answer_kappa(p, after, 1, "kappa after merging")
    p.slip(after.value, corrected(after.observed, before.chance), "kept the old chance agreement")
    p.subpart(r"Account for the change in $\kappa$, and advise {owner}.", marks=p.marks - 3)
    p.let(removed=case.confusion.observed / (1 - before.observed), expected=case.confusion.chance / (1 - before.chance))
    if after.value > before.value:
        p.point(
            r"""$\kappa$ rises because merging removes {removed:%} of the observed disagreement, but only
            {expected:%} of the disagreement expected by chance.""",
            marks=2,
        )
        p.point("The two labels are hard to tell apart ({boundary}), so a clearer rule might do as well.")
    else:
        p.point(
            r"""$\kappa$ falls although $P(A)$ rises: merging removes only {removed:%} of the observed disagreement,
            but {expected:%} of the disagreement expected by chance.""",
            marks=2,
        )
        p.point("Do not merge: the {role}s tell these two apart comparatively well, and the trouble lies elsewhere.")
    p.point("The labels must still serve their purpose. After merging, {loss}.")
    p.point(r"A scheme chosen by looking at these {items} should have its $\kappa$ measured on new ones.")


@part(
    "agreement.merge-classes",
    EXTEND,
    marks=6,
    needs=["analysis"],
    gives=["regrouped"],
    difficulties=["standard", "hard"],
)
def merge_rule(case: Case, p: Script) -> None:
    _name_close_labels(case, p)
    confusion = case.confusion
    ratio, shortfall = step("d/e", confusion.observed / confusion.chance), step(r"1 - \kappa", 1 - case.result.value)
    rises = choice(r"\text{merging raises kappa}", decide(ratio, ">", shortfall))
    p.ask(
        """{Owner} may merge *{x}* and *{y}* into one label. Let $d$ be the observed rate at which one of a pair of
        {role}s says *{x}* and the other *{y}*{averaged}. Let $e$ be the rate that the model of chance predicts for
        this.""",
        averaged=p.say(", averaged as for $P(A)$") if isinstance(case.data, Panel) else "",
    )
    p.subpart(r"Show that merging raises $\kappa$ exactly when $d/e > 1 - \kappa$.", marks=3)
    p.point(r"Write $D = 1 - P(A)$ and $C = 1 - P(E)$ for the rates of disagreement, so that $1 - \kappa = D/C$.")
    p.point(r"Merging adds $d$ to $P(A)$ and $e$ to $P(E)$, so $1 - \kappa' = (D - d)/(C - e)$.")
    p.point(
        r"""Both denominators are positive, so $\kappa' > \kappa$ exactly when $C(D - d) < D(C - e)$. That is
        $Cd > De$, or $d/e > D/C$.""",
        marks=2,
    )
    p.subpart(r"Find $d$ and $e$ for the data behind {results}. Would merging raise $\kappa$?", marks=3)
    explain_splits(case, p)
    p.answer(confusion.observed, marks=1, asks="the observed rate of that confusion, {symbol}")
    p.answer(confusion.chance, marks=1, asks="its rate by chance, {symbol}")
    if case.is_pooled:
        p.slip(confusion.chance, confusion.chance / 2, "counted the two labels in one order only")
    p.work(ratio, shortfall)
    p.answer(rises, marks=1, asks="whether merging would raise kappa")


@part("agreement.weighted", EXTEND, marks=(5, 6), needs=["analysis"], gives=["regrouped"])
def half_credit(case: Case, p: Script) -> None:
    _name_close_labels(case, p)
    weighted = case.confusion.half_credited(case.result)
    p.ask("""{Owner} thinks that confusing *{x}* with *{y}* is less serious than the other disagreements, and decides
        that such a pair of labels should count as half an agreement.""")
    p.subpart(
        r"""Adapt $\kappa$ to this, keeping the same model of chance. Update {results} to give the new
        observed agreement, chance agreement and coefficient.""",
        marks=p.marks - 2,
    )
    work_confusion(case, p, case.confusion, case.scenario.close)
    p.explain("The half credit must go to chance agreement as well as to observed agreement.")
    p.answer(weighted.observed, marks=1, asks="the observed agreement with half credit")
    p.answer(weighted.chance, marks=p.marks - 4, asks="the chance agreement with half credit")
    answer_kappa(p, weighted, 1, "kappa with half credit")
    unweighted = "given no half credit to chance agreement"
    p.slip(weighted.chance, case.result.chance, unweighted)
    p.slip(weighted.value, corrected(weighted.observed, case.result.chance), unweighted)
    p.subpart("Compare this with simply merging the two labels.", marks=2)
    p.point("Merging is the same calculation with full credit, so it treats that confusion as harmless.")
    p.point("Half credit keeps the distinction in the data. After merging, {loss}.")
    p.point(
        r"The weight is a matter of judgement. It must be fixed beforehand, or it can be tuned to flatter $\kappa$."
    )


@part("agreement.cohen", EXTEND, marks=(4, 5), needs=["cohen_kappa"], excludes=[*PANEL_PARTS, "pooled"], weight=1.6)
def ceiling(case: Case, p: Script) -> None:
    best = case.pair.ceiling
    require(case.result.observed < best.observed < 1, "a ceiling between kappa and 1")
    p.ask("{names} are to be retrained. Suppose that each goes on using every label exactly as often as before.")
    p.subpart(
        r"""Find the greatest $P(A)$, and so the greatest Cohen's $\kappa$, that they could reach on their {size}
        {items}.""",
        marks=p.marks - 2,
    )
    p.explain("""They can agree on a label no more often than the smaller of their totals for it, $r_c$ and $s_c$, and
        can reach that for every label at once. $P(E)$ depends only on the totals, so it does not change.""")
    p.answer(best.observed, marks=p.marks - 3, asks="the greatest observed agreement")
    answer_kappa(p, best, 1, "the greatest kappa")
    p.subpart("What does this suggest that the retraining should include?", marks=2)
    forced, splits = (int((1 - result.observed) * case.size) for result in (best, case.result))
    p.point(
        """{Forced} of their {splits:words} disagreements {are} forced by their different totals, so they must
        agree on where each label begins, and not merely take more care.""",
        marks=2,
        forced=p.say("{n:words}", n=forced),
        are="is" if forced == 1 else "are",
        splits=splits,
    )
    p.point("Shared borderline examples and explicit rules would do that. For instance, {rule}.")
    p.point("A quota for each label would match their totals without making them agree on any given {item}.")


@part("agreement.design", EXTEND, marks=(4, 5, 6), needs=["kappa"])
def guidelines(case: Case, p: Script) -> None:
    needed = case.result.observed_for(_TARGET)
    p.ask(r"{Owner} wants to reach $\kappa = @target$ before the labels are used for training.", target=_TARGET)
    for_figure = 1 if p.marks == 4 else 2
    p.subpart(
        "Taking $P(E)$ to stay as it is in {figures}, what observed agreement is needed?",
        marks=for_figure,
        figures=p.source("kappa", "figures"),
    )
    p.answer(needed, marks=for_figure, asks="the observed agreement needed")
    p.slip(needed, _TARGET * (1 - case.result.chance), "not added the chance agreement back")
    p.subpart(
        "Describe how to raise the agreement honestly, and then to produce a gold standard.", marks=p.marks - for_figure
    )
    p.point("Study the disagreements, and write guidelines with rules for hard cases. For instance, {rule}.", marks=2)
    p.point("Train the {role}s on shared examples, including borderline ones, and revise the guidelines in rounds.")
    p.point(r"Measure $\kappa$ on fresh {items}, labelled independently: agreement after conferring proves nothing.")
    p.point("Settle the remaining disagreements by a majority or an expert adjudicator, and keep the original labels.")
    p.point("Do not just discard the disputed {items}: the classifier will meet such cases, and its test should too.")


@part("agreement.design", EXTEND, marks=(4, 6))
def majority(case: Case, p: Script) -> None:
    right, size = dec(frac(p.data.integer(70, 94), 100)), 500 * p.data.integer(2, 16)
    correct = probability(r"P(\text{majority right})", right**3 + 3 * right**2 * (1 - right), "q^3 + 3q^2(1 - q)")
    p.let(right=right, n=size)
    p.ask("""{Owner} needs a gold standard that says whether each of {n} {items} is {rare}. Assume that every {role}
        answers correctly with probability $q = @right$, independently.""")
    saving = """ The same verdicts can be reached without always asking all three. Find the expected number of answers
        needed for all the {items}, if none is asked for needlessly."""
    p.subpart(
        "How likely is the majority of three {role}s to be right about {item:a}?" + saving * (p.marks == 6),
        marks=p.marks - 2,
    )
    p.answer(correct, marks=2, asks="the probability that the majority is right")
    p.slip(correct, 3 * right**2 * (1 - right), "left out the case where all three are right")
    p.slip(correct, right**3 + right**2 * (1 - right), "forgotten that any of the three may be the one who is wrong")
    if p.marks == 6:
        cost = step(
            r"\text{expected answers}", size * (2 + 2 * right * (1 - right)), "N(2 + 2q(1 - q))", domain="positive"
        )
        p.explain(
            "Ask two, and call on the third only if they disagree: otherwise the third cannot change the verdict."
        )
        p.answer(cost, marks=2, asks="the expected number of answers")
        p.slip(cost, size * (2 + right * (1 - right)), "counted only one of the two ways to disagree")
    p.subpart("Why might the gold standard be worse than this suggests, and what would you do about it?", marks=2)
    p.point("Errors are not independent: an unclear {item}, or a gap in the guidelines, misleads everyone at once.")
    p.point("If the true answer is seldom *yes*, even a small rate of error makes many of the *yes* verdicts false.")
    p.point("Have an expert adjudicate the split votes and check a sample of the unanimous ones, since {miss}.")


@part("agreement.interpret", EXTEND, marks=(4, 6), difficulties=["standard", "hard"], weight=0.8)
def implied_accuracy(case: Case, p: Script) -> None:
    kappa = dec(frac(p.data.integer(35, 85), 100))
    accuracy = probability("q", (1 + 2 * sqrt(kappa)) / 3, r"\frac{1 + 2\sqrt{\kappa}}{3}")
    p.ask("""Suppose that in a large collection the three true labels are equally common. Each {role} independently
        gives the true label with probability $q > 1/3$, and otherwise picks one of the other two at random.""")
    p.subpart(r"Show that two such {role}s can expect $\kappa = (3q - 1)^2/4$.", marks=3)
    q = variable("q")
    lines = [
        (corrected(q**2 + (1 - q) ** 2 / 2, frac(1, 3)), ""),
        ((9 * q**2 - 6 * q + 1) / 4, "multiplying above and below by 6"),
        ((3 * q - 1) ** 2 / 4, ""),
    ]
    p.derive(Derivation(r"\kappa", lines))
    p.point("They agree if both are right, or both wrong in the same way: $P(A) = q^2 + (1 - q)^2/2$.", marks=2)
    p.point("By symmetry each uses every label a third of the time, so $P(E) = 1/3$ under either model of chance.")
    p.point("Substituting and simplifying, as above.")
    tested = """ What would a perfect classifier score against one such {role}'s labels, and what should {owner}
        make of a higher score?"""
    p.subpart(r"What accuracy $q$ does $\kappa = @k$ imply?" + tested * (p.marks == 6), marks=p.marks - 3, k=kappa)
    p.answer(accuracy, marks=1, asks="the accuracy implied, {symbol}")
    p.slip(accuracy, (1 + 2 * kappa) / 3, "not taken the square root, which gives the observed agreement")
    if p.marks == 6:
        p.point(
            "A perfect classifier would score only about {q:%}, as the rest of the test labels are wrong.", q=accuracy
        )
        p.point(
            """A higher score is luck on a small test set, or a sign that the {role}'s mistakes are not random, and
            that the classifier has learnt them.""",
            marks=2,
        )
        p.point("Real errors are often shared ({shared_error}), and then the true accuracy is below this estimate.")
