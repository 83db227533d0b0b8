"""Betweenness, unnormalised and with endpoints excluded: pair by pair, and by Brandes's algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from mlrd_solvers.networks.graph import Graph, Link, Route
from mlrd_solvers.working import Step, count, frac, step, tex, total


@dataclass(frozen=True)
class Scores:
    nodes: dict[str, Fraction]
    edges: dict[Link, Fraction]


def scores(graph: Graph) -> Scores:
    """Every node's and edge's betweenness. An undirected graph counts each pair once."""
    searches = graph.searches.values()
    # Working in multiples of 1/unit keeps all the sums in whole numbers.
    unit = lcm(*{paths for search in searches for paths in search.paths.values()})
    at_node = dict.fromkeys(graph.nodes, 0)
    on_arc = {arc: 0 for u, v in graph.edges for arc in ((u, v), (v, u))}
    for search in searches:
        dependency = dict.fromkeys(search.distance, 0)
        for node in reversed(list(search.distance)[1:]):
            per_path = (unit + dependency[node]) // search.paths[node]
            at_node[node] += dependency[node]
            for earlier in search.before[node]:
                flow = per_path * search.paths[earlier]
                dependency[earlier] += flow
                on_arc[earlier, node] += flow
    # An undirected pair crosses an edge once each way, so one direction already holds half the sum.
    return Scores(
        {node: Fraction(value, unit if graph.directed else 2 * unit) for node, value in at_node.items()},
        {edge: Fraction(on_arc[edge], unit) for edge in graph.edges},
    )


@dataclass(frozen=True)
class Share:
    """Of a pair's shortest `paths`, `through` use the node or edge in question."""

    pair: Link
    through: int
    paths: int


def _shares(graph: Graph, crossings: Sequence[Link], length: int, pairs: Sequence[Link]) -> list[Share]:
    found = []
    for source, target in pairs:
        outward, through = graph.searches[source], 0
        for entry, leaving in crossings:
            onward = graph.searches[leaving]
            if entry in outward.distance and target in onward.distance:
                is_shortest = outward.distance[entry] + length + onward.distance[target] == outward.distance[target]
                through += is_shortest * outward.paths[entry] * onward.paths[target]
        if through:
            found.append(Share((source, target), through, outward.paths[target]))
    return found


def node_shares(graph: Graph, node: str) -> list[Share]:
    """The pairs of other nodes that have a shortest path through this one."""
    return _shares(graph, [(node, node)], 0, [pair for pair in graph.pairs() if node not in pair])


def edge_shares(graph: Graph, edge: Link) -> list[Share]:
    """The pairs, the edge's own ends among them, that have a shortest path along it."""
    return _shares(graph, [edge] if graph.directed else [edge, (edge[1], edge[0])], 1, graph.pairs())


def summed(symbol: str, shares: Sequence[Share]) -> Step:
    """Betweenness as the number of pairs that count in full, plus a fraction for each other pair."""
    whole = sum(share.through == share.paths for share in shares)
    split = [frac(share.through, share.paths) for share in shares if share.through < share.paths]
    return step(symbol, total([whole, *split] if whole else split))


@dataclass(frozen=True)
class Pass:
    """One source's pass of Brandes's algorithm. Each table runs from the nearest node to the farthest."""

    distance: dict[str, Step]
    paths: dict[str, Step]
    dependency: dict[str, Step]
    after: dict[str, list[str]]


def brandes_pass(graph: Graph, source: str) -> Pass:
    """Distances, path counts and dependencies of the nodes that `source` reaches, itself left out."""
    search = graph.searches[source]
    order = sorted((node for node in graph.nodes if search.distance.get(node)), key=search.distance.__getitem__)
    after: dict[str, list[str]] = {node: [] for node in (source, *order)}
    paths: dict[str, Step] = {}
    for node in order:
        paths[node] = count(rf"\sigma({tex(node)})", total(paths.get(earlier, 1) for earlier in search.before[node]))
        for earlier in search.before[node]:
            after[earlier].append(node)
    dependency: dict[str, Step] = {}
    for node in reversed(order):
        terms = (frac(paths[node], paths[later]) * (1 + dependency[later]) for later in after[node])
        dependency[node] = step(rf"\delta({tex(node)})", total(terms))
    distance = {node: count(f"d({tex(node)})", search.distance[node]) for node in order}
    return Pass(distance, paths, {node: dependency[node] for node in order}, after)


def routes_of(graph: Graph, share: Share) -> list[Route]:
    source, target = share.pair
    return graph.searches[source].routes(target)
