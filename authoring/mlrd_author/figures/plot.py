"""Plots on linear or logarithmic axes. Series differ by marker and dash, never by colour."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from mlrd_author.blocks import Dash, Figure, Point, Prose, maths
from mlrd_author.figures.canvas import NORMAL, THICK, THIN, Canvas
from mlrd_author.figures.geometry import Box, around, between, clip, polar
from mlrd_author.figures.metrics import measure
from mlrd_author.prose import phrase

Marker = Literal["dot", "ring", "square", "triangle", "diamond", "cross", "plus", "halo"]
Datum = Sequence[Any]  # An x and a y: anything that `float` takes, steps included.
_POLYGONS = {"square": (4, 45, 1.25, 1.0), "triangle": (3, 90, 1.4, 0.0), "diamond": (4, 0, 1.3, 0.6)}


@dataclass(frozen=True)
class Axis:
    """Without `ticks`, round values are chosen. `names` replaces the ticks' numbers."""

    label: Any
    low: float
    high: float
    ticks: Sequence[float] | None = None
    log: bool = False
    names: Sequence[Any] = ()

    def share(self, value: Any) -> float:
        scale = math.log10 if self.log else float
        return (scale(float(value)) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def marks(self, length: float) -> list[tuple[float, Prose]]:
        ticks = self.ticks if self.ticks is not None else self._round_values(length)
        if self.names:
            return list(zip(ticks, map(phrase, self.names), strict=True))
        if self.log and self.ticks is None:
            return [(tick, maths(f"10^{{{round(math.log10(tick))}}}")) for tick in ticks]
        return [(tick, maths(f"{float(tick) + 0:.10g}" if tick else "0")) for tick in ticks]

    def _round_values(self, length: float) -> list[float]:
        if self.log:
            return [
                10.0**power
                for power in range(math.ceil(math.log10(self.low) - 1e-9), math.floor(math.log10(self.high) + 1e-9) + 1)
            ]
        digits = len(f"{max(abs(self.low), abs(self.high)):.0f}") + 2 * (self.high - self.low < 4) + (self.low < 0)
        least = (self.high - self.low) * (2.2 + 1.8 * digits) / length
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        if self.high - self.low >= 4:
            step = max(step, 1)
        return [
            round(step * index, 10)
            for index in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        ]


@dataclass(frozen=True)
class Points:
    """`labels` go beside the points. A series with a `name` is listed in the key."""

    data: Sequence[Datum]
    marker: Marker = "dot"
    labels: Sequence[Any] = ()
    name: Any = ""


@dataclass(frozen=True)
class Line:
    """Joins its points, clipped to the axes."""

    data: Sequence[Datum]
    dash: Dash = "solid"
    bold: bool = False
    arrow: bool = False
    grey: float = 0.0
    name: Any = ""


@dataclass(frozen=True)
class Bars:
    data: Sequence[Datum]
    fill: float = 1.0
    width: float = 0.8
    name: Any = ""


@dataclass(frozen=True)
class Region:
    """A shaded polygon."""

    data: Sequence[Datum]
    fill: float = 0.9
    name: Any = ""


@dataclass(frozen=True)
class Note:
    """Text beside a point, on whichever side is clear."""

    at: Datum
    text: Any


Series = Points | Line | Bars | Region | Note


def draw_marker(canvas: Canvas, at: Point, marker: Marker) -> None:
    if marker in _POLYGONS:
        sides, turn, size, fill = _POLYGONS[marker]
        canvas.line([polar(at, size, turn + 360 * side / sides) for side in range(sides)], fill=fill)
    elif marker in ("cross", "plus"):
        for turn in (45, 135) if marker == "cross" else (0, 90):
            canvas.line([polar(at, 1.6, turn), polar(at, -1.6, turn)], 0.4)
    elif marker == "halo":
        canvas.circle(at, 2.1)
    else:
        canvas.circle(at, 0.8 if marker == "dot" else 0.95, fill=0.0 if marker == "dot" else 1.0)


def _draw_series(canvas: Canvas, series: Series, points: list[Point], frame: Box, bar: float) -> None:
    match series:
        case Points():
            for point in points:
                draw_marker(canvas, point, series.marker)
        case Region():
            canvas.line(points, 0, fill=series.fill)
        case Bars():
            for x, y in points:
                canvas.rectangle(Box(x - bar / 2, frame.bottom, x + bar / 2, y), THIN * 1.5, fill=series.fill)
        case Line():
            runs: list[list[Point]] = []
            for piece in filter(None, (clip(a, b, frame.grown(1e-6)) for a, b in itertools.pairwise(points))):
                if runs and math.dist(runs[-1][-1], piece[0]) < 1e-6:
                    runs[-1].append(piece[1])
                else:
                    runs.append(list(piece))
            for run in runs:
                pen = canvas.arrow if series.arrow else canvas.line
                pen(run, THICK * 0.7 if series.bold else NORMAL, series.dash, grey=series.grey)


@dataclass(frozen=True)
class Plot:
    """`width` and `height` are of the axes, in millimetres. Two plots 55 wide fit side by side.

    `alt` is the text equivalent, and must give whatever a candidate reads off the plot.
    """

    x: Axis
    y: Axis
    series: Sequence[Series]
    alt: str
    caption: Any = ""
    width: float = 70
    height: float = 48
    grid: bool = True

    def place(self, datum: Datum) -> Point:
        return self.x.share(datum[0]) * self.width, self.y.share(datum[1]) * self.height

    def _axes(self, canvas: Canvas, frame: Box) -> None:
        across = [(self.x.share(tick) * self.width, text) for tick, text in self.x.marks(self.width)]
        up = [(self.y.share(tick) * self.height, text) for tick, text in self.y.marks(self.height)]
        for x, text in across:
            if self.grid:
                canvas.line([(x, 0), (x, self.height)], THIN, grey=0.8)
            canvas.line([(x, 0), (x, -0.9)])
            canvas.label((x, -3.3), text, small=True)
        for y, text in up:
            if self.grid:
                canvas.line([(0, y), (self.width, y)], THIN, grey=0.8)
            canvas.line([(0, y), (-0.9, y)])
            canvas.label((-1.6, y), text, "right", small=True)
        canvas.line([(0, frame.top), (0, 0), (frame.right, 0)])
        canvas.label((self.width / 2, -7.8), self.x.label)
        margin = max((measure(text, True)[0] for _, text in up), default=0) + 4.8
        canvas.label((-margin, self.height / 2), self.y.label, upright=False)

    def _key(self, canvas: Canvas) -> None:
        """Below the axes, in rows no wider than the plot."""
        x, y = 0.0, -13.0
        for series in self.series:
            if isinstance(series, Note) or not phrase(series.name):
                continue
            width = measure(phrase(series.name), True)[0] + (9 if isinstance(series, Line) else 5.5)
            if x and x + width > self.width + 4:
                x, y = 0, y - 4.6
            sample = Box(x, y - 1.3, x + (7 if isinstance(series, Line) else 3.4), y + 1.3)
            ends = [(sample.left, y), (sample.right, y)]
            if isinstance(series, Bars | Region):
                canvas.rectangle(sample, THIN, fill=series.fill)
            else:
                _draw_series(
                    canvas, series, ends if isinstance(series, Line) else [between(ends[0], ends[1], 0.5)], sample, 0
                )
            canvas.label((sample.right + 1.3, y), series.name, "left", small=True)
            x += width + 3

    def layout(self) -> Figure:
        canvas, frame = Canvas(), Box(0, 0, self.width, self.height)
        placed = [
            (series, [self.place(datum) for datum in ([series.at] if isinstance(series, Note) else series.data)])
            for series in self.series
        ]
        for series, points in placed:
            if isinstance(series, Region):
                _draw_series(canvas, series, points, frame, 0)
        self._axes(canvas, frame)
        # Markers go on top of lines, whatever order they were listed in.
        for series, points in sorted(placed, key=lambda pair: isinstance(pair[0], Points)):
            if isinstance(series, Points) and points and not around(points).within(frame.grown(0.5)):
                raise ValueError(f"a point lies outside the axes of the plot: {self.alt[:60]}")
            if not isinstance(series, Region):
                bar = series.width * self.width / (self.x.high - self.x.low) if isinstance(series, Bars) else 0
                _draw_series(canvas, series, points, frame, bar)
        self._key(canvas)
        for series, points in placed:
            texts = series.labels if isinstance(series, Points) else [series.text] if isinstance(series, Note) else []
            for point, text in zip(points, texts, strict=False):
                canvas.label_near(point, text, 1.1)
        return canvas.finish(self.alt, self.caption)
