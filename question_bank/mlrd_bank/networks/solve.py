"""Worked solutions for a user's own graph."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

from mlrd_author.authoring import Script, table, worked
from mlrd_author.solving.abridged import listed
from mlrd_author.solving.method import Input, Name, Results, check, method
from mlrd_solvers.networks import betweenness, communities, connectivity, measures
from mlrd_solvers.networks.graph import Graph
from mlrd_solvers.working import frac, probability, total

from .abridged import MOST_ROWS, figure, groups, name_column, show_edge_scores
from .inputs import UserGraph, edge_table, read_graph
from .workings import DEPENDENCY, centrality, links, list_shares

MEASURES_LIMITS, COMMUNITIES_LIMITS = (500, 5000), (120, 350)
_MOST_PATHS, _WIDEST_ROW, _ROUNDS_IN_FULL, _ROUNDS_LISTED = 60, 200, 4, 30


class Measures(Input):
    edges: list[list[Name]]
    directed: bool = False
    nodes: list[Name] = []  # noqa: RUF012
    betweenness: Literal["standard", "ordered", "normalised"] = "standard"
    node: Name | None = None
    source: Name | None = None


class Communities(Input):
    edges: list[list[Name]]
    stop_at_components: int | None = None
    nodes: list[Name] = []  # noqa: RUF012
    ties: Literal["first", "all"] = "first"
    directed: bool = False


def _show_nodes(p: Script, nodes: list[str], columns: Mapping[str, Mapping[str, Any]], which: str) -> None:
    caption = f"The {MOST_ROWS} {which}, of {len(nodes)} nodes." if len(nodes) > MOST_ROWS else ""
    rows = [[node, *(column[node] for column in columns.values())] for node in nodes[:MOST_ROWS]]
    align = name_column(nodes) + "c" * len(columns)
    p.exhibit(table(["Node", *map(p.say, columns)], rows, align=align, caption=caption))


def _highest_first(graph: Graph, values: Mapping[str, Any]) -> list[str]:
    """Natural order, unless the table must be cut short."""
    return list(graph.nodes) if len(graph.nodes) <= MOST_ROWS else sorted(graph.nodes, key=lambda v: -values[v])


def _clustering(p: Script, graph: Graph) -> Results:
    degree = {node: graph.degree(node) for node in graph.nodes}
    local = {node: measures.local_clustering(graph, node) for node in graph.nodes}
    inside = {node: measures.links_among_neighbours(graph, node) for node in graph.nodes}
    p.explain("""**Degrees and clustering.** A node with $k$ neighbours and $e$ edges among them has local coefficient
        $2e/(k(k - 1))$, taken as 0 below degree 2.""")
    columns: dict[str, Mapping[str, Any]] = {
        "Degree $k$": degree,
        "$e$": inside,
        "Coefficient": {v: worked(c) for v, c in local.items()},
    }
    _show_nodes(p, _highest_first(graph, degree), columns, "of highest degree")
    summed = total(local.values())
    average = probability(r"\text{mean local coefficient}", frac(summed.result, len(local)))
    eligible = sum(k >= 2 for k in degree.values())
    strict = probability(r"\text{mean over degree 2 or more}", frac(summed.result, eligible)) if eligible else None
    mean_degree, whole = measures.mean_degree(graph), measures.global_clustering(graph)
    p.work(mean_degree, average, *([strict] if strict else []), box=True)
    p.explain("The global coefficient $C$ compares the triangles, $T$, with the connected triples, $W$.")
    p.work(whole.triangles, whole.triples, whole.coefficient, box=True)
    if not eligible:
        p.remark("No node has two neighbours, so clustering is undefined; it is given as 0.")
    return {
        "degree": degree,
        "degree_distribution": dict(sorted(Counter(degree.values()).items())),
        "mean_degree": mean_degree,
        "clustering": local,
        "average_clustering": average,
        "average_clustering_degree_2_or_more": strict,
        "triangles": whole.triangles,
        "global_clustering": whole.coefficient,
    }


def _undirected(p: Script, user: UserGraph) -> Results:
    graph = user.graph
    bridges, local = connectivity.bridges(graph), connectivity.local_bridges(graph)
    pieces = connectivity.components(graph)
    others = [edge for edge in local if edge not in bridges]
    caption = "Bridges are bold. " * bool(bridges) + "Local bridges on a cycle are dashed." * bool(others)
    user.draw(p, caption.strip(), bold=bridges, dashed=others)
    p.explain(
        """**Bridges.** Those on no cycle: {bridges}. Local bridges, whose ends share no neighbour: {local}. One-way
        directions {can} make the graph strongly connected, which needs it to be connected and to have no bridge.""",
        bridges=listed(links(bridges)),
        local=listed(links(local)),
        can="cannot" if bridges or len(pieces) > 1 else "can",
    )
    if len(pieces) > 1:
        p.remark("The graph is not connected. Its components are {pieces}.", pieces=groups(pieces))
    return {
        "components": pieces,
        "bridges": list(map(user.key, bridges)),
        "local_bridges": list(map(user.key, local)),
        "strongly_orientable": not bridges and len(pieces) == 1,
        **_clustering(p, graph),
    }


def _directed(p: Script, user: UserGraph) -> Results:
    graph, pieces = user.graph, connectivity.components(user.graph)
    home = {node: index for index, piece in enumerate(pieces) for node in piece}
    between = [(u, v) for u, v in graph.edges if home[u] != home[v]]
    user.draw(p, "Edges between strong components are dashed." * bool(between), dashed=between)
    p.explain(
        """**Strongly connected components.** Two nodes share one when each reaches the other: {pieces}.
        The graph is {verdict}.""",
        pieces=groups(pieces),
        verdict="strongly connected" if len(pieces) == 1 else "not strongly connected",
    )
    arriving = Counter(end for _, end in graph.edges)
    inward, outward = ({node: count(node) for node in graph.nodes} for count in (arriving.__getitem__, graph.degree))
    _show_nodes(p, _highest_first(graph, inward), {"In-degree": inward, "Out-degree": outward}, "of highest in-degree")
    return {
        "scc": pieces,
        "strongly_connected": len(pieces) == 1,
        "components": connectivity.components(graph.undirected()),
        "in_degree": inward,
        "out_degree": outward,
    }


def _paths(p: Script, graph: Graph) -> Results:
    """Over the whole graph if every node reaches every other; else, under other names, its largest component."""
    giant = graph.among(connectivity.largest_component(graph))
    names = ("diameter", "radius", "average_path_length")
    results: dict[str, Any] = dict.fromkeys(names)
    is_whole = len(giant.nodes) == len(graph.nodes)
    if not is_whole:
        p.remark("Some pairs have no path, so the whole graph has no diameter, radius or mean path length.")
    if len(giant.nodes) < 2:
        return results
    if sum(len(piece) == len(giant.nodes) for piece in connectivity.components(graph)) > 1:
        p.remark("Several components tie for the largest; the first is measured.")
    lengths = measures.path_lengths(giant)
    p.explain(
        """**Path lengths{scope}.** Over {ordered} pairs, {tally}. The radius is the least distance within which
        some node reaches all others, and $L$ is the mean distance.""",
        scope="" if is_whole else f" in the largest component, of {len(giant.nodes)} nodes",
        ordered="ordered" if graph.directed else "unordered",
        tally=listed([f"{n} {'is' if n == 1 else 'are'} at distance {d}" for d, n in lengths.tally.items()]),
    )
    found = dict(zip(names, (lengths.diameter, lengths.radius, lengths.mean), strict=True))
    p.work(*found.values(), box=True)
    return found if is_whole else results | {"largest_component": {"nodes": giant.nodes, **found}}


def _pair_by_pair(p: Script, graph: Graph, node: str) -> None:
    shares = betweenness.node_shares(graph, node)
    p.explain(
        "For node {node}, {count} pair{count:s} of other nodes contribute{s}.",
        node=node,
        count=len(shares),
        s="s" * (len(shares) == 1),
    )
    widest = max((share.paths * graph.distance(*share.pair) for share in shares), default=0)
    is_small = sum(share.paths for share in shares) <= _MOST_PATHS and sum(s.paths > 1 for s in shares) <= MOST_ROWS
    if is_small and widest * max(map(len, graph.nodes)) <= _WIDEST_ROW:
        list_shares(p, graph, node, shares)
    p.work(betweenness.summed(centrality(node), shares), box=True)


def _betweenness(p: Script, user: UserGraph, data: Measures) -> Results:
    graph, found = user.graph, betweenness.scores(user.graph)
    ordered = {node: value * (1 if graph.directed else 2) for node, value in found.nodes.items()}
    pairs = max((len(graph.nodes) - 1) * (len(graph.nodes) - 2), 1)
    normalised = {node: value / pairs for node, value in ordered.items()}
    top = max(found.nodes, key=found.nodes.__getitem__)
    p.explain(
        """**Betweenness.** $C_B(v)$ sums, over {pairs} of other nodes, the fraction of the pair's shortest paths that
        pass through $v$. It is not normalised.""",
        pairs="ordered pairs" if graph.directed else "unordered pairs",
    )
    columns: dict[str, Mapping[str, Fraction]] = {"$C_B$": found.nodes}
    if data.betweenness != "standard":
        p.explain(
            "The last column sums over ordered pairs"
            + (f", and divides by their number, {pairs}." if data.betweenness == "normalised" else ".")
        )
        columns[data.betweenness.capitalize()] = normalised if data.betweenness == "normalised" else ordered
    printed = {name: {node: figure(value) for node, value in column.items()} for name, column in columns.items()}
    _show_nodes(p, _highest_first(graph, found.nodes), printed, "of highest betweenness")
    if len(tied := [node for node, value in found.nodes.items() if value == found.nodes[top]]) > 1:
        p.remark("The highest betweenness is shared by {tied}.", tied=listed(tied))
    _pair_by_pair(p, graph, data.node or top)
    p.explain("An edge's betweenness is the same sum for the paths along it, its own ends included.")
    show_edge_scores(p, found.edges, graph.directed)
    return {
        "betweenness": found.nodes,
        "betweenness_ordered_pairs": ordered,
        "betweenness_normalised": normalised,
        "edge_betweenness": {user.key(edge): value for edge, value in found.edges.items()},
    }


def _brandes(p: Script, graph: Graph, source: str) -> Results:
    run = betweenness.brandes_pass(graph, source)
    p.explain(
        r"""**Brandes's pass from {source}.** A breadth-first search gives each distance $d$ and number of shortest
        paths $\sigma$. Then, working inwards, """
        + DEPENDENCY
        + " over the neighbours $w$ that are one step farther out.",
        source=source,
    )
    if run.distance:
        columns = {"$d$": run.distance, r"$\sigma$": run.paths, r"$\delta$": run.dependency}
        _show_nodes(p, list(run.distance), columns, "nearest")
        p.work(*[run.dependency[node] for node in reversed(run.dependency) if run.after[node]][-MOST_ROWS:])
    else:
        p.remark("{source} reaches no other node.", source=source)
    return {"brandes": {"distance": run.distance, "paths": run.paths, "dependency": run.dependency}}


@method(
    "graph-measures",
    example="""
# Each edge is a pair of nodes. A CSV file with an edge a row, or an adjacency matrix, will do instead.
edges = [["A", "B"], ["A", "C"], ["B", "C"], ["B", "D"], ["C", "E"], ["D", "E"], ["E", "F"], ["F", "G"]]
directed = false
# nodes = ["H"]              # Nodes that have no edge.
# node = "B"                 # Whose betweenness to work pair by pair. By default, the highest.
# source = "A"               # Also show one pass of Brandes's algorithm, from this node.
# betweenness = "normalised" # Or "ordered": print that convention beside the standard one.
""",
    from_table=edge_table,
)
def graph_measures(data: Measures, p: Script) -> Results:
    user = read_graph(p, data.edges, data.nodes, data.directed, MEASURES_LIMITS)
    for field, node in (("node", data.node), ("source", data.source)):
        check(node is None or node in user.graph.nodes, field, f"{node!r} is not in the graph")
    return {
        **(_directed if data.directed else _undirected)(p, user),
        **_paths(p, user.graph),
        **_betweenness(p, user, data),
        **(_brandes(p, user.graph, data.source) if data.source else {}),
    }


def _show_round(p: Script, number: int, done: communities.Round) -> None:
    if number <= _ROUNDS_IN_FULL:
        p.explain("**Round {number}.** The edges' betweenness is:", number=number)
        show_edge_scores(p, done.scores)
    if number <= _ROUNDS_LISTED:
        opening = "" if number <= _ROUNDS_IN_FULL else "**Round {number}.** "
        p.explain(
            opening + "Remove {edges}, at {top}.",
            number=number,
            edges=listed(links(done.removed)),
            top=figure(done.top),
        )
        if len(done.tied) > 1:
            p.remark("In round {number}, {tied} tie for the highest.", number=number, tied=listed(links(done.tied)))
    elif number == _ROUNDS_LISTED + 1:
        p.explain("From here on only the splits are shown. The JSON results list every removal and tie.")


@method(
    "girvan-newman",
    example="""
# Each edge is a pair of nodes. A CSV file with an edge a row, or an adjacency matrix, will do instead.
edges = [["A", "B"], ["A", "C"], ["B", "C"], ["C", "D"], ["B", "E"], ["D", "E"], ["D", "F"], ["E", "F"], ["F", "G"]]
stop_at_components = 2  # By default, one more than the graph starts with.
# ties = "all"          # Remove tied edges together, instead of the first in order.
""",
    from_table=edge_table,
)
def girvan_newman(data: Communities, p: Script) -> Results:
    check(not data.directed, "directed", "this method takes an undirected graph")
    user = read_graph(p, data.edges, data.nodes, False, COMMUNITIES_LIMITS)
    graph, pieces = user.graph, connectivity.components(user.graph)
    wanted = len(pieces) + 1 if data.stop_at_components is None else data.stop_at_components
    check(
        1 <= wanted <= len(graph.nodes),
        "stop_at_components",
        f"must be from 1 to {len(graph.nodes)}, the number of nodes",
    )
    p.explain(
        """An edge's betweenness sums, over unordered pairs of nodes, the fraction of the pair's shortest paths that use
        it. The highest edge is removed and all are recomputed, until there are {wanted} components. {rule}""",
        wanted=wanted,
        rule="Tied edges are removed together." if data.ties == "all" else "Of tied edges, the first in order goes.",
    )
    divisions = {}
    if len(pieces) >= wanted:
        p.remark("The graph already has {count} component{count:s}, so no edge is removed.", count=len(pieces))
        divisions[len(pieces)] = pieces
    rounds: list[communities.Round] = []
    remaining = communities.newman_girvan(graph, all_tied=data.ties == "all")
    while len(pieces) < wanted:
        rounds.append(done := next(remaining))
        _show_round(p, len(rounds), done)
        if len(done.components) > len(pieces):
            pieces = divisions[len(done.components)] = done.components
            if len(divisions) <= _ROUNDS_IN_FULL or len(pieces) >= wanted:
                p.explain(
                    "Round {n} leaves {count} components: {pieces}.",
                    n=len(rounds),
                    count=len(pieces),
                    pieces=groups(pieces),
                )
    if rounds and len(pieces) > wanted:
        p.remark("Removing tied edges together passes over {wanted} components.", wanted=wanted)
    removed = [edge for done in rounds for edge in done.removed]
    user.draw(p, "The removed edges are dashed." * bool(removed), dashed=removed, groups=pieces)
    quality = {size: communities.modularity(graph, blocks, f"Q_{{{size}}}") for size, blocks in divisions.items()}
    p.explain("""Modularity is the share of the original edges that lie inside communities, less the sum of the squares
        of the communities' shares of the total degree.""")
    p.work(*list(quality.values())[-MOST_ROWS:], box=True)
    first = rounds[0].scores if rounds else betweenness.scores(graph).edges
    return {
        "edge_betweenness": {user.key(edge): value for edge, value in first.items()},
        "steps": [
            {"removed": user.key(edge), "betweenness": done.top, "tied": list(map(user.key, done.tied)), "round": n}
            for n, done in enumerate(rounds, 1)
            for edge in done.removed
        ],
        "communities": divisions,
        "modularity": quality,
    }
