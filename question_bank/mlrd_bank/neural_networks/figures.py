"""Network diagrams, computation graphs, and the function that a few ReLU units draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from statistics import fmean

from mlrd_author.authoring import Prose, maths, say
from mlrd_author.blocks import Figure, Point
from mlrd_author.figures.canvas import Canvas
from mlrd_author.figures.diagram import Diagram, Edge, Vertex
from mlrd_author.figures.geometry import bearing, between
from mlrd_author.figures.plot import Axis, Line, Plot, Points
from mlrd_author.maths.to_text import text_of
from mlrd_solvers.neural_networks.graph import RULES, Gate, Graph, Trace, entry_symbol, symbol
from mlrd_solvers.neural_networks.layers import Forward, Gradients, Network
from mlrd_solvers.working import Node

_LAYERS, _UNIT_GAP = (0, 62, 98), 15
_COLUMN, _ROW, _WORKED_ROW = 22, 9.5, 14
_OFF = 0.88


def _both(value: Node, slope: Node) -> Prose:
    return say(r"$@value\ [@slope]$", value=value, slope=slope)


@dataclass(frozen=True)
class _Labelled:
    """Sets each weight past the crossings, and off its edge, which could pass for a minus sign."""

    diagram: Diagram

    def layout(self) -> Figure:
        canvas, places = Canvas(), {vertex.name: vertex.at for vertex in self.diagram.vertices}
        for edge in self.diagram.edges:
            start, end = places[edge.start], places[edge.end]
            point = between(start, end, 0.78 if edge.start.startswith("x") else 0.55)
            side = bearing(start, end) + (-90 if start[1] < 0 else 90)
            canvas.label(Canvas.beside(point, edge.label, 0.4, side), edge.label, small=True)
        replace(self.diagram, edges=[replace(edge, label="") for edge in self.diagram.edges]).draw(canvas)
        return canvas.finish(self.diagram.describe(), self.diagram.caption)


def _layered(
    notes: Mapping[str, Prose], labels: Sequence[Sequence[Sequence[Node]]], off: Sequence[str] = (), caption: str = ""
) -> _Labelled:
    """For two inputs and one output. `labels` has a matrix for each layer of edges."""
    layers = [["x_1", "x_2"], [f"h_{j + 1}" for j in range(len(labels[0]))], [r"\hat{y}"]]
    places = {
        name: (across, ((len(layer) - 1) / 2 - place) * _UNIT_GAP)
        for across, layer in zip(_LAYERS, layers, strict=True)
        for place, name in enumerate(layer)
    }
    units = [
        Vertex(name, at, maths(name), notes.get(name, ""), fill=_OFF if name in off else 1)
        for name, at in places.items()
    ]
    edges = [
        Edge(start, end, label)
        for starts, ends, matrix in zip(layers, layers[1:], labels, strict=False)
        for end, row in zip(ends, matrix, strict=True)
        for start, label in zip(starts, row, strict=True)
    ]
    return _Labelled(Diagram(units, edges, directed=True, caption=caption))


def weights_diagram(network: Network) -> _Labelled:
    """Weights on the edges, and each bias beside its unit."""
    notes = {f"h_{j}": say("$b_@j = @b$", j=j, b=b) for j, b in enumerate(network.hidden.biases, 1)}
    notes[r"\hat{y}"] = say("$c = @c$", c=network.output.biases[0])
    return _layered(notes, [network.hidden.weights, network.output.weights])


def gradients_diagram(values: Forward, gradients: Gradients) -> _Labelled:
    """Each weight's derivative on its edge, and each unit's value and error beside it."""
    notes = {f"h_{j}": _both(*pair) for j, pair in enumerate(zip(values.h, gradients.a, strict=True), 1)}
    notes |= {f"x_{i}": say("$@x$", x=x) for i, x in enumerate(values.x, 1)}
    notes[r"\hat{y}"] = _both(values.output[0], gradients.z[0])
    off = [f"h_{j}" for j, a in enumerate(values.a, 1) if a < 0]
    caption = "Each edge has its weight's derivative. Each unit has its output and, in brackets, its sum's derivative."
    return _layered(notes, [gradients.hidden_weights, gradients.output_weights], off, caption)


def _sign(gate: Gate) -> Prose:
    """A gate's operation, with its constant if it has one."""
    if gate.op == "pow":
        return maths(rf"(\cdot)^{{{entry_symbol(gate.inputs[1])}}}")
    sign = RULES[gate.op].sign
    if len(gate.inputs) == 1 or all(isinstance(entry, str) for entry in gate.inputs):
        return maths(sign)
    return maths(
        RULES[gate.op].formula.format(*(r"{\cdot}" if isinstance(e, str) else entry_symbol(e) for e in gate.inputs))
    )


def tree_places(graph: Graph) -> dict[str, Point]:
    """Columns and rows: each value stands just before its first use, and each gate level with its inputs."""
    feeds = {gate.name: [entry for entry in gate.inputs if isinstance(entry, str)] for gate in graph.gates}
    columns = {graph.gates[-1].name: 0}
    for gate in reversed(graph.gates):
        for name in feeds[gate.name]:
            columns[name] = min(columns.get(name, 0), columns[gate.name] - 1)
    rows: dict[str, float] = {}
    free = count()

    def place(name: str) -> float:
        if name not in rows:
            rows[name] = fmean(map(place, feeds[name])) if feeds.get(name) else -1.3 * next(free)
        return rows[name]

    place(graph.gates[-1].name)
    return {name: (column, rows[name]) for name, column in columns.items()}


def graph_diagram(trace: Trace, places: Mapping[str, Point], *, worked: bool) -> Diagram:
    """`places` are columns and rows. A worked graph has each value, and its derivative in brackets."""

    def vertex(name: str, gate: Gate | None) -> Vertex:
        at, title = (
            (places[name][0] * _COLUMN, places[name][1] * (_WORKED_ROW if worked else _ROW)),
            maths(symbol(name)),
        )
        if worked:
            title = say("$@title = @both$", title=title, both=_both(trace.values[name], trace.gradients[name]))
        if gate is None:
            return Vertex(name, at, title, shape="bare")
        sign = _sign(gate)
        return Vertex(name, at, sign, title, shape="circle" if len(text_of(sign)) == 1 else "box")

    graph = trace.graph
    vertices = [vertex(name, None) for name in graph.variables] + [vertex(gate.name, gate) for gate in graph.gates]
    edges = [Edge(e, gate.name) for gate in graph.gates for e in dict.fromkeys(gate.inputs) if isinstance(e, str)]
    alt = "A computation graph. " + "; ".join(
        f"{gate.name} is computed from {' and '.join(e for e in gate.inputs if isinstance(e, str)) or 'constants'}"
        for gate in graph.gates
    )
    caption = say("Each value, with the output's derivative for it in brackets.") if worked else ""
    return Diagram(vertices, edges, directed=True, alt=alt + ".", caption=caption)


def broken_line(corners: Sequence[tuple[int, int]]) -> Plot:
    """Straight pieces through `corners`, with a dot at each kink."""
    heights = [y for _, y in corners]
    return Plot(
        Axis(maths("x"), corners[0][0], corners[-1][0]),
        Axis(maths("f"), min(heights) - 1, max(heights) + 1),
        [Line(corners), Points(corners[1:-1])],
        alt=f"Straight pieces joining {', '.join(map(str, corners))}.",
        height=28,
    )
