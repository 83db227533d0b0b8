"""The annotations, printed above the first part that uses them, and the results that drills start from."""

from mlrd_author.authoring import Script, given, table
from mlrd_author.blocks import Tabular

from .case import Case
from .workings import OWN_MODEL, pair_table


def ratings_table(case: Case, start: int, stop: int) -> Tabular:
    """Items `start` to `stop` as columns, with each label shown by its initial."""
    columns = zip(*case.ratings[start:stop], strict=True)
    rows = [
        [name, *(label[0].upper() if label else "–" for label in given_labels)]
        for name, given_labels in zip(case.names, columns, strict=True)
    ]
    return table([case.scenario.item.capitalize(), *range(start + 1, stop + 1)], rows)


@given("table")
def table_given(case: Case, p: Script) -> None:
    p.ask("""Two {role}s, {names}, each label the same {size} {items}. The table shows how many {items} received each
        pair of labels.""")
    p.show(pair_table(case.pair, case.names))


@given("panel")
def panel_given(case: Case, p: Script) -> None:
    p.let(many=p.say("{n:words}", n=len(case.names)))
    if case.ratings:
        p.ask("{Many} {role}s each label the same {size:words} {items}. A label is shown by its initial.")
        p.show(ratings_table(case, 0, case.size))
        return
    p.ask("{Many} {role}s each label the same {size:words} {items}. The table shows how many chose each label.")
    rows = zip(case.scenario.labels, *case.panel.counts, strict=True)
    p.show(table([p.say("{Item}"), *range(1, case.size + 1)], list(rows)))


@given("patchy")
def patchy_given(case: Case, p: Script) -> None:
    p.ask(
        """{Many} {role}s label {size:words} {items}, but not everyone sees every {item}. A label is shown by its
        initial, and a dash means that the {item} was not seen.""",
        many=p.say("{n:words}", n=len(case.names)),
    )
    p.show(ratings_table(case, 0, case.size))


@given("kappa")
def kappa_given(case: Case, p: Script) -> None:
    p.ask("""Two {role}s label the same {size} {items}. Their observed agreement is $P(A) = @{result.observed}$, and
        their chance agreement is $P(E) = @{result.chance}$.""")
    p.supply(case.result.observed, case.result.chance)


def _print_results(case: Case, p: Script) -> None:
    p.ask(r"Cohen's $\kappa$ takes chance to mean that {model}. Here it gives:", model=OWN_MODEL)
    p.display(r"$P(A) = @{result.observed},\quad P(E) = @{result.chance},\quad \kappa = @{result.value:full}$")
    p.supply(case.result.observed, case.result.chance, case.result.value)


@given("analysis", needs=["table"])
def analysis_given(case: Case, p: Script) -> None:
    _print_results(case, p)


@given("cohen_kappa", needs=["table"])
def cohen_given(case: Case, p: Script) -> None:
    _print_results(case, p)
