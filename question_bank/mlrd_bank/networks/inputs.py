"""A user's own graph: reading it from fields or a table, naming its edges, and drawing it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mlrd_author.authoring import Script, plain
from mlrd_author.figures import layout
from mlrd_author.figures.metrics import measure
from mlrd_author.solving.method import Name, Rows, at_most, check, is_numeric
from mlrd_solvers.networks.graph import Graph, Link

from .figures import picture

_HEADINGS = (
    *("source", "target", "from", "to", "start", "end", "src", "dst", "head", "tail"),
    *("node", "node1", "node2", "nodea", "nodeb", "vertex1", "vertex2"),
)
_WIDEST_RADIUS = 9.0


def _is_heading(rows: Rows) -> bool:
    first = ["".join(filter(str.isalnum, cell.lower())) for cell in rows[0][:2]]
    numbers_below = len(rows) > 2 and all(is_numeric(cell) for row in rows[1:] for cell in row[:2])
    return all(cell in _HEADINGS for cell in first) or (numbers_below and not any(map(is_numeric, rows[0][:2])))


def _from_matrix(names: Sequence[str], body: Rows) -> dict[str, Any]:
    check(all(cell in ("", "0", "1") for row in body for cell in row), "the matrix", "may hold only 0 and 1")
    arcs = [
        (u, v) for u, row in zip(names, body, strict=True) for v, cell in zip(names, row, strict=False) if cell == "1"
    ]
    if set(arcs) != {(v, u) for u, v in arcs}:
        return {"edges": arcs, "nodes": names, "directed": True}
    return {"edges": [(u, v) for u, v in arcs if u <= v], "nodes": names}


def edge_table(rows: Rows) -> dict[str, Any]:
    """An edge a row, with an optional Type column; or an adjacency matrix with the same names on both sides."""
    check(rows, "the table", "is empty")
    if len(rows) > 2 and rows[0][1:] == [row[0] for row in rows[1:]]:
        return _from_matrix(rows[0][1:], [row[1:] for row in rows[1:]])
    body = rows[_is_heading(rows) :]
    kinds = {cell.lower() for row in body for cell in row[2:] if cell}
    check(
        kinds <= {"directed"} or kinds <= {"undirected"},
        "the table",
        "needs two columns, an edge's ends. A third may say Directed, or Undirected, throughout; weights are not used",
    )
    ends = [[cell for cell in row[:2] if cell] for row in body]
    fields = {"edges": [row for row in ends if len(row) == 2], "nodes": [row[0] for row in ends if len(row) == 1]}
    return fields | ({"directed": True} if "directed" in kinds else {})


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
