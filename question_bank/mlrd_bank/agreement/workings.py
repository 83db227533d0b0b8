"""Tables and explanations that the parts and `solve` both print."""

from collections.abc import Sequence
from typing import Any

from mlrd_author.authoring import Script, say, table
from mlrd_author.blocks import Tabular
from mlrd_solvers.agreement import PairTable
from mlrd_solvers.working import Node, decide, num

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
