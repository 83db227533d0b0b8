"""Nodes joined by edges: networks, state diagrams, Bayesian networks and computation graphs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from mlrd_author.blocks import Dash, Figure, Point
from mlrd_author.figures.canvas import NORMAL, THICK, Canvas
from mlrd_author.figures.geometry import Box, bearing, on_curve, polar
from mlrd_author.figures.metrics import measure
from mlrd_author.maths.to_text import text_of
from mlrd_author.prose import phrase

_ALONG = (0.5, 0.38, 0.62, 0.28, 0.72, 0.2, 0.8, 0.13, 0.87)


@dataclass(frozen=True)
class Vertex:
    """`at` is in millimetres. `label` goes inside (the name, by default) and `note` outside."""

    name: str
    at: Point
    label: Any = None
    note: Any = ""
    shape: Literal["circle", "box", "bare"] = "circle"
    fill: float = 1.0
    bold: bool = False

    @property
    def text(self) -> Any:
        return self.name if self.label is None else self.label


@dataclass(frozen=True)
class Edge:
    """`bend` is in degrees, to the left of travel. On a loop it is the direction that the loop points."""

    start: str
    end: str
    label: Any = ""
    bend: float = 0
    bold: bool = False
    dash: Dash = "solid"
    grey: float = 0.0


@dataclass(frozen=True)
class Diagram:
    """Circles share one radius. Without `alt`, the text equivalent lists the edges and the notes."""

    vertices: Sequence[Vertex]
    edges: Sequence[Edge]
    directed: bool = False
    caption: Any = ""
    alt: str = ""
    labels_on_edges: bool = False

    def _radius(self) -> float:
        sizes = [measure(phrase(vertex.text)) for vertex in self.vertices if vertex.shape == "circle"]
        return max([3.3, *(math.hypot(width, height * 0.7) / 2 + 0.9 for width, height in sizes)])

    @staticmethod
    def _box(vertex: Vertex) -> Box:
        width, height = measure(phrase(vertex.text))
        x, y = vertex.at
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2).grown(
            1.6 if vertex.shape == "box" else 0.9
        )

    def _rim(self, vertex: Vertex, degrees: float, radius: float) -> Point:
        if vertex.shape != "circle":
            box, (dx, dy) = self._box(vertex), polar((0, 0), 1, degrees)
            radius = min((box.right - box.left) / 2 / (abs(dx) or 1e-9), (box.top - box.bottom) / 2 / (abs(dy) or 1e-9))
        return polar(vertex.at, radius, degrees)

    def _route(self, edge: Edge, start: Vertex, end: Vertex, radius: float) -> list[Point]:
        if start is end:
            out, back = edge.bend + 24, edge.bend - 24
        else:
            out, back = bearing(start.at, end.at) + edge.bend, bearing(end.at, start.at) - edge.bend
        first, last = self._rim(start, out, radius), self._rim(end, back, radius)
        if start is not end and not edge.bend:
            return [first, last]
        pull = 9 if start is end else math.dist(first, last) * 0.35
        return [first, polar(first, pull, out), polar(last, pull, back), last]

    def _label_places(self, edge: Edge, route: list[Point]) -> Iterator[Point]:
        sides = (90, -90) if edge.bend >= 0 or edge.start == edge.end else (-90, 90)
        for share in _ALONG:
            point = on_curve(route, share)
            heading = bearing(point, on_curve(route, share + 0.01))
            if self.labels_on_edges and edge.start != edge.end:
                yield point
            else:
                yield from (Canvas.beside(point, edge.label, 0.8, heading + side) for side in sides)

    def draw(self, canvas: Canvas) -> None:
        radius = self._radius()
        named = {vertex.name: vertex for vertex in self.vertices}
        routes = [self._route(edge, named[edge.start], named[edge.end], radius) for edge in self.edges]
        for edge, route in zip(self.edges, routes, strict=True):
            pen = canvas.arrow if self.directed else canvas.line
            pen(route, THICK if edge.bold else NORMAL, edge.dash, grey=edge.grey, curved=len(route) > 2)
        for vertex in self.vertices:
            width = THICK * 0.8 if vertex.bold else NORMAL
            if vertex.shape == "circle":
                canvas.circle(vertex.at, radius, width, fill=vertex.fill)
            elif vertex.shape == "box":
                canvas.rectangle(self._box(vertex), width, fill=vertex.fill)
            canvas.label(vertex.at, vertex.text)
        for edge, route in zip(self.edges, routes, strict=True):
            if phrase(edge.label):
                canvas.label_among(self._label_places(edge, route), edge.label, backed=self.labels_on_edges)
        for vertex in self.vertices:
            if phrase(vertex.note):
                bearings = (90, 270, 45, 135, 315, 225, 0, 180, 68, 112, 248, 292, 22, 158, 202, 338)
                places = (Canvas.beside(self._rim(vertex, way, radius), vertex.note, 0.9, way) for way in bearings)
                canvas.label_among(places, vertex.note)

    def describe(self) -> str:
        def remark(*notes: Any) -> str:
            said = ", ".join(filter(None, (text_of(phrase(note)) for note in notes)))
            return f" ({said})" if said else ""

        names = {vertex.name: text_of(phrase(vertex.text)) or vertex.name for vertex in self.vertices}
        nodes = ", ".join(
            names[vertex.name] + remark(vertex.note, "bold" * vertex.bold, "shaded" * (vertex.fill < 1))
            for vertex in self.vertices
        )
        edges = ", ".join(
            names[edge.start]
            + ("→" if self.directed else "–")
            + names[edge.end]
            + remark(edge.label, "bold" * edge.bold, edge.dash * (edge.dash != "solid"))
            for edge in self.edges
        )
        return f"A {'directed ' * self.directed}graph. Nodes: {nodes}. Edges: {edges or 'none'}."

    def layout(self) -> Figure:
        canvas = Canvas()
        self.draw(canvas)
        return canvas.finish(self.alt or self.describe(), self.caption)
