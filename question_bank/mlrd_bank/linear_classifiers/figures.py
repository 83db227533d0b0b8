"""Examples in the plane, with decision boundaries and their margins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlrd_author.authoring import maths
from mlrd_author.blocks import Dash, Figure
from mlrd_author.figures.plot import Axis, Datum, Line, Marker, Plot, Points, Series
from mlrd_solvers.linear_classifiers.separators import Example, Separator

_MARKERS: dict[int, Marker] = {1: "dot", -1: "ring"}


@dataclass(frozen=True)
class Boundary:
    """A solid boundary is drawn bold. With `margins`, the lines f = ±1 are dashed beside it."""

    separator: Separator
    name: str = "boundary"
    dash: Dash = "solid"
    margins: bool = False

    def lines(self, across: Axis, up: Axis) -> list[Line]:
        first, second, bias = map(float, (*self.separator.w, self.separator.b))

        def ends(score: int) -> list[Datum]:
            if abs(second) * (up.high - up.low) >= abs(first) * (across.high - across.low):
                return [(x, (score + bias - first * x) / second) for x in (across.low, across.high)]
            return [((score + bias - second * y) / first, y) for y in (up.low, up.high)]

        edges = [Line(ends(1), "dashed", name=maths(r"f = \pm 1")), Line(ends(-1), "dashed")] * self.margins
        return [Line(ends(0), self.dash, bold=self.dash == "solid", name=self.name), *edges]


def classes(points: Sequence[Datum], labels: Sequence[int], names: Sequence[str] = ()) -> list[Series]:
    series: list[Series] = []
    for side, marker in _MARKERS.items():
        own = [index for index, label in enumerate(labels) if label == side]
        texts = [names[index] for index in own] if names else []
        series.append(Points([points[index] for index in own], marker, texts, maths(f"y = {side:+}")))
    return series


def _examples(examples: Sequence[Example]) -> list[Series]:
    return classes([each.x for each in examples], [each.y for each in examples], [each.name for each in examples])


@dataclass(frozen=True)
class Plane:
    """Labelled examples and boundaries. Both axes have one scale, so that angles and distances can be judged."""

    examples: Sequence[Example]
    boundaries: Sequence[Boundary]
    alt: str

    def layout(self) -> Figure:
        """It grows until every label finds room between the lines."""
        across, up = (Axis(maths(symbol), 0, 10, ticks=range(11)) for symbol in ("x_1", "x_2"))
        lines = [line for boundary in self.boundaries for line in boundary.lines(across, up)]
        listed = "; ".join(f"{each.name} at {each.x}, label {each.y:+}" for each in self.examples)
        plot = Plot(across, up, [*_examples(self.examples), *lines], alt=f"{listed}. {self.alt}")
        for size in (54, 62, 70, 80, 92):
            figure = replace(plot, width=size, height=size).layout()
            if not figure.faults:
                break
        return figure


def lifted(examples: Sequence[Example], separator: Separator) -> tuple[Plot, Plot]:
    """Examples with one feature t: on the parabola (t, t²) that a line cuts, and on the curve of their score."""
    values, labels = [each.x[0] for each in examples], [each.y for each in examples]
    reach = max(values) + 1
    steps = [reach * i / 40 for i in range(41)]
    first, second, bias = map(float, (*separator.w, separator.b))

    def scored(t: float) -> Datum:
        return t, first * t + second * t * t - bias

    across, up = Axis(maths("t"), 0, reach), Axis(maths("t^2"), 0, reach**2)
    parabola = Line([(t, t * t) for t in steps], "dotted")
    cut = [parabola, *classes([(t, t * t) for t in values], labels), *Boundary(separator).lines(across, up)]
    heights = [scored(t)[1] for t in (*values, -first / (2 * second))]
    curve = [Line(list(map(scored, steps))), Line([(0, 0), (reach, 0)], "dashed")]
    curve_axis = Axis(maths("g(t)"), min(heights) - 4, max(heights) + 4)
    marked = classes(list(map(scored, values)), labels)
    return (
        Plot(across, up, cut, "A line cuts the parabola twice, above the middle examples.", "", 46, 42, False),
        Plot(across, curve_axis, [*curve, *marked], "Each score has the sign of its label.", "", 46, 42, False),
    )


def scatter(points: Sequence[Datum], labels: Sequence[int], boundary: Boundary | None) -> Plot:
    """A user's points, on axes of one scale."""
    columns = [[float(point[axis]) for point in points] for axis in (0, 1)]
    half = 0.65 * max(max(column) - min(column) for column in columns) or 1
    middles = [(max(column) + min(column)) / 2 for column in columns]
    across, up = (Axis(maths(f"x_{i}"), middle - half, middle + half) for i, middle in enumerate(middles, 1))
    series = [*classes(points, labels), *(boundary.lines(across, up) if boundary else [])]
    alt = "The points of both classes" + (", and the boundary found above." if boundary else ".")
    return Plot(across, up, series, alt=alt, width=64, height=64)
