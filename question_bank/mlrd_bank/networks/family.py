"""The family of questions on networks."""

from mlrd_author.authoring import Family, load_scenarios

from . import calculate, communities, critique, extend, givens, setup
from .case import Case, Network
from .draw import draw


def fingerprint(case: Case) -> str:
    """The same for isomorphic graphs. Distances seed the hash, as degrees alone confuse some small graphs."""
    import networkx

    graph = networkx.Graph(case.graph.edges)
    profiles = {node: str(sorted(search.distance.values())) for node, search in case.graph.searches.items()}
    networkx.set_node_attributes(graph, profiles, "distances")
    return str(networkx.weisfeiler_lehman_graph_hash(graph, node_attr="distances"))


FAMILY = Family(
    scenarios=load_scenarios(__file__, Network),
    draw=draw,
    stem=givens.stem,
    modules=[givens, setup, calculate, critique, extend, communities],
    fingerprint=fingerprint,
)
