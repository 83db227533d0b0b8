"""Tables, as families write them."""

from collections.abc import Sequence
from typing import Any

from mlrd_author.blocks import Prose, Run, Tabular, maths
from mlrd_author.errors import FamilyError
from mlrd_author.maths import notation
from mlrd_author.prose import phrase
from mlrd_solvers.names import tex
from mlrd_solvers.working import Node


def ringed(cell: Any) -> Prose:
    """A cell in a box: a result, or the winner among candidates."""
    inside = "".join(run.text if run.kind == "maths" else tex(run.text) for run in phrase(cell).runs)
    return maths(notation.boxed(inside))


def bold(cell: Any) -> Prose:
    return Prose(tuple(Run("bold" if run.kind == "text" else run.kind, run.text) for run in phrase(cell).runs))


def worked(node: Node) -> Prose:
    """A cell that shows a node's substitution and then its value."""
    middle, final = notation.substitution(node), notation.value(node)
    return maths(final if middle in ("", final) else middle + notation.equals_sign(node) + final)


def table(
    head: Sequence[Any],
    rows: Sequence[Sequence[Any]],
    *,
    stub: bool = True,
    align: str = "",
    over: Any = "",
    caption: Any = "",
    rules: Sequence[int] = (),
) -> Tabular:
    """A cell is plain text, an exact number, a step, a list or prose. `head` may be empty.

    With `stub`, the first column heads the rows. `over` spans the other columns, to name their axis.
    `align` has a letter a column: l, c, r, or p for long text that wraps. `rules` lists the rows
    that get a rule above them, such as a row of totals.
    """
    columns = len(rows[0])
    if any(len(row) != columns for row in rows) or len(head) not in (0, columns) or len(align) not in (0, columns):
        raise FamilyError(f"a table's head, rows and alignment differ in length: {head!r}")
    return Tabular(
        head=tuple(map(phrase, head)),
        rows=tuple(tuple(map(phrase, row)) for row in rows),
        align=align or ("l" if stub else "c") + "c" * (columns - 1),
        stub=stub,
        over=phrase(over),
        caption=phrase(caption),
        rules=tuple(rule % len(rows) for rule in rules),
    )
