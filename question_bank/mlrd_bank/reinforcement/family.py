"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Errand
from .draw import draw


def stem(case: Case, p: Script) -> None:
    grid = """{Agent} moves on a grid of lettered squares. An episode ends when it enters T ({goal}) or X ({hazard}),
        which both have value 0. """
    p.ask("{story} " + grid * case.on_grid + r"The discount factor is $\gamma = @gamma$.")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Errand),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=100,
)
