"""Draws a graph on which every chosen part has something to show."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

from mlrd_author.authoring import Brief, Stream
from mlrd_author.family import Rejected
from mlrd_author.figures.layout import unevenness
from mlrd_solvers.networks import betweenness, communities, connectivity
from mlrd_solvers.networks.graph import Graph

from . import lattice
from .case import Case, Network, most_pairs

_GRAPHS, _ORIENTATIONS = 150, 12
_MOST_PATHS = 4
_MOST_UNEVEN = 3.5


def by_hand(graph: Graph, node: str, least: int, most: int, *, shared: bool = False) -> bool:
    """Whether few enough pairs pass through a node, with some that share their paths if that is wanted."""
    shares = betweenness.node_shares(graph, node)
    split = any(share.through < share.paths for share in shares)
    return (
        least <= len(shares) <= most and all(share.paths <= _MOST_PATHS for share in shares) and (split or not shared)
    )


def unlike(nodes: Sequence[str], value: Callable[[str], object]) -> list[str]:
    """The first node and another, of a different value if there is one, so that the same sum is not set twice."""
    first, *rest = nodes
    return sorted([first, next((node for node in rest if value(node) != value(first)), rest[0])])


def sole_hub(graph: Graph) -> str | None:
    first, second = sorted(graph.nodes, key=graph.degree, reverse=True)[:2]
    return first if graph.degree(first) > graph.degree(second) else None


def likeliest_partners(graph: Graph) -> dict[str, str]:
    """For each node that has one, the sole unjoined node with which it shares the most neighbours, two or more."""
    found = {}
    for node in graph.nodes:
        shared = {v: len(graph.common(node, v)) for v in graph.nodes if v != node and not graph.joins(node, v)}
        most = max(shared.values(), default=0)
        best = [v for v in shared if shared[v] == most]
        if most >= 2 and len(best) == 1:
            found[node] = best[0]
    return found


def directed_focus(arcs: Graph, nodes: Sequence[str], most: int) -> list[str]:
    """Two of `nodes` whose directed betweenness can be found by hand, one with shared paths; or none."""
    first = next((node for node in nodes if by_hand(arcs, node, 4, most + 2, shared=True)), None)
    second = first and next((node for node in nodes if node != first and by_hand(arcs, node, 4, most + 2)), None)
    return sorted([first, second]) if first and second else []


def giant_leavers(graph: Graph) -> list[str]:
    """Nodes whose loss leaves most of the rest in one component, small enough to measure by hand."""
    size = len(graph.nodes)
    suspects = [node for node in graph.nodes if _is_cut_node(graph, node)]
    left = {node: len(connectivity.largest_component(graph.without(node))) for node in suspects}
    return [node for node in suspects if size / 2 <= left[node] <= min(7, size - 2)]


def _is_cut_node(graph: Graph, node: str) -> bool:
    """Whether its loss splits the graph. Most graphs fail on this, so it builds no subgraph."""
    reached = [node, graph.neighbours[node][0]]
    for here in islice(reached, 1, None):
        reached += [other for other in graph.neighbours[here] if other not in reached]
    return len(reached) < len(graph.nodes)


def _idle_but_no_leaf(graph: Graph) -> bool:
    """Whether some node has several neighbours, all joined, and so no betweenness."""
    return any(
        len(around) > 1 and all(graph.joins(*pair) for pair in combinations(around, 2))
        for around in graph.neighbours.values()
    )


def _splits_in_two_rounds(graph: Graph) -> bool:
    rounds = islice(communities.newman_girvan(graph), 2)
    first = next(rounds)
    if len(first.tied) > 1 or len(first.components) > 1:
        return False
    second = next(rounds)
    return len(second.tied) == 1 and len(second.components) == 2 and min(map(len, second.components)) >= 3


def _shortcut_misleads(graph: Graph) -> bool:
    if not _splits_in_two_rounds(graph):
        return False
    removed, values = communities.without_recomputing(graph), betweenness.scores(graph).edges
    return 3 <= len(removed) <= 5 and sum(value >= values[removed[-1]] for value in values.values()) == len(removed)


def _broker_is_not_hub(graph: Graph) -> bool:
    if (hub := sole_hub(graph)) is None or not any(_is_cut_node(graph, v) for v in graph.nodes if v != hub):
        return False
    values = betweenness.scores(graph).nodes
    first, second = sorted(graph.nodes, key=values.__getitem__, reverse=True)[:2]
    if first == hub or values[first] == values[second]:
        return False
    return len(connectivity.largest_component(graph.without(first))) < len(
        connectivity.largest_component(graph.without(hub))
    )


def _hub_holds_it_together(graph: Graph) -> bool:
    hub = sole_hub(graph)
    if hub is None or not _is_cut_node(graph, hub):
        return False
    return len(connectivity.largest_component(graph.without(hub))) <= len(graph.nodes) - 3


def _both_kinds_of_bridge(graph: Graph) -> bool:
    local = len(connectivity.local_bridges(graph))
    return 2 <= local <= 7 and 0 < len(connectivity.bridges(graph)) < local


# What a part needs of the graph, cheapest test first.
_NEEDS: dict[str, Callable[[Graph], bool]] = {
    "define_betweenness": _idle_but_no_leaf,
    "attack": _hub_holds_it_together,
    "giant_component": lambda graph: bool(giant_leavers(graph)),
    "likely_edge": lambda graph: bool(likeliest_partners(graph)),
    "bridges_found": _both_kinds_of_bridge,
    "hub_or_broker": _broker_is_not_hub,
    "newman_girvan": _splits_in_two_rounds,
    "stale_scores": _shortcut_misleads,
}


def _directions(graph: Graph, stream: Stream) -> Iterator[Graph]:
    """Orientations with a few strong components, two of them more than a single node."""
    for _ in range(_ORIENTATIONS):
        turned = stream.sample(graph.edges, 2)
        root = stream.shuffled(graph.edges)
        arcs = connectivity.orientation(Graph(graph.nodes, tuple(root))).edges
        one_way = list({frozenset(arc): arc for arc in stream.shuffled(arcs)}.values())
        one_way = [(v, u) if (u, v) in turned or (v, u) in turned else (u, v) for u, v in one_way]
        two_way = [(v, u) for u, v in stream.sample(one_way, 2)]
        directed = Graph(graph.nodes, tuple(sorted(one_way + two_way)), directed=True)
        blocks = connectivity.components(directed)
        if 3 <= len(blocks) <= 5 and sum(len(block) > 1 for block in blocks) >= 2:
            yield directed


def _case(brief: Brief[Network], size: int) -> Case | None:
    joins = 2 if brief.wants("newman_girvan", "stale_scores") else 0
    extra = brief.data.integer(*brief.by_difficulty(easy=(2, 4), standard=(3, 8), hard=(5, 7)))
    # Two halves have less room for edges, and halves that are full all look alike.
    grown = lattice.grow(size, size + extra - bool(joins), brief.data, joins)
    if grown is None:
        return None
    graph, sites = grown
    if not all(holds(graph) for name, holds in _NEEDS.items() if brief.wants(name)):
        return None
    if sum(len(graph.common(*edge)) for edge in graph.edges) < 6:  # Two triangles, each met at its three edges.
        return None
    focus: list[str] = []
    most = most_pairs(brief.difficulty)
    if brief.wants("node_betweenness"):
        shared = brief.difficulty != "easy"
        usable = [node for node in brief.data.shuffled(graph.nodes) if by_hand(graph, node, 4, most, shared=shared)]
        if len(usable) < 2:
            return None
        focus = unlike(usable, betweenness.scores(graph).nodes.__getitem__)
    oriented = _directions(graph, brief.data) if brief.wants("arrows") else iter([graph])
    if brief.wants("directed_betweenness"):
        oriented = (arcs for arcs in oriented if directed_focus(arcs, arcs.nodes, most))
    arcs = next(oriented, None)
    if arcs is None:
        return None
    return Case(brief.scenario, brief.difficulty, graph, sites, arcs, tuple(focus), brief.wants("graph"))


def draw(brief: Brief[Network]) -> Case:
    size = brief.shape.pick(brief.by_difficulty(easy=[8, 8, 9], standard=[10], hard=[10]))
    if brief.wants("stale_scores", "hub_or_broker", "newman_girvan"):
        size = max(size, 9)  # Few smaller graphs show these effects.
    for _ in range(_GRAPHS):
        if (case := _case(brief, size)) and unevenness(case.positions, case.graph.edges) <= _MOST_UNEVEN:
            return case
    raise Rejected("a graph that suits all of the parts")
