"""Opening parts: the design of the experiment, definitions, and first counts."""

from mlrd_author.authoring import SETUP, Script, part, require, table
from mlrd_author.figures.folds import Rounds
from mlrd_solvers.evaluation.metrics import FN, FP, TN, TP, tabulate
from mlrd_solvers.working import Step, argmax, choice, count, num

from .case import Case
from .givens import cells
from .threads import FOLDS, SCORES, SIGNS


@part("evaluation.splits", SETUP, marks=(3, 4), excludes=["fold_plan", "leak"], weight=0.4)
def split_roles(case: Case, p: Script) -> None:
    test, development = p.data.pick([5, 10, 20]), p.data.pick([5, 10, 15, 20])
    training = count(r"\text{training set}", num(case.size) * (100 - num(test) - development) / test)
    require(training.result.q == 1, "sets of whole sizes")
    p.ask(
        """The test set is {test}% of the labelled {items}, and a development set is a further {development}%. How many
        {items} are left for training? {why}""",
        why="Explain what each of the three sets is for."
        if p.marks == 4
        else "Explain why a development set is needed as well as a test set.",
        test=test,
        development=development,
    )
    p.answer(training, marks=1, asks="the number of training {items}")
    p.slip(training, num(case.size) * (100 - test) / test, "left the development set in the training data")
    if p.marks == 4:
        p.explain("Full marks need the purpose of all three sets.")
        p.point("Training: each system's parameters are estimated from these {items}.")
    p.point("Development: settings such as {setting} are chosen, and errors studied, on {items} not used in training.")
    p.point("Test: used once, after every choice has been made, to estimate performance on unseen {items}.")
    p.point("A score on data that guided any choice is optimistic, so the sets must not overlap.")


@part("evaluation.cross-validation", SETUP, marks=(3, 4), excludes=[*SCORES, *SIGNS], weight=2.5)
def fold_plan(case: Case, p: Script) -> None:
    folds, each = case.fold_count, p.data.integer(10, 40) * 10
    rare = each * case.positives // case.size + p.data.integer(-2, 2)
    tested = count(r"\text{held out}", num(rare * folds) / folds)
    trained = count(r"\text{in training}", (num(folds) - 1) * tested)
    p.let(training=each * folds, rare=rare * folds)
    p.ask(
        """The training set has {training} {items}, of which {rare} are {positive}. In each round of stratified
        {fold_count:words}-fold cross-validation, how many of these {rare} are held out, and how many of them are used
        for training? Give {reasons} to prefer this method to leave-one-out cross-validation.""",
        reasons="one reason" if p.marks == 3 else "two reasons",
    )
    p.explain("Stratified folds all have the class proportions of the whole set. Each is held out in one round.")
    p.exhibit(Rounds(folds))
    p.answer(tested, trained, marks=2, asks=["{positive} {items} held out", "{positive} {items} in training"])
    p.slip(tested, each, "counted the {items} of both classes")
    p.slip(trained, rare * folds, "trained on the held-out fold as well")
    p.point("Leave-one-out trains each system {training} times, against {fold_count:words}.")
    p.point("A fold of one {item} scores 0 or 1, so its folds give no useful spread, nor a precision or recall each.")
    p.point("A fold of one {item} cannot reflect the class proportions: most would hold nothing {positive}.")


def _matrix_grid(case: Case, p: Script, system: str, matrix: list[list[Step]], marks: int) -> None:
    labels = case.scenario.positive, case.scenario.negative
    rows = [[f"{system} says {label}", *row] for label, row in zip(labels, matrix, strict=True)]
    asks = [f"{gold} {{items}} that {system} calls {said}" for said in labels for gold in labels]
    p.grid(["", *(f"gold: {label}" for label in labels)], rows, marks=marks, asks=asks, working=True)
    (_, fp), (fn, _) = matrix
    for cell, other in ((fp, fn), (fn, fp)):
        p.slip(cell, other, "exchanged the false positives and the false negatives")


@part("evaluation.confusion", SETUP, marks=3, gives=["tabulating"], excludes=[*FOLDS, "sign_test_in_full"])
def pilot_matrix(case: Case, p: Script) -> None:
    system, size = p.shape.pick("AB"), p.shape.pick([12, 14])
    hits, *errors = p.data.split(p.data.integer(5, 8), 3)
    wanted = [hits + 1, *errors]
    require(wanted[1] != wanted[2], "unequal numbers of the two kinds of error")
    kinds = zip(("++", "+-", "-+", "--"), [*wanted, size - sum(wanted)], strict=True)
    outputs = p.data.shuffled([kind for kind, number in kinds for _ in range(number)])
    said, gold = ([output[side] for output in outputs] for side in (0, 1))
    p.ask(
        "In a pilot study, {system} labels {number} other {items} ($+$ is {positive}, $-$ is {negative}).",
        system=system,
        number=size,
    )
    rows = [[name, *(p.say(f"${sign}$") for sign in signs)] for name, signs in (("Gold", gold), (system, said))]
    p.show(table(["", *range(1, size + 1)], rows))
    p.ask("Draw up the confusion matrix, labelling both axes. Are false positives or false negatives commoner?")
    names = (TP, FP), (FN, TN)
    counts = tabulate("+-", gold, said)
    matrix = [[count(*cell) for cell in zip(*row, strict=True)] for row in zip(names, counts, strict=True)]
    p.explain("Either orientation will do, if the axes are labelled.")
    _matrix_grid(case, p, system, matrix, 2)
    p.effort(size)
    commoner = argmax({"false positives": matrix[0][1], "false negatives": matrix[1][0]})
    p.answer(choice(r"\text{commoner error}", commoner), marks=1, asks="the commoner kind of error")


@part("evaluation.confusion", SETUP, marks=4, gives=["matrices", "tabulating"], excludes=[*FOLDS, *SIGNS], weight=2)
def reported_matrices(case: Case, p: Script) -> None:
    p.ask(
        """Of the test {items}, {positives} are {positive}. System A flags {flagged_by_a} {items} as {positive}, and is
        right about {hits} of them. System B makes {errors.1} errors in all, of which {misses.1} are {positive} {items}
        that it fails to flag. Draw up each system's confusion matrix, labelling both axes.""",
        hits=case.systems[0].tp,
    )
    p.explain(
        "In each matrix the gold totals are {positives} {positive} and {rest} {negative}.",
        rest=case.size - case.positives,
    )
    for system in case.systems:
        _matrix_grid(case, p, system.tag, cells(system), 2)


@part("evaluation.metrics", SETUP, marks=(2, 3), excludes=[*FOLDS, *SIGNS, "f_beta", "costs"], weight=4)
def define_metrics(case: Case, p: Script) -> None:
    define = "Define precision and recall for the class *{positive}*, in terms of {items}."
    if p.marks == 3:
        p.subpart(define, marks=2)
    else:
        p.ask(define)
    p.let(tp=TP, fp=FP, fn=FN)
    p.explain("Both marks need both definitions.")
    p.point("Precision is the share of flagged {items} that are {positive}: $@{tp:tex}/(@{tp:tex} + @{fp:tex})$.")
    p.point("Recall is the share of truly {positive} {items} that are flagged: $@{tp:tex}/(@{tp:tex} + @{fn:tex})$.")
    p.point("Neither uses the true negatives: the many {negative} {items} that are rightly left alone.")
    if p.marks == 3:
        task = case.scenario
        grave, slight = (task.miss, task.false_alarm)[:: 1 if task.priority == "recall" else -1]
        p.subpart("Which matters more to {owner}, and why?", marks=1)
        p.point("{Priority}: each error that lowers it means that {grave}.", grave=grave)
        p.point("{Priority}: the other kind of error means only that {slight}.", slight=slight)
        p.point("The other measure, if argued from a cost that is plausible in this scenario.")


def count_signs(case: Case, p: Script, marks: int) -> None:
    """The scheme for reading wins, losses and ties off the table of errors."""
    better = ["A" if a < b else "B" if b < a else "tie" for a, b in zip(*case.group_errors, strict=True)]
    p.explain("The better system is the one with *fewer* errors. In order: {better}.", better=", ".join(better))
    asks = ["{groups} on which A is better", "{groups} on which B is better", "{groups} on which they tie"]
    p.answer(*case.signs, marks=marks, asks=asks, brief=True)
    plus, minus, _ = case.signs
    for own, other in ((plus, minus), (minus, plus)):
        p.slip(own, other, "taken more errors to be better")
    p.effort(case.group_count)


def null_points(p: Script) -> None:
    p.point("The systems are equally good: for any {group}, each is as likely as the other to make fewer errors.")
    p.point(r"Ties aside, the number of {groups} that A wins is binomial, with probability $\frac{1}{2}$.")
    p.point("Any lead in the test set is due only to which {groups} happened to be sampled, each independently.")


@part(
    "evaluation.sign-test",
    SETUP,
    marks=(3, 4),
    needs=["group_errors"],
    gives=["signs"],
    excludes=[*SCORES, *FOLDS],
    weight=4.5,
)
def sign_counts(case: Case, p: Script) -> None:
    p.ask(
        """A sign test is to have one trial for each {group}. Count A's wins, B's wins and the ties. State the null
        hypothesis{further}.""",
        further=", and the distribution that it implies for A's wins" * (p.marks == 4),
    )
    count_signs(case, p, 2)
    if p.marks == 4:
        p.explain("Of the other two marks, one is for the hypothesis and one for the distribution.")
    null_points(p)


@part("evaluation.errors-power", SETUP, marks=(2, 3), excludes=[*SCORES, "fold_spread", "power"], weight=1.5)
def error_types(case: Case, p: Script) -> None:
    p.ask(
        """A significance test will compare A with B. What would a Type~1 error and a Type~2 error of that test
        be{power}?""",
        power=", and what is meant by its power" * (p.marks == 3),
    )
    p.explain("These are errors of the comparison. Give nothing for errors that a classifier makes on {items}.")
    p.point("Type~1: declaring a difference when the systems are equally good, so that {owner} is misled by luck.")
    p.point("Type~2: finding no significant difference when there is a real one, so the worse system may be adopted.")
    if p.marks == 3:
        p.point(r"Power is the chance of detecting a real difference: $1 - \beta$, where $\beta$ is the Type~2 rate.")
    p.point(r"The significance level $\alpha$ bounds the Type~1 rate; lowering it makes Type~2 errors more likely.")
