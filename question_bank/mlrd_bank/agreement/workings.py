"""Tables and explanations that several parts, or the parts and `solve`, print."""

from collections.abc import Sequence
from typing import Any

from mlrd_author.authoring import Script, say, table
from mlrd_author.blocks import Tabular
from mlrd_solvers.agreement import Confusion, PairTable, Panel
from mlrd_solvers.working import Node, decide, num

from .case import Case

STRONG, ACCEPTABLE = num("0.8"), num("0.6")
BANDS = ("strong", "acceptable", "poor")
OWN_MODEL = "each annotator labels at random with their own label frequencies"
POOLED_MODEL = "every annotator labels at random with the label frequencies pooled over all of them"


def clears_thresholds(kappa: Node) -> tuple[Node, Node]:
    """Whether kappa is strong, and whether it is at least acceptable."""
    return decide(kappa, ">", STRONG), decide(kappa, ">", ACCEPTABLE)


def pair_table(pair: PairTable, names: Sequence[str], *, totals: bool = False) -> Tabular:
    """The first annotator's labels head the rows. `totals` adds the margins."""
    rows: list[list[Any]] = [[label, *row] for label, row in zip(pair.labels, pair.cells, strict=True)]
    if not totals:
        return table([names[0], *pair.labels], rows, over=names[1])
    rows = [[*row, used] for row, used in zip(rows, pair.first, strict=True)]
    rows.append([say("Total, $s_c$"), *pair.second, pair.size])
    return table([names[0], *pair.labels, say("Total, $r_c$")], rows, over=names[1], rules=[-1])


def explain_pairs(p: Script) -> None:
    p.explain(r"""A label chosen by $m$ annotators gives $\binom{m}{2} = m(m - 1)/2$ agreeing pairs. Adding these
        over the labels gives $a_i$, the agreeing pairs for item $i$.""")


def explain_splits(case: Case, p: Script) -> None:
    if isinstance(case.data, Panel):
        p.explain("""On one {item}, the number of such pairs is the product of the two labels' counts. Divide by the
            number of its pairs, and average over the {items}.""")


def merged_table(case: Case, merged: tuple[int, int], name: str) -> Tabular:
    """The counts with two labels as one, which is how most candidates will start."""
    x, y = merged
    other = 3 - x - y
    labels = [name, case.scenario.labels[other]]

    def join(row: Sequence[int | Node]) -> list[int]:
        return [int(row[x]) + int(row[y]), int(row[other])]

    if isinstance(case.data, Panel):
        rows = zip(labels, *map(join, case.data.counts), strict=True)
        return table([case.scenario.item.capitalize(), *range(1, case.size + 1)], list(rows))
    cells = zip(*map(join, zip(*map(join, case.data.cells), strict=True)), strict=True)
    return pair_table(PairTable(labels, list(cells)), case.names, totals=True)


def work_confusion(case: Case, p: Script, confusion: Confusion, between: tuple[int, int]) -> None:
    p.explain(
        """Let $d$ be the observed rate at which one of a pair says *{two.0}* and the other *{two.1}*, and $e$ the
        rate that the model of chance predicts for this.""",
        two=[case.scenario.labels[index] for index in between],
    )
    explain_splits(case, p)
    p.work(confusion.observed, confusion.chance)
