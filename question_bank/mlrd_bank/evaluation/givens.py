"""The data, printed above the first part that uses it, and results that no earlier part has found."""

from mlrd_author.authoring import Script, given, table
from mlrd_solvers.evaluation.metrics import Outcomes
from mlrd_solvers.working import Step

from .case import SYSTEMS, Case
from .workings import matrix_table


def cells(system: Outcomes) -> list[list[Step]]:
    """A system's confusion matrix, with a row for each prediction."""
    rows = (system.tp, system.fp), (system.fn, system.tn)
    return [[cell for cell in row if isinstance(cell, Step)] for row in rows]


def tie_rule(case: Case) -> str:
    rounding = ", rounding each half up" if int(case.signs[2]) % 2 else ""
    return f"half of the ties to each system{rounding}"


@given("matrices")
def matrices_given(case: Case, p: Script) -> None:
    p.ask("These are the test results, with *{positive}* as the positive class.")
    labels = case.scenario.positive, case.scenario.negative
    p.show(*(matrix_table(labels, cells(system), f"{system.tag} says") for system in case.systems))
    p.supply(*(cell for system in case.systems for row in cells(system) for cell in row))


@given("group_errors")
def group_errors_given(case: Case, p: Script) -> None:
    p.ask("The table shows how many errors each system makes on the {items} from each {group}.")
    rows = [[system, *errors] for system, errors in zip(SYSTEMS, case.group_errors, strict=True)]
    p.show(table([case.scenario.group.capitalize(), *range(1, case.group_count + 1)], rows))


@given("signs")
def signs_given(case: Case, p: Script) -> None:
    plus, minus, ties = (int(number) or "none" for number in case.signs)
    p.ask(
        """Each {group} is won by the system that makes fewer errors on its {items}. A wins {plus:words} and B wins
        {minus:words}; the other {ties:words} are ties.""",
        plus=plus,
        minus=minus,
        ties=ties,
    )
    p.supply(*case.signs)


@given("p_value", needs=["signs"])
def p_value_given(case: Case, p: Script) -> None:
    p.ask(
        r"A {tailed} sign test{aim}, giving {rule}, yields $p \approx @{p:sf}$.",
        aim=f" of the prediction that {case.predicted} is better" if case.tails == 1 else "",
        rule=tie_rule(case),
    )
    p.supply(case.p)


@given("fold_scores")
def fold_scores_given(case: Case, p: Script) -> None:
    p.ask("""Both systems are cross-validated on the same {fold_count:words} folds of the training data. The
        table gives their accuracies, to the nearest per cent.""")
    rows = [[f"System {system}", *scores] for system, scores in zip(SYSTEMS, case.fold_scores, strict=True)]
    p.show(table(["Fold", *range(1, case.fold_count + 1)], rows))
