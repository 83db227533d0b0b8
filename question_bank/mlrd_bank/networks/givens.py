"""The opening paragraph with its figure, and the definitions that parts lean on."""

from mlrd_author.authoring import Script, given

from .case import Case
from .figures import picture


def stem(case: Case, p: Script) -> None:
    """A question that uses both graphs has room for one figure, so it shows the directed one."""
    if case.arcs.directed:
        p.ask(
            "{story} {Arrows}. The directed graph $G_d$ shows {size:words} {nodes}; a double arrow is an edge each way."
            + " Ignoring the arrowheads gives the undirected graph $G$." * case.uses_graph
        )
    elif case.uses_graph:
        p.ask("{story} The undirected graph $G$ shows {size:words} of the {nodes}.")
    else:
        p.ask("{story}")
        return
    p.show(picture(case.arcs, case.positions))


@given("graph")
def graph_given(case: Case, p: Script) -> None:
    """The stem shows it."""


@given("arrows")
def arrows_given(case: Case, p: Script) -> None:
    """The stem shows them."""


@given("betweenness_defined")
def betweenness_given(case: Case, p: Script) -> None:
    p.ask("""The *betweenness* $C_B(v)$ of a node $v$ is the sum, over pairs of other nodes, of the fraction of
        the pair's shortest paths that pass through $v$.""")
