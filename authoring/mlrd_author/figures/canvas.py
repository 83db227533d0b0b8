"""A surface for primitive shapes that knows what would collide."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from mlrd_author.blocks import Anchor, Circle, Dash, Figure, Label, Point, Shape, Stroke
from mlrd_author.figures.geometry import Box, around, bearing, clip, distance_to_segment, on_curve, polar
from mlrd_author.figures.metrics import measure
from mlrd_author.maths.to_text import text_of
from mlrd_author.prose import phrase

THIN, NORMAL, THICK = 0.12, 0.22, 0.75
NODE_RADIUS = 2.4  # A circle this large is a node, which no line may run through.
_COMPASS = (45, 135, 315, 225, 90, 0, 180, 270, 20, 160, 340, 200, 70, 110, 250, 290)


def label_box(label: Label) -> Box:
    width, height = measure(label.prose, label.small)
    if not label.upright:
        width, height = height, width
    x, y = label.at
    left = x - width * {"left": 0, "centre": 0.5, "right": 1}[label.anchor]
    return Box(left, y - height / 2, left + width, y + height / 2)


def _segments(stroke: Stroke) -> list[tuple[Point, Point]]:
    points = list(stroke.points)
    if stroke.curved:
        arcs = (points[start : start + 4] for start in range(0, len(points) - 1, 3))
        points = [points[0], *(on_curve(arc, step / 8) for arc in arcs for step in range(1, 9))]
    return list(itertools.pairwise(points + points[:1] if stroke.closed else points))


class Canvas:
    """Millimetres, with y upwards. Lines lighter than mid-grey, such as a grid, collide with nothing."""

    def __init__(self) -> None:
        self._shapes: list[Stroke | Circle] = []
        self._extents: list[Box] = []
        self._lines: list[tuple[Box, list[tuple[Point, Point]]]] = []
        self._circles: list[Circle] = []
        self._labels: list[tuple[Label, Box]] = []

    def line(
        self,
        points: Iterable[Point],
        width: float = NORMAL,
        dash: Dash = "solid",
        *,
        grey: float = 0.0,
        fill: float | None = None,
        closed: bool = False,
        curved: bool = False,
    ) -> None:
        """A width of 0 fills without an outline."""
        stroke = Stroke(tuple(points), width, dash, grey, fill, closed or fill is not None, curved)
        segments = _segments(stroke)
        extent = around([point for segment in segments for point in segment])
        self._shapes.append(stroke)
        self._extents.append(extent)
        if (width and grey < 0.5) or (fill is not None and fill < 0.5):
            self._lines.append((extent.grown(0.01), segments))

    def arrow(
        self,
        points: Sequence[Point],
        width: float = NORMAL,
        dash: Dash = "solid",
        *,
        grey: float = 0.0,
        curved: bool = False,
    ) -> None:
        tip, length = points[-1], 1.7 + 1.6 * width
        back = bearing(tip, on_curve(points[-4:], 0.92) if curved else points[-2])
        self.line([*points[:-1], polar(tip, length * 0.7, back)], width, dash, grey=grey, curved=curved)
        barbs = [polar(tip, length, back + 20), polar(tip, length * 0.75, back), polar(tip, length, back - 20)]
        self.line([tip, *barbs], 0, fill=grey)

    def rectangle(self, box: Box, width: float = NORMAL, dash: Dash = "solid", *, fill: float | None = None) -> None:
        corners = [(box.left, box.bottom), (box.right, box.bottom), (box.right, box.top), (box.left, box.top)]
        self.line(corners, width, dash, fill=fill, closed=True)

    def circle(
        self, centre: Point, radius: float, width: float = NORMAL, dash: Dash = "solid", *, fill: float | None = None
    ) -> None:
        circle = Circle(centre, radius, width, fill, dash)
        self._shapes.append(circle)
        self._circles.append(circle)
        self._extents.append(around([centre]).grown(radius))

    def label(
        self,
        at: Point,
        text: Any,
        anchor: Anchor = "centre",
        *,
        small: bool = False,
        upright: bool = True,
        backed: bool = False,
    ) -> None:
        """`text` is plain text, an exact number, a step or prose. A backed label may sit on one line."""
        self._place(Label(at, phrase(text), anchor, small, upright, backed))

    def label_among(self, centres: Iterable[Point], text: Any, *, small: bool = True, backed: bool = False) -> None:
        """Put a label at the first of these places where it is clear, or else where it hits least."""
        prose, best = phrase(text), None
        for centre in centres:
            label = Label(centre, prose, small=small, backed=backed)
            hits = sum(1 for _ in self._hits(label, label_box(label).grown(0.35)))
            if best is None or hits < best[0]:
                best = hits, label
            if not hits:
                break
        if best:
            self._place(best[1])

    def label_near(
        self, point: Point, text: Any, gap: float = 1.6, *, small: bool = True, bearings: Sequence[float] = _COMPASS
    ) -> None:
        """Label a point from whichever side is clear."""
        places = (
            self.beside(point, text, gap + further, degrees, small) for further in (0, 1.2, 2.6) for degrees in bearings
        )
        self.label_among(places, text, small=small)

    @staticmethod
    def beside(point: Point, text: Any, gap: float, degrees: float, small: bool = True) -> Point:
        """The centre of a label that stands `gap` clear of a point, in a direction."""
        width, height = measure(phrase(text), small)
        dx, dy = polar((0, 0), 1, degrees)
        return polar(point, gap + abs(dx) * width / 2 + abs(dy) * height / 2, degrees)

    def _place(self, label: Label) -> None:
        if label.prose:
            self._labels.append((label, label_box(label)))

    def _hits(self, label: Label, box: Box) -> Iterator[str]:
        for other, other_box in self._labels:
            if other is not label and box.meets(other_box):
                yield f"the label {text_of(other.prose)!r}"
        crossing = sum(
            extent.meets(box) and any(clip(*segment, box) for segment in segments) for extent, segments in self._lines
        )
        yield from ["a line"] * (crossing - label.backed)
        for circle in self._circles:
            x, y = circle.centre
            reach = math.hypot(max(x - box.left, box.right - x), max(y - box.bottom, box.top - y) * 0.7)
            if box.distance(circle.centre) < circle.radius < reach:
                yield "a circle"

    def _faults(self) -> Iterator[str]:
        for label, box in self._labels:
            yield from (
                f"the label {text_of(label.prose)!r} hits {what}" for what in self._hits(label, box.grown(-0.1))
            )
        nodes = [circle for circle in self._circles if circle.radius >= NODE_RADIUS and circle.fill is not None]
        for first, second in itertools.combinations(nodes, 2):
            if 0.01 < math.dist(first.centre, second.centre) < first.radius + second.radius:
                yield "two nodes overlap"
        for node in nodes:
            near = (segments for extent, segments in self._lines if extent.distance(node.centre) < node.radius)
            if any(
                distance_to_segment(node.centre, *segment) < node.radius - 0.4
                for segments in near
                for segment in segments
            ):
                yield "a line runs through a node"

    def finish(self, alt: str, caption: Any = "") -> Figure:
        """`alt` is the text equivalent: it must hold whatever a candidate needs to read off the figure."""
        boxes = self._extents + [box for _, box in self._labels]
        frame = around([corner for box in boxes for corner in (box[:2], box[2:])]).grown(0.6)

        def moved(point: Point) -> Point:
            return round(point[0] - frame.left, 2), round(point[1] - frame.bottom, 2)

        shapes: list[Shape] = [
            replace(shape, points=tuple(map(moved, shape.points)))
            if isinstance(shape, Stroke)
            else replace(shape, centre=moved(shape.centre), radius=round(shape.radius, 2))
            for shape in self._shapes
        ]
        shapes += [replace(label, at=moved(label.at)) for label, _ in self._labels]
        return Figure(*moved(frame[2:]), tuple(shapes), alt, phrase(caption), tuple(self._faults()))
