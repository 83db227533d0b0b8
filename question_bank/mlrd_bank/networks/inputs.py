"""A user's own graph: reading it from fields or a table, naming its edges, and drawing it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mlrd_author.authoring import Script, plain
from mlrd_author.figures import layout
from mlrd_author.figures.metrics import measure
from mlrd_author.solving.columns import key, number_in
from mlrd_author.solving.method import Name, at_most, check
from mlrd_author.solving.tables import Sheet, across
from mlrd_solvers.networks.graph import Graph, Link

from .figures import picture

_SOURCES = ("source", "from", "start", "src", "tail", "node1", "nodea", "vertex1")
_TARGETS = ("target", "to", "end", "dst", "head", "node2", "nodeb", "vertex2")
_WIDEST_RADIUS = 9.0


def _from_matrix(sheet: Sheet) -> dict[str, Any]:
    names = sheet.square() or [str(number) for number in range(1, len(sheet.columns) + 1)]
    arcs = []
    for v, column in zip(names, sheet.columns, strict=True):
        for index, count in enumerate(column.counts("an adjacency matrix", gaps=True)):
            if count > 1:
                column.refuse(index, "is not 0 or 1; weights are not used, so type 1 for an edge")
            arcs += [(names[index], v)] * count
    if set(arcs) != {(v, u) for u, v in arcs}:
        return {"edges": arcs, "nodes": names, "directed": True}
    return {"edges": [(u, v) for u, v in arcs if u <= v], "nodes": names}


def _is_headed(sheet: Sheet) -> bool | None:
    """Start or head may be a node, so such words make headings only in pairs."""
    return sum(key(cell) in (*_SOURCES, *_TARGETS, "node") for cell in sheet.rows[0]) > 1 or None


def edge_table(sheet: Sheet) -> dict[str, Any]:
    """An edge a row, with an optional Type column; or an adjacency matrix with the same names on both sides."""
    sheet.split(headed=_is_headed(sheet))
    cells = {cell for column in sheet.columns[1:] for cell in column.cells}
    if sheet.is_crossed or (len(sheet.columns) > 2 and cells <= {"", "0", "1"} and not _is_headed(sheet)):
        return _from_matrix(sheet)
    if weights := sheet.take("weight", "weights"):
        for index, cell in enumerate(weights.cells):
            if number_in(cell) != 1:
                weights.refuse(index, "is a weight, and weights are not used; delete the column")
    kinds = next((each for each in sheet.columns if each.cells[0].lower() in ("directed", "undirected")), None)
    if kinds:
        sheet.columns.remove(kinds)
        for index, cell in enumerate(kinds.text("the kind of edge")):
            if cell.lower() not in ("", kinds.cells[0].lower()):
                kinds.refuse(index, f"differs from {kinds.cells[0]!r}; make every edge the same kind")
    spellings: dict[str, str] = {}
    source, target = sheet.take_each(source=_SOURCES, target=_TARGETS)
    ends = across(
        [source.labels("the source", spellings, gaps=True), target.labels("the target", spellings, gaps=True)]
    )
    lone = [u or v for u, v in ends if bool(u) != bool(v)]
    if lone:
        sheet.notes.append(f"Rows with one end only, read as nodes and not as edges: {len(lone)}.")
    fields = {"edges": [pair for pair in ends if all(pair)], "nodes": lone}
    return fields | ({"directed": True} if kinds and kinds.cells[0].lower() == "directed" else {})


@dataclass(frozen=True)
class UserGraph:
    graph: Graph

    @cached_property
    def _joiner(self) -> str:
        """A hyphen, unless a name holds one: then spaced hyphens, more of them than any name has in a row."""
        hyphens = "-"
        while any(hyphens in node for node in self.graph.nodes):
            hyphens += "-"
        mark = hyphens + ">" * self.graph.directed
        return mark if hyphens == "-" else f" {mark} "

    def key(self, edge: Link) -> str:
        """An edge's name in the results."""
        return self._joiner.join(edge)

    @cached_property
    def _drawing(self) -> tuple[layout.Positions, dict[str, str]] | None:
        """Positions, and numbers to stand for the names if those do not fit."""
        nodes, edges = self.graph.nodes, self.graph.undirected().edges
        if len(nodes) > layout.MOST_NODES:
            return None
        radius = max(layout.NODE_RADIUS, *(math.hypot(*measure(plain(node))) / 2 + 0.9 for node in nodes))
        if radius <= _WIDEST_RADIUS and (at := layout.arranged(nodes, edges, radius)):
            return at, {}
        at = layout.arranged(nodes, edges, 3.8) if radius > 3.8 else None
        return (at, {node: str(number) for number, node in enumerate(nodes, 1)}) if at else None

    def draw(self, p: Script, caption: str = "", **marked: Any) -> None:
        """The graph, with `marked` as `picture` takes it, if it can be drawn cleanly."""
        if self._drawing is None:
            return
        at, numbers = self._drawing
        diagram = picture(self.graph, at, caption, labels=numbers, **marked)
        if not diagram.layout().faults:
            p.exhibit(diagram)
            if numbers:
                p.explain("In the figure, {key}.", key=[plain(f"{n} is {node}") for node, n in numbers.items()])


def read_graph(
    p: Script, edges: Sequence[Sequence[Name]], nodes: Sequence[Name], directed: bool, limits: tuple[int, int]
) -> UserGraph:
    """Check the fields, and say what was read. `limits` are the most nodes and the most edges."""
    check(edges, "edges", "is empty")
    for number, edge in enumerate(edges, 1):
        check(len(edge) == 2, "edges", f"entry {number} needs exactly two nodes (weights are not used)")
        check(edge[0] != edge[1], "edges", f"entry {number} joins {edge[0]!r} to itself")
    graph = Graph.of(((u, v) for u, v in edges), nodes, directed=directed)
    at_most(len(graph.nodes), limits[0], "edges", "nodes")
    at_most(len(graph.edges), limits[1], "edges", "edges")
    p.explain(
        "The graph is {kind} and unweighted, with {n} nodes and {m} edge{m:s}.",
        kind="directed" if directed else "undirected",
        n=len(graph.nodes),
        m=len(graph.edges),
    )
    if repeats := len(edges) - len(graph.edges):
        p.remark("Each edge counts once, so the list is {repeats} edge{repeats:s} shorter than given.", repeats=repeats)
    return UserGraph(graph)
