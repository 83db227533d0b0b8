"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Errand
from .draw import draw


def stem(case: Case, p: Script) -> None:
    grid = "An episode ends, with no further reward, once {agent} has entered square T ({goal}) or X ({hazard}). "
    p.ask("{story} " + grid * case.on_grid + r"The discount factor is $\gamma = @gamma$.")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Errand),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=100,
)
