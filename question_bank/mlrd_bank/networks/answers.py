"""Answers that several parts ask for, each with its working and its slips."""

from collections.abc import Iterable

from mlrd_author.authoring import Script, require
from mlrd_solvers.networks import betweenness, measures
from mlrd_solvers.networks.graph import Graph, Link
from mlrd_solvers.working import Step, edge_name, edge_set, frac, num, tex

from .case import Case
from .draw import unlike
from .figures import picture
from .workings import centrality, link, links, list_shares


def edges_step(words: str, edges: Iterable[Link], case: Case) -> Step:
    return edge_set(tex(words), [edge_name(*edge) for edge in edges], case.graph.nodes)


def partly_clustered(graph: Graph) -> list[str]:
    """Nodes whose local coefficient takes some finding: it is neither 0 nor 1."""
    pairs = {node: graph.degree(node) * (graph.degree(node) - 1) // 2 for node in graph.nodes}
    return [node for node in graph.nodes if 0 < measures.links_among_neighbours(graph, node) < pairs[node]]


def two_partly_clustered(p: Script, graph: Graph) -> list[str]:
    suitable = p.data.shuffled(partly_clustered(graph))
    require(len(suitable) >= 2, "two nodes with a coefficient between 0 and 1")
    return unlike(suitable, lambda node: (graph.degree(node), measures.links_among_neighbours(graph, node)))


def answer_local_clustering(p: Script, graph: Graph, node: str, marks: int) -> None:
    around = graph.among(graph.neighbours[node])
    degree, inside = len(around.nodes), len(around.edges)
    coefficient = measures.local_clustering(graph, node)
    p.let(v=node, around=around.nodes, inside=links(around.edges), k=degree, e=inside)
    p.explain("The $k = @k$ neighbours of {v} are {around}, with $e = @e$ edge{e:s} among them: {inside}.")
    p.answer(coefficient, marks=marks, asks="the local clustering coefficient of {v}")
    p.slip(coefficient, frac(inside, num(degree) * (degree - 1)), "dropped the 2, dividing by ordered pairs")
    own = frac(2 * (inside + degree), (degree + 1) * degree)
    p.slip(coefficient, own, "counted the node and its own edges as part of its neighbourhood")


def answer_betweenness(p: Script, graph: Graph, of: str | Link, marks: int, prime: str = "", where: str = "") -> Step:
    """`prime` marks the symbol and `where` the wording, when the graph is not the first one."""
    is_node = isinstance(of, str)
    shares = betweenness.node_shares(graph, of) if isinstance(of, str) else betweenness.edge_shares(graph, of)
    value = betweenness.summed(centrality(of, prime), shares)
    list_shares(p, graph, of, shares)
    asks = p.say("the betweenness of {of}{where}", of=of if isinstance(of, str) else link(of), where=where)
    p.answer(value, marks=marks, asks=asks)
    p.effort(len(shares) + len(graph.nodes) // 2)
    exact = value.expression
    p.slip(value, len(shares), "given full weight to a pair whose shortest paths are shared")
    if graph.directed:
        p.slip(value, exact / 2, "halved the sum, although the graph is directed")
    else:
        p.slip(value, exact * 2, "counted every pair in both directions and not halved the sum")
        p.slip(value, exact / 2, "counted every pair once and then halved the sum as well")
    if not is_node:
        p.slip(value, exact - 1, "left out the pair formed by the edge's own ends")
        return value
    ends = sum(of in pair and pair[1] in graph.searches[pair[0]].distance for pair in graph.pairs())
    p.slip(value, exact + ends, "counted paths that start or end at the node itself")
    others = len(graph.nodes) - 1
    pairs = others * (others - 1) // (1 if graph.directed else 2)
    p.slip(value, exact / pairs, "normalised by the number of pairs", convention=True)
    return value


def answer_bridges(case: Case, p: Script, local: list[Link], local_marks: int) -> None:
    """The bridges, and any `local` bridges that are asked for besides."""
    caption = "Bridges are bold" + ("; other local bridges are dashed." if local else ".")
    p.exhibit(picture(case.graph, case.positions, caption, bold=case.bridges, dashed=local))
    p.explain("A bridge lies on no cycle" + (", and a local bridge in no triangle." if local else "."))
    found = edges_step("bridges", case.bridges, case)
    p.answer(found, marks=1, asks="the bridges")
    inner = [edge for edge in case.bridges if min(map(case.graph.degree, edge)) > 1]
    p.slip(found, edges_step("", inner, case), "overlooked that the edge to a node of degree 1 is a bridge")
    if local:
        others = edges_step("other local bridges", local, case)
        p.answer(others, marks=local_marks, asks="the local bridges that are not bridges")
        p.slip(others, edges_step("", local + case.bridges, case), "listed the bridges again")
    p.effort(len(case.graph.edges))
