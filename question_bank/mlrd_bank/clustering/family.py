"""The family: its scenarios, its opening, and its pool of parts."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Collection
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask("{story} The {items} are to be clustered on {x} ($x$) and {y} ($y$), using Euclidean distance.")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Collection),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
)
