"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Sorting
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(r"""{story} {Owner} wants to tell whether {item:a} is {classes.0} (class~$A$) or {classes.1} (class~$B$),
        using $x_1$, {first}, and $x_2$, {second}. Each class $k$ is modelled as a Gaussian.""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Sorting),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
)
