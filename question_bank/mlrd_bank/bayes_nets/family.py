"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios, maths, table

from . import calculate, critique, extend, givens, setup
from .case import Case, Site
from .draw import draw
from .figures import NetworkFigure


def stem(case: Case, p: Script) -> None:
    variables = case.scenario.variables
    opening = "{story} {Owner} models each {occasion} with this Bayesian network of true-or-false variables."
    notation = r""" Each table gives the probability that a variable is true, given its parents. We write $@v$ for
        "$@V$ is true" and $\neg @v$ for "$@V$ is false", and so on."""
    p.ask(opening + notation * case.shows_tables, V=maths(variables[0].name), v=maths(variables[0].name.lower()))
    p.show(
        table([], [[maths(variable.name), variable.means] for variable in variables], align="cl"), NetworkFigure(case)
    )


FAMILY = Family(
    scenarios=load_scenarios(__file__, Site),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=85,
)
