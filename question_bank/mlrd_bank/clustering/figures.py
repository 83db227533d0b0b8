"""Scatter plots of the points and of each iteration, and the elbow plot."""

import cmath
import math
from collections.abc import Mapping, Sequence
from typing import Any

from mlrd_author.authoring import maths
from mlrd_author.figures.plot import Axis, Datum, Line, Marker, Note, Plot, Points, Series
from mlrd_solvers.clustering.kmeans import Iteration
from mlrd_solvers.working import components

from .case import EXTENT, Collection

CLUSTER_MARKERS: tuple[Marker, ...] = ("dot", "square", "triangle", "diamond", "ring")
MOST_LABELS = 12
_SIDE, _NUDGE = 43, 0.9  # Millimetres.
Axes = tuple[Axis, Axis]


def scenario_axes(scenario: Collection) -> Axes:
    ticks = range(0, EXTENT + 1, 2)
    return Axis(scenario.x_axis, 0, EXTENT, ticks), Axis(scenario.y_axis, 0, EXTENT, ticks)


def axes_around(points: Sequence[Datum]) -> Axes | None:
    """Axes on one scale, so that distances look right. None if their ticks would need many digits."""
    xs, ys = ([float(point[axis]) for point in points] for axis in (0, 1))
    reach = 0.62 * max(max(xs) - min(xs), max(ys) - min(ys))
    if reach < 0.5 or max(map(abs, xs + ys)) > 1000:
        return None
    x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    return Axis(maths("x"), x - reach, x + reach), Axis(maths("y"), y - reach, y + reach)


def _spelt(point: Datum) -> str:
    return "(" + ", ".join(f"{float(value):.3g}" for value in point) + ")"


def scatter(points: Mapping[str, Datum], axes: Axes) -> Plot:
    alt = "A scatter plot of " + ", ".join(f"{name} at {_spelt(point)}" for name, point in points.items()) + "."
    return Plot(*axes, [Points(list(points.values()), labels=list(points))], alt, width=35, height=35)


def _label(name: str, point: Datum, marks: Sequence[Datum], axes: Axes) -> Note:
    """A point's name, nudged away from the marks around it so that it cannot be read as theirs."""
    here, *others = (complex(axes[0].share(x), axes[1].share(y)) for x, y in (point, *marks))
    push = sum((here - other) / abs(here - other) ** 3 for other in others if other != here)
    at = here + cmath.rect(_NUDGE / _SIDE, cmath.phase(push))
    x, y = (axis.low + share * (axis.high - axis.low) for axis, share in zip(axes, (at.real, at.imag), strict=True))
    return Note((x, y), name)


def iteration_plot(iteration: Iteration, axes: Axes, caption: Any) -> Plot:
    """The clusters by marker, and each centroid's move."""
    points = iteration.assignment.points
    series: list[Series] = []
    described, moved = [], []
    for index, cluster in enumerate(iteration.clusters):
        old, new = components(iteration.assignment.centroids[index]), components(iteration.centroids[index])
        own = [points[name] for name in cluster.result]
        series.append(Points(own, CLUSTER_MARKERS[index], name=maths(f"C_{index + 1}")))
        if math.dist(list(map(float, old)), list(map(float, new))):
            moved.append((old, new))
        held = ", ".join(cluster.result) or "nothing"
        described.append(f"Cluster {index + 1} holds {held}; its centroid goes from {_spelt(old)} to {_spelt(new)}.")
    centroids = [components(centroid) for centroid in iteration.centroids]
    series.append(Points(centroids, "cross", name="centroid"))
    if len(points) <= MOST_LABELS:
        series += [_label(name, point, [*points.values(), *centroids], axes) for name, point in points.items()]
    series += [Line(move, "dashed", grey=0.5, name="" if index else "its move") for index, move in enumerate(moved)]
    return Plot(*axes, series, " ".join(described), caption, width=_SIDE, height=_SIDE, grid=False)


def elbow_plot(curve: Mapping[int, int]) -> Plot:
    data = list(curve.items())
    return Plot(
        Axis(maths("K"), 0.5, len(curve) + 0.7, list(curve)),
        Axis("WCSS", 0, 1.15 * max(curve.values())),
        [Line(data), Points(data, labels=list(curve.values()))],
        "WCSS against K: " + ", ".join(f"{value} at K = {k}" for k, value in data) + ".",
        width=88,
        height=28,
        grid=False,
    )
