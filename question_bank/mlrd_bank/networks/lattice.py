"""Random connected graphs that come with a clean drawing: they are grown on a triangular lattice."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from string import ascii_uppercase

from mlrd_author.authoring import Stream
from mlrd_author.blocks import Point
from mlrd_author.figures.geometry import cross
from mlrd_author.figures.layout import Positions
from mlrd_solvers.networks.graph import Graph

Site = tuple[int, int]  # Half-steps across, and rows up.
Segment = tuple[Site, Site]
SITES = tuple((x, y) for x in range(8) for y in range(4) if (x + y) % 2)
LETTERS = ascii_uppercase.replace("G", "").replace("I", "")  # G names the graph, and I reads as a word.
MOST_DEGREE = 6
# An edge's handicap by its squared length, in quarters of a step. Favouring the shortest makes graphs alike.
_HANDICAP = {4: 0.1, 12: 0.0, 16: 0.0, 28: 0.0}


def _point(site: Site) -> Point:
    return site[0] * 12.5, site[1] * 15.0


@cache
def _segments() -> dict[Segment, tuple[float, frozenset[Segment]]]:
    """Each possible edge, with its handicap and the edges that would cross it."""
    squared = {(a, b): (a[0] - b[0]) ** 2 + 3 * (a[1] - b[1]) ** 2 for a, b in combinations(SITES, 2)}
    usable = [segment for segment, length in squared.items() if length in _HANDICAP]
    return {
        segment: (_HANDICAP[squared[segment]], frozenset(other for other in usable if cross(*segment, *other)))
        for segment in usable
    }


def _candidates(sites: Sequence[Site], stream: Stream) -> list[Segment]:
    known, doubled = _segments(), {(2 * x, 2 * y) for x, y in sites}
    clear = [(a, b) for a, b in combinations(sites, 2) if (a, b) in known and (a[0] + b[0], a[1] + b[1]) not in doubled]
    return sorted(clear, key=lambda segment: known[segment][0] + stream.unit())


def _add(chosen: list[Segment], candidates: Sequence[Segment], until: int) -> None:
    for segment in candidates:
        if len(chosen) >= until:
            return
        if segment not in chosen and _segments()[segment][1].isdisjoint(chosen):
            chosen.append(segment)


def _span(chosen: list[Segment], candidates: Sequence[Segment], sites: Sequence[Site]) -> None:
    """Add a spanning forest, by Kruskal's method."""
    tree = {site: site for site in sites}
    for a, b in candidates:
        if tree[a] != tree[b] and _segments()[a, b][1].isdisjoint(chosen):
            chosen.append((a, b))
            tree = {site: tree[a] if root == tree[b] else root for site, root in tree.items()}


def grow(size: int, edges: int, stream: Stream, joins: int = 0) -> tuple[Graph, Positions] | None:
    """A graph and its drawing, or None if these sites allow none. With `joins`, so many edges link two halves."""
    sites = sorted(stream.sample(SITES[: size + 6], size))
    candidates = _candidates(sites, stream)
    chosen: list[Segment] = []
    if joins:
        left = sites[: stream.integer(3, size - 3)]
        across = [(a, b) for a, b in candidates if (a in left) != (b in left)]
        candidates = [segment for segment in candidates if segment not in across]
        _add(chosen, across, joins)
    _span(chosen, candidates, sites)
    _add(chosen, candidates, edges)
    names = dict(zip(sites, stream.shuffled(LETTERS[:size]), strict=True))
    ends = ((names[a], names[b]) for a, b in chosen)
    graph = Graph(tuple(LETTERS[:size]), tuple(sorted((u, v) if u < v else (v, u) for u, v in ends)))
    is_connected = len(graph.search(graph.nodes[0]).distance) == size
    if len(chosen) < edges or not is_connected or max(map(graph.degree, graph.nodes)) > MOST_DEGREE:
        return None
    # Three triangles on one edge can only be drawn as a cramped fan.
    if any(len(graph.common(*edge)) > 2 for edge in graph.edges):
        return None
    return graph, {name: _point(site) for site, name in names.items()}
