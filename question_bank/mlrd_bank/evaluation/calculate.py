"""Parts that run a method by hand: scores, the sign test, fold statistics and the permutation test."""

from mlrd_author.authoring import CALCULATE, Script, part, table
from mlrd_solvers.evaluation.metrics import spread
from mlrd_solvers.evaluation.permutation import Alternative, permutation_test
from mlrd_solvers.evaluation.sign import lower_tail, sign_test
from mlrd_solvers.working import Node, argmax, argmin, choice, choose, dec, minimum, num

from .case import SYSTEMS, Case, fold_tails
from .givens import tie_rule
from .setup import count_signs, null_points
from .threads import FOLDS, SCORES, SIGNS
from .workings import list_extremes, tails_plot, verdict

_SIGNIFICANT = "whether the result is significant"


def each_system(what: str, systems: tuple[str, str] = SYSTEMS) -> list[str]:
    return [f"System {system}'s {what}" for system in systems]


def answer_accuracies(case: Case, p: Script, marks: int) -> None:
    p.answer(*(system.accuracy for system in case.systems), marks=marks, asks=each_system("accuracy"))
    for system in case.systems:
        p.slip(system.accuracy, system.tp / case.size, "left out the true negatives")


def _answer_scores(case: Case, p: Script, marks: int) -> None:
    """Precision, recall and F1 for 4 to 7 marks. An odd mark goes to the choice of system."""
    a, b = case.systems
    each = 2 if marks >= 6 else 1
    p.answer(a.precision, b.precision, marks=each, asks=each_system("precision"))
    p.answer(a.recall, b.recall, marks=each, asks=each_system("recall"))
    p.answer(a.f1, b.f1, marks=2, asks=each_system("$F_1$"))
    for system in case.systems:
        p.slip(system.precision, system.recall, "exchanged precision and recall")
        p.slip(system.recall, system.precision, "exchanged precision and recall")
        p.slip(system.f1, (system.precision + system.recall) / 2, "taken the arithmetic mean, not the harmonic mean")
        p.slip(system.f1, system.precision * system.recall / (system.precision + system.recall), "left out the 2")
    if marks % 2:
        better = choice(r"\text{better system}", argmax({"A": a.f1, "B": b.f1}))
        p.answer(better, marks=1, asks="the better system by $F_1$")


def _ask_scores(p: Script, measures: str, marks: int) -> None:
    p.let(matrices=p.source("matrices", "matrices"))
    which = " Which system is better by $F_1$?" * (marks % 2)
    p.ask("Using {matrices}, calculate each system's " + measures + " for the class *{positive}*." + which)


@part("evaluation.metrics", CALCULATE, marks=(4, 5, 6, 7), needs=["matrices"], gives=SCORES, excludes=FOLDS)
def scores(case: Case, p: Script) -> None:
    _ask_scores(p, "precision, recall and $F_1$", p.marks)
    _answer_scores(case, p, p.marks)


@part(
    "evaluation.metrics",
    CALCULATE,
    marks=(6, 7, 8),
    needs=["matrices"],
    gives=[*SCORES, "accuracies"],
    excludes=FOLDS,
    weight=0.6,
)
def scores_and_accuracy(case: Case, p: Script) -> None:
    _ask_scores(p, "accuracy, and its precision, recall and $F_1$", p.marks)
    answer_accuracies(case, p, 2)
    _answer_scores(case, p, p.marks - 2)


def _sign_slips(case: Case, p: Script) -> None:
    test, (plus, minus, ties) = case.test, case.signs
    dropped = sign_test(plus, minus, ties, "drop")
    lumped, failed = minimum([plus, minus]) + ties, case.predicted != case.leader
    slips: list[tuple[str, bool, Node, Node]] = [("dropped the ties", True, dropped.n, dropped.k)]
    if int(ties) % 2:
        fixed = sign_test(plus, minus, ties, "fixed-n")
        slips.append(("kept $n$ fixed, and rounded up for the winner only", True, fixed.n, fixed.k))
    slips.append(("added all of the ties to $k$", False, test.n, lumped))
    for why, convention, n, k in slips:
        tail = 1 - lower_tail(n, k - 1) if failed else lower_tail(n, k)
        for answer, wrong in ((test.n, n), (test.k, k), (case.p, minimum([1, case.tails * tail]))):
            p.slip(answer, wrong, why, convention=convention)
    if failed:
        p.slip(case.p, lower_tail(test.n, test.k), "taken the tail that favours {leader}, against the prediction")
    p.slip(case.p, (3 - case.tails) * lower_tail(test.n, test.k), "used the wrong number of tails")
    p.slip(case.p, case.tails * choose(test.n, test.k) / 2**test.n, "used $P(X = k)$ alone, not the whole tail")


def _run_sign_test(case: Case, p: Script, marks: int) -> None:
    """The scheme for 4 to 6 marks."""
    test, significant = case.test, verdict(case.p, case.level)
    asks = ["the number of trials, $n$", "the smaller count, $k$"]
    p.answer(test.n, test.k, marks=1 if marks == 4 else 2, asks=asks)
    p.explain(r"Under the null hypothesis a system's count is $X \sim \mathrm{Bin}(n, \frac{1}{2})$.")
    failed = case.predicted != case.leader
    if failed:
        p.explain(r"""The result goes against the prediction: the smaller count is {predicted}'s. The $p$-value is the
            chance that {predicted} does at least this well, $P(X \ge k)$.""")
    p.answer(case.p, marks=3 if marks == 6 else 2, asks="the $p$-value")
    p.exhibit(tails_plot(p, test, case.tails, upwards=failed))
    p.answer(significant, marks=1, asks=_SIGNIFICANT)
    if case.p <= case.level:
        p.explain("The null hypothesis is rejected: the evidence is that {leader} is better.")
    elif failed:
        p.explain("The null hypothesis is not rejected. The direction may not be changed once the data has been seen.")
    else:
        p.explain("The null hypothesis is not rejected. That does not show the systems to be equally good.")
    _sign_slips(case, p)


def _sign_prompt(case: Case) -> str:
    aim = "Before seeing any results, {owner} predicted that {predicted} would be better. " * (case.tails == 1)
    return f"""{aim}Carry out a {{tailed}} sign test on {{counts}}, giving {tie_rule(case)}. State the number of
        trials $n$, the smaller count $k$ after sharing, and the $p$-value. Is the result significant at the
        {{level:%}} level?"""


@part("evaluation.sign-test", CALCULATE, marks=(4, 5), needs=["signs"], gives=SIGNS, excludes=FOLDS)
def sign_test_on_counts(case: Case, p: Script) -> None:
    p.ask(_sign_prompt(case), counts=p.source("signs", "counts"))
    _run_sign_test(case, p, p.marks)


@part(
    "evaluation.sign-test",
    CALCULATE,
    marks=(7, 8),
    needs=["group_errors"],
    gives=["signs", *SIGNS],
    excludes=FOLDS,
    weight=1.5,
)
def sign_test_in_full(case: Case, p: Script) -> None:
    p.ask("""A sign test is to have one trial for each {group}. State its null hypothesis, and count A's wins, B's wins
        and the ties.""")
    p.ask(_sign_prompt(case), counts="these counts")
    count_signs(case, p, 1)
    _run_sign_test(case, p, p.marks - 2)
    null_points(p)


@part("evaluation.cross-validation", CALCULATE, marks=(4, 5, 6), needs=["fold_scores"], weight=2)
def fold_spread(case: Case, p: Script) -> None:
    a, b = (spread([dec(score) for score in row], tag) for row, tag in zip(case.fold_scores, SYSTEMS, strict=True))
    further = {5: " Which is the more consistent?", 6: " What does this show that a single split would not?"}
    p.ask(
        """Calculate the mean and variance of each system's accuracy over the $K = @fold_count$ folds, working in per
        cent and dividing by $K$."""
        + further.get(p.marks, "")
    )
    p.answer(a.mean, b.mean, marks=2, asks=each_system("mean accuracy, in per cent"))
    p.answer(a.variance, b.variance, marks=2, asks=each_system("variance"))
    for each in (a, b):
        p.slip(each.variance, each.squares / (case.fold_count - 1), "divided by $K - 1$", convention=True)
        p.slip(each.variance, each.squares, "not divided the sum of squares by $K$")
    if p.marks == 5:
        steadier = choice(r"\text{more consistent}", argmin({"A": a.variance, "B": b.variance}))
        p.answer(steadier, marks=1, asks="the more consistent system")
    if p.marks == 6:
        p.point(
            "The variance shows how far a score depends on the split: A alone ranges from {low}% to {high}%.",
            low=min(case.fold_scores[0]),
            high=max(case.fold_scores[0]),
        )
        p.point("Every {item} is tested once, so the mean is a steadier estimate than any one fold's score.")
        p.point("One split could have ranked the systems wrongly: {trailer} is ahead on at least one fold.")


@part("evaluation.permutation-test", CALCULATE, marks=(4, 5, 6, 7), needs=["fold_scores"], weight=3)
def permutation(case: Case, p: Script) -> None:
    tails, level = fold_tails(case.fold_count), num("0.05")
    order = (case.leader, case.trailer) if tails == 1 else SYSTEMS
    first, second = (case.fold_scores[SYSTEMS.index(system)] for system in order)
    differences = [num(a - b) for a, b in zip(first, second, strict=True)]
    test = permutation_test(differences)
    side: Alternative = "greater" if tails == 1 else "two-sided"
    extreme, p_value = test.extreme[side], test.p[side]
    p.let(order=order, reach="at least as large" if tails == 1 else "at least as far from zero")
    aim = "Before seeing any results, {owner} predicted that {leader} would be better. " * (tails == 1)
    p.ask(
        aim + "A paired permutation test considers all $2^{@fold_count}$ ways to swap, or not, each fold's two scores."
    )
    calculation = r"""Find the observed mean difference $\bar{d}$ ({order.0} minus {order.1}, in percentage points), and
        the number $s$ of these arrangements, the observed one included, whose mean difference is {reach} as
        $\bar{d}$. Hence find the {sides:words}-tailed $p$-value. Is the result significant at the 5% level?"""
    if p.marks >= 6:
        p.subpart(calculation, marks=p.marks - 2, sides=tails)
    else:
        p.ask(calculation, sides=tails)
    p.exhibit(table(["Fold", *range(1, case.fold_count + 1)], [["difference", *differences]]))
    p.answer(test.mean_difference, marks=1, asks="the mean difference")
    listed = list_extremes(p, test, "Folds", both_tails=tails == 2)
    p.answer(extreme, marks=1 + p.marks % 2, asks="the number $s$ of arrangements at least as extreme")
    p.answer(p_value, marks=1, asks="the $p$-value")
    p.answer(verdict(p_value, level), marks=1, asks=_SIGNIFICANT)
    for wrong, why in (
        ((3 - tails) * listed, "used the wrong number of tails"),
        (tails * (listed - 1), "left out the observed arrangement"),
    ):
        p.slip(extreme, wrong, why)
        p.slip(p_value, num(wrong) / test.arrangements, why)
    p.effort(case.fold_count + 2 * listed)
    if p.marks >= 6:
        p.subpart("Give one advantage of this test over a sign test, and one reason to doubt its result here.", marks=2)
        p.explain("One mark is for an advantage, and one for a doubt.")
        p.point(
            "Advantage: it uses the sizes of the differences, here from {low} to {high}, so usually has more power.",
            low=min(map(abs, test.differences)),
            high=max(map(abs, test.differences)),
        )
        p.point("Doubt: the folds' training sets overlap, so the differences are not independent, as the test assumes.")
        p.point(
            "Doubt: with only {arrangements} arrangements, a small change on one fold can move $p$ a long way.",
            arrangements=test.arrangements,
        )
