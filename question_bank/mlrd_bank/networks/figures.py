"""Drawings of a graph. A scheme's copy picks out edges by weight and dash, and nodes by shading."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from mlrd_author.figures.diagram import Diagram, Edge, Vertex
from mlrd_author.figures.layout import Positions
from mlrd_solvers.networks.graph import Graph, Link

_SHADES = (1.0, 0.72, 0.88)


def picture(
    graph: Graph,
    at: Positions,
    caption: Any = "",
    *,
    bold: Collection[Link] = (),
    dashed: Collection[Link] = (),
    shaded: Collection[str] = (),
    groups: Sequence[Sequence[str]] = (),
    labels: Mapping[str, str] | None = None,
) -> Diagram:
    """`groups` are told apart by their shading and rims, which repeat after six."""
    group = {node: index for index, block in enumerate(groups) for node in block} | dict.fromkeys(shaded, 1)
    vertices = [
        Vertex(
            node,
            at[node],
            label=labels[node] if labels else None,
            fill=_SHADES[group.get(node, 0) % 3],
            bold=group.get(node, 0) % 6 in (2, 3, 4),
        )
        for node in graph.nodes
    ]

    def among(edges: Collection[Link], u: str, v: str) -> bool:
        return (u, v) in edges or (not graph.directed and (v, u) in edges)

    edges = [
        Edge(u, v, bold=among(bold, u, v), dash="dashed" if among(dashed, u, v) else "solid") for u, v in graph.edges
    ]
    return Diagram(vertices, edges, graph.directed, caption)
