"""Positions for the nodes of a graph, in millimetres. The same graph always gets the same drawing."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from mlrd_author.blocks import Point
from mlrd_author.figures.geometry import around, between, cross, distance_to_segment
from mlrd_author.streams import Stream

Positions = dict[str, Point]
Edges = Sequence[tuple[str, str]]
Hops = Mapping[str, Mapping[str, float]]
MOST_NODES, MOST_EDGES = 20, 40
NODE_RADIUS = 3.3
_EDGE_GAP, _NODE_GAP, _EDGE_LENGTH = 3.0, 6.0, 13.0  # Clear of a node's rim, and from rim to rim.
_WIDEST, _ROOMY = 138.0, 7.5
_STARTS, _NUDGES = 12, 400
_SWEEPS, _SWEEPS_FROM_CLEAN = 40, 10
_OVERSHOOT = 1.5  # Going past each node's best place settles a drawing in far fewer sweeps.


def _hops(nodes: Sequence[str], edges: Edges) -> Hops:
    """The ideal distance between nodes, in edges. Separate components stand just apart."""
    hops = {u: {v: 0.0 if u == v else math.inf for v in nodes} for u in nodes}
    for u, v in edges:
        hops[u][v] = hops[v][u] = 1.0
    for via, u, v in itertools.product(nodes, repeat=3):
        if (length := hops[u][via] + hops[via][v]) < hops[u][v]:
            hops[u][v] = length
    apart = max(1.5, *(length for row in hops.values() for length in row.values() if length < math.inf))
    return {u: {v: min(length, apart) for v, length in row.items() if v != u} for u, row in hops.items()}


def _best_place(node: str, at: Mapping[str, Point], ideal: Mapping[str, float], unit: float = 1) -> Point:
    """Stress majorisation: where a node's distances would better match the ideal ones."""
    x, y = at[node]
    sum_x = sum_y = weights = 0.0
    for other, length in ideal.items():
        (a, b), weight = at[other], 1 / (length * length)
        stretch = unit * length / (math.sqrt((x - a) * (x - a) + (y - b) * (y - b)) or 1)
        sum_x += weight * (a + (x - a) * stretch)
        sum_y += weight * (b + (y - b) * stretch)
        weights += weight
    return (sum_x / weights, sum_y / weights) if weights else (x, y)


def _settled(start: Mapping[str, Point], hops: Hops, sweeps: int = _SWEEPS, overshoot: float = 1) -> Positions:
    """Positions in units of one edge, with no regard for what they hit."""
    at = dict(start)
    for _ in range(sweeps):
        for node, ideal in hops.items():
            at[node] = between(at[node], _best_place(node, at, ideal), overshoot)
    return at


def _framed(at: Positions, radius: float, tallest: float) -> Positions:
    """Turned to lie along the page, and scaled to fit it. What is lost in height is given back in width."""
    centre = sum(complex(*point) for point in at.values()) / len(at)
    points = {node: complex(*point) - centre for node, point in at.items()}
    axis = (sum(point * point for point in points.values()) or 1) ** 0.5
    turned = {node: point * abs(axis) / axis for node, point in points.items()}
    box = around([(point.real, point.imag) for point in turned.values()])
    unit = 2 * radius + _EDGE_LENGTH
    up = min(unit, tallest / (box.top - box.bottom or 1))
    across = min(unit * min(unit / up, 1.25), (_WIDEST - 2 * radius) / (box.right - box.left or 1))
    return {node: (round(point.real * across, 1), round(point.imag * up, 1)) for node, point in turned.items()}


def _gap(point: Point, start: Point, end: Point, enough: float) -> float:
    """The distance from a point to a segment; or `enough`, at a glance, if it is well outside the segment's box."""
    (x, y), (a, b), (c, d) = point, start, end
    if (a - x > enough < c - x) or (x - a > enough < x - c) or (b - y > enough < d - y) or (y - b > enough < y - d):
        return enough
    return distance_to_segment(point, start, end)


def _crowding(at: Mapping[str, Point], edges: Edges, radius: float = NODE_RADIUS) -> Iterator[str]:
    """Each node that is too near another node, or an edge that is not its own."""
    for u, v in itertools.combinations(at, 2):
        if math.dist(at[u], at[v]) < 2 * radius + _NODE_GAP:
            yield from (u, v)
    clear = radius + _EDGE_GAP
    for (u, v), node in itertools.product(edges, at):
        if node not in (u, v) and _gap(at[node], at[u], at[v], clear) < clear:
            yield node


def crossings(at: Mapping[str, Point], edges: Edges) -> int:
    return sum(cross(at[a], at[b], at[c], at[d]) for (a, b), (c, d) in itertools.combinations(edges, 2))


def is_clean(at: Mapping[str, Point], edges: Edges) -> bool:
    return next(_crowding(at, edges), None) is None and not crossings(at, edges)


def unevenness(at: Mapping[str, Point], edges: Edges) -> float:
    """The longest edge as a multiple of the shortest."""
    lengths = [math.dist(at[u], at[v]) for u, v in edges]
    return max(lengths) / min(lengths)


def _clearance(node: str, at: Positions, edges: Edges) -> float:
    """How near a node comes to other edges, or its edges to other nodes. It is 0 if one of its edges is crossed."""
    own = [at[u if v == node else v] for u, v in edges if node in (u, v)]
    rest, here = [(at[u], at[v]) for u, v in edges if node not in (u, v)], at[node]
    if any(cross(here, end, *edge) for end in own for edge in rest):
        return 0
    others = [point for other, point in at.items() if other != node]
    return min(
        *(_gap(here, *edge, _ROOMY) for edge in rest),
        *(_gap(point, here, end, _ROOMY) for end in own for point in others if point != end),
        *(math.dist(here, point) * 0.55 for point in others),
        _ROOMY,
    )


def _eased(start: Mapping[str, Point], edges: Edges, hops: Hops, tallest: float) -> Positions:
    """Like `_settled`, in millimetres, but a node stays put rather than cross an edge or lose its room."""
    at, box = dict(start), around(list(start.values()))
    bottom = (box.bottom + box.top - tallest) / 2
    for share in (1.0, 0.5, 1.0, 0.5):
        for node, ideal in hops.items():
            x, y = between(at[node], _best_place(node, at, ideal, 2 * NODE_RADIUS + _EDGE_LENGTH + 3), share)
            moved = at | {node: (round(x, 1), round(min(max(y, bottom), bottom + tallest), 1))}
            room = _clearance(node, moved, edges)
            if room == _ROOMY or (room and room >= _clearance(node, at, edges)):
                at = moved
    return at


def relaxed(start: Mapping[str, Point], edges: Edges, tallest: float = 45) -> Positions:
    """A clean drawing with its edges evened out, as far as it stays free of crossings and crowding."""
    unit, hops = 2 * NODE_RADIUS + _EDGE_LENGTH, _hops(list(start), edges)
    free = _settled(
        {node: (x / unit, y / unit) for node, (x, y) in start.items()}, hops, _SWEEPS_FROM_CLEAN, _OVERSHOOT
    )
    if not crossings(free, edges):  # No stretching would undo one.
        # A crowded drawing is widened before it is made taller, since a page is short of height.
        for extra, height in ((0, tallest * 0.8), (2, tallest * 0.8), (0, tallest), (2, tallest)):
            if is_clean(at := _framed(free, NODE_RADIUS + extra, height), edges):
                return at
    return _eased(start, edges, hops, tallest)


def _flaws(at: Positions, edges: Edges, radius: float) -> tuple[int, int]:
    return len(list(_crowding(at, edges, radius))), crossings(at, edges)


def _nudged(at: Positions, edges: Edges, radius: float, stream: Stream) -> Positions:
    """Move crowded nodes a little at a time, within the page, keeping each move that does no harm."""
    flaws, reach = _flaws(at, edges, radius), radius + _NODE_GAP
    for _ in range(_NUDGES):
        if not flaws[0]:
            break
        node = stream.pick(list(_crowding(at, edges, radius)))
        x, y = (round(value + reach * (2 * stream.unit() - 1), 1) for value in at[node])
        moved = at | {node: (x, y)}
        box = around(list(moved.values())).grown(radius)
        if box.right - box.left <= _WIDEST + 1 and (after := _flaws(moved, edges, radius)) <= flaws:
            at, flaws = moved, after
    return at


def arranged(nodes: Sequence[str], edges: Edges, radius: float = NODE_RADIUS, tallest: float = 85) -> Positions | None:
    """Positions with no edge through a node and few crossings; None if the graph is too large or too dense."""
    if not 0 < len(nodes) <= MOST_NODES or len(edges) > MOST_EDGES:
        return None
    stream, hops = Stream("layout"), _hops(nodes, edges)
    starts = ({node: (3 * stream.unit(), 3 * stream.unit()) for node in nodes} for _ in range(_STARTS))
    shapes = [_settled(start, hops) for start in starts]
    # A dense graph needs longer edges. Of equally good drawings, the compact ones come first.
    drawings = [_framed(shape, radius + extra, tallest) for extra in (0, 6) for shape in shapes]
    for drawing in sorted(drawings, key=lambda at: sum(_flaws(at, edges, radius)))[:3]:
        at = _nudged(drawing, edges, radius, stream)
        crowded, crossed = _flaws(at, edges, radius)
        if not crowded and crossed <= len(edges) * 2 // 3:
            return at
    return None
