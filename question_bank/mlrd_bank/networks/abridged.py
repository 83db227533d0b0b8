"""Lists and tables for `solve`, cut short so that a large graph's working still fits the page."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from mlrd_author.authoring import Prose, Script, plain, say, table
from mlrd_author.solving.abridged import listed
from mlrd_solvers.networks.graph import Link

from .workings import braced, link

MOST_ROWS, _MOST_LISTED, _LONGEST_NAME = 20, 24, 14


def groups(blocks: Iterable[Sequence[str]]) -> Prose:
    def cut(block: Sequence[str]) -> Sequence[str]:
        return block if len(block) <= _MOST_LISTED else [*block[:_MOST_LISTED], f"and {len(block) - _MOST_LISTED} more"]

    return listed([braced(cut(block)) for block in blocks])


def figure(value: Fraction) -> Prose:
    """Exact where that is short, else to three figures."""
    return say("{value}" if value.denominator <= 12 else r"$\approx @{value:sf}$", value=value)


def name_column(names: Iterable[str]) -> str:
    """How to align a column that holds these names: long ones must wrap."""
    return "l" if max(map(len, names)) <= _LONGEST_NAME else "p"


def show_edge_scores(p: Script, values: Mapping[Link, Fraction], directed: bool = False) -> None:
    """The highest edges first, across the page where their names are short."""
    ranked = sorted(values, key=lambda edge: -values[edge])
    longest = max(len(u + v) for u, v in ranked)
    across = min(3 if longest <= 4 else 2 if longest <= 12 else 1, len(ranked))
    shown = ranked[: MOST_ROWS + 4 * (across == 3)]
    height = -(-len(shown) // across)
    cells = [[link(edge, directed), figure(values[edge])] for edge in shown] + [[plain(""), plain("")]] * across
    rows = [[cell for column in range(across) for cell in cells[row + column * height]] for row in range(height)]
    caption = f"The highest {len(shown)} of {len(ranked)} edges." if len(shown) < len(ranked) else ""
    align = ("l" if longest <= 2 * _LONGEST_NAME else "p") + "c"
    p.exhibit(table(["Edge", "Score"] * across, rows, stub=False, align=align * across, caption=caption))
