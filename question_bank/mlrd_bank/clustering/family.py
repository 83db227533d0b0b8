"""The family: its scenarios, its opening, and its pool of parts."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Collection
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask("""{story} Each {item} is described by two features: $x$, {x}, and $y$, {y}. The {items} are to be
        grouped, using Euclidean distance. {purpose}""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Collection),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
)
