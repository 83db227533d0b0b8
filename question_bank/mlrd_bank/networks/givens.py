"""Figures and definitions, each printed above the first part that uses it."""

from mlrd_author.authoring import Script, given

from .case import Case
from .figures import picture


@given("graph")
def graph_given(case: Case, p: Script) -> None:
    p.ask("The undirected, unweighted graph $G$ below covers {size:words} of the {nodes}.")
    p.show(picture(case.graph, case.positions))


@given("arrows")
def arrows_given(case: Case, p: Script) -> None:
    p.ask(
        "The directed graph $D$ below covers {size:words} {nodes}. Here {meaning}.",
        meaning=case.scenario.arrows,
    )
    p.show(picture(case.arcs, case.positions))


@given("betweenness_defined")
def betweenness_given(case: Case, p: Script) -> None:
    p.ask("""The *betweenness* $C_B(v)$ of a node $v$ is the sum, over pairs of other nodes, of the fraction of
        the pair's shortest paths that pass through $v$.""")
