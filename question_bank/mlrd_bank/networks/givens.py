"""Figures and definitions, each printed above the first part that uses it."""

from mlrd_author.authoring import Script, given

from .case import Case
from .figures import picture


def _show_arrows(case: Case, p: Script) -> None:
    p.ask("The directed graph $G_d$ below covers {size:words} of the {nodes}. {Arrows}.")
    p.show(picture(case.arcs, case.positions))


@given("graph")
def graph_given(case: Case, p: Script) -> None:
    """A question that uses both graphs has room for one figure, so it shows the directed one."""
    if case.uses_both:
        _show_arrows(case, p)
        p.ask("Let $G$ be the undirected graph that has one edge for each line in the figure, whatever its arrows.")
    else:
        p.ask("The undirected, unweighted graph $G$ below covers {size:words} of the {nodes}.")
        p.show(picture(case.graph, case.positions))


@given("arrows")
def arrows_given(case: Case, p: Script) -> None:
    if not case.uses_both:
        _show_arrows(case, p)
    p.ask("In $G_d$, a line with an arrow at both ends stands for an edge in each direction.")


@given("betweenness_defined")
def betweenness_given(case: Case, p: Script) -> None:
    p.ask("""The *betweenness* $C_B(v)$ of a node $v$ is the sum, over pairs of other nodes, of the fraction of
        the pair's shortest paths that pass through $v$.""")
