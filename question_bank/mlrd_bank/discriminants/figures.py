"""Classes in the plane, with their decision boundaries and their projections on to a line."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from mlrd_author.blocks import Dash, Figure, Point, maths
from mlrd_author.figures.plot import Axis, Line, Marker, Plot, Points, Series
from mlrd_solvers.discriminants.rules import Linear
from mlrd_solvers.discriminants.symmetric import Symmetric
from mlrd_solvers.matrices import Rows
from mlrd_solvers.working import Operand, Step

Field = Callable[[float, float], float]
Corner = tuple[int, int]
Edge = tuple[Corner, Corner]
_MARKERS: tuple[Marker, ...] = ("dot", "ring", "triangle", "square", "diamond")
MOST_CLASSES = len(_MARKERS)
_CELLS, _SIDE = 32, 62


def _floats(entries: Sequence[Any]) -> Point:
    return float(entries[0]), float(entries[1])


@dataclass(frozen=True)
class Cloud:
    """A class. With a covariance, it is ringed at one standard deviation."""

    name: str
    points: Rows
    mean: Step
    covariance: Symmetric | None = None

    def ellipse(self) -> list[Point]:
        if self.covariance is None:
            return []
        (x, y), (a, b, c) = _floats(self.mean.result), map(float, self.covariance.steps)
        wide, lean, tall = math.sqrt(a), b / math.sqrt(a), math.sqrt(max(c - b * b / a, 0))
        turns = (math.tau * index / 40 for index in range(41))
        return [(x + wide * math.cos(t), y + lean * math.cos(t) + tall * math.sin(t)) for t in turns]


def log_density(mean: Step, covariance: Symmetric, prior: Operand) -> Field:
    """A class's score at any point of the plane."""
    (mx, my), (a, b, c), det = _floats(mean.result), map(float, covariance.steps), float(covariance.det)
    base = math.log(float(prior)) - math.log(det) / 2
    return lambda x, y: base - (c * (x - mx) ** 2 - 2 * b * (x - mx) * (y - my) + a * (y - my) ** 2) / (2 * det)


@dataclass(frozen=True)
class Boundary:
    """Where the greatest of some scores changes hands."""

    name: str
    scores: Sequence[Field]
    dash: Dash = "solid"

    def curves(self, x: Axis, y: Axis) -> Iterator[list[Point]]:
        for index in range(len(self.scores) - 1):
            own, rivals = self.scores[index], [*self.scores[:index], *self.scores[index + 1 :]]
            yield from _contours(_lead(own, rivals), x, y)


def _lead(own: Field, rivals: Sequence[Field]) -> Field:
    return lambda x, y: own(x, y) - max([rival(x, y) for rival in rivals])


def _contours(field: Field, x: Axis, y: Axis) -> Iterator[list[Point]]:
    """The curves on which a field is zero, by marching squares."""

    def at(i: float, j: float) -> Point:
        return x.low + (x.high - x.low) * i / _CELLS, y.low + (y.high - y.low) * j / _CELLS

    def crossing(edge: Edge) -> Point:
        start, end = edge
        share = height[start] / (height[start] - height[end])
        return at(start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))

    height = {(i, j): field(*at(i, j)) for i, j in product(range(_CELLS + 1), repeat=2)}
    links: dict[Edge, list[Edge]] = {}
    for i, j in product(range(_CELLS), repeat=2):
        a, b, c, d = (i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)
        if (height[a] > 0) == (height[b] > 0) == (height[c] > 0) == (height[d] > 0):
            continue
        cut = [edge for edge in ((a, b), (b, c), (d, c), (a, d)) if (height[edge[0]] > 0) != (height[edge[1]] > 0)]
        for one, other in zip(cut[::2], cut[1::2], strict=True):
            links.setdefault(one, []).append(other)
            links.setdefault(other, []).append(one)
    # Open curves are followed from an end, so that each is drawn in one stroke.
    for start in sorted(links, key=lambda edge: len(links[edge])):
        trail = [start]
        while links[trail[-1]]:
            onward = links[trail[-1]].pop()
            links[onward].remove(trail[-1])
            trail.append(onward)
        if trail[1:]:
            yield [crossing(edge) for edge in trail]


def _axes(points: Sequence[Point], *, same_scale: bool) -> tuple[Axis, Axis]:
    columns = list(zip(*points, strict=True))
    spans = [max(column) - min(column) or 1 for column in columns]
    axes = []
    for number, (column, span) in enumerate(zip(columns, spans, strict=True), 1):
        middle, reach = (max(column) + min(column)) / 2, 0.64 * (max(spans) if same_scale else span)
        axes.append(Axis(maths(f"x_{number}"), middle - reach, middle + reach))
    return axes[0], axes[1]


def _markers(clouds: Sequence[Cloud], query: Sequence[Operand]) -> list[Series]:
    series: list[Series] = [
        Points([_floats(point) for point in cloud.points], marker, name=cloud.name)
        for cloud, marker in zip(clouds, _MARKERS, strict=False)
    ]
    return [*series, Points([_floats(query)], "cross", name="new point")] if query else series


def _extent(clouds: Sequence[Cloud], query: Sequence[Operand]) -> list[Point]:
    points = [_floats(point) for cloud in clouds for point in cloud.points]
    return points + [point for cloud in clouds for point in cloud.ellipse()] + ([_floats(query)] if query else [])


@dataclass(frozen=True)
class Regions:
    """Training points, each class's ellipse, and decision boundaries."""

    clouds: Sequence[Cloud]
    boundaries: Sequence[Boundary]
    query: Sequence[Operand] = ()

    def layout(self) -> Figure:
        x, y = _axes(_extent(self.clouds, self.query), same_scale=False)
        series = _markers(self.clouds, self.query)
        series += [Line(cloud.ellipse(), grey=0.55) for cloud in self.clouds]
        for boundary in self.boundaries:
            for index, curve in enumerate(boundary.curves(x, y)):
                series.append(Line(curve, boundary.dash, bold=True, name="" if index else boundary.name))
        names = "; ".join(boundary.name for boundary in self.boundaries)
        alt = f"The training points, with each decision boundary: {names}."
        caption = "Grey ellipses lie one standard deviation from each mean."
        return Plot(x, y, series, alt, caption, width=78, height=54, grid=False).layout()


@dataclass(frozen=True)
class Projection:
    """Training points dropped on to a line through the midpoint of the means, with the threshold across it."""

    clouds: Sequence[Cloud]
    rule: Linear
    direction: Step
    query: Sequence[Operand] = ()
    side: float = _SIDE

    def layout(self) -> Figure:
        (mx, my), (u, v) = _floats(self.rule.midpoint.result), _floats(self.direction.result)
        u, v = u / math.hypot(u, v), v / math.hypot(u, v)

        def foot(point: Point) -> Point:
            along = (point[0] - mx) * u + (point[1] - my) * v
            return mx + along * u, my + along * v

        points = _extent(self.clouds, self.query)
        x, y = _axes(points + [foot(point) for point in points], same_scale=True)
        far = 2 * (x.high - x.low)
        series = _markers(self.clouds, self.query)
        series += [Line([point, foot(point)], grey=0.55) for point in points]
        series += [
            Line(
                [(mx - far * u, my - far * v), (mx + far * u, my + far * v)],
                bold=True,
                name=maths(self.direction.symbol),
            ),
            Line([(mx + far * v, my - far * u), (mx - far * v, my + far * u)], "dashed", name="threshold"),
        ]
        alt = "The training points projected on to a line, which the threshold crosses midway between the means."
        return Plot(x, y, series, alt, width=self.side, height=self.side, grid=False).layout()
