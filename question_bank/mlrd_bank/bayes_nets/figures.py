"""A network with each node's table beside it, and copies that mark what is observed and which paths are active."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from mlrd_author.authoring import Prose, maths, say
from mlrd_author.blocks import Figure, Point
from mlrd_author.figures.canvas import THIN, Canvas
from mlrd_author.figures.diagram import Diagram, Edge, Vertex
from mlrd_author.figures.geometry import Box, around
from mlrd_author.maths.to_text import text_of
from mlrd_solvers.bayes_nets.graph import Trail
from mlrd_solvers.bayes_nets.inference import Network

from .case import Case, Variable

_ROW, _HEAD, _PARENT_COLUMN, _CHANCE_COLUMN, _SHADE = 4.3, 5.2, 8.0, 9.4, 0.75
_WITH_TABLES, _COPY = (1.06, 1.22), (0.7, 0.85)  # How far the scenario's places are stretched, across and down.


def diagram(
    network: Network,
    at: Mapping[str, Point],
    *,
    observed: Collection[str] = (),
    ringed: Collection[str] = (),
    active: Iterable[Trail] = (),
    caption: Prose | str = "",
) -> Diagram:
    """Observed nodes are shaded, the nodes in question have heavy rims, and active paths have heavy arrows."""
    heavy = {frozenset(link) for trail in active for link in pairwise(trail)}
    vertices = [
        Vertex(
            node,
            at[node],
            maths(network.spelt([node], {})),
            fill=_SHADE if node in observed else 1,
            bold=node in ringed,
        )
        for node in network.dag.nodes
    ]
    edges = [Edge(*link, bold=frozenset(link) in heavy) for link in network.dag.edges]
    return Diagram(vertices, edges, directed=True, caption=caption)


def places(case: Case, scale: Point = (1, 1)) -> dict[str, Point]:
    return {each.name: (each.at[0] * scale[0], each.at[1] * scale[1]) for each in case.scenario.variables}


@dataclass(frozen=True)
class Framed:
    """A graph in a frame, so that it cannot be read as part of its neighbour."""

    graph: Diagram

    def layout(self) -> Figure:
        canvas = Canvas()
        self.graph.draw(canvas)
        canvas.rectangle(around([vertex.at for vertex in self.graph.vertices]).grown(5.2), THIN)
        return canvas.finish(self.graph.describe(), self.graph.caption)


def marked(
    case: Case,
    ringed: Collection[str],
    observed: Collection[str],
    active: Iterable[Trail] = (),
    caption: Prose | str = "",
) -> Framed:
    """The scheme's smaller copy."""
    at = places(case, _COPY)
    return Framed(diagram(case.network, at, observed=observed, ringed=ringed, active=active, caption=caption))


@dataclass(frozen=True)
class NetworkFigure:
    case: Case

    def _table(self, canvas: Canvas, variable: Variable) -> None:
        chances, letter = self.case.network.tables[variable.name], variable.name.lower()
        x, y = variable.table[0] * _WITH_TABLES[0], variable.table[1] * _WITH_TABLES[1]
        if not variable.parents:
            canvas.label((x, y), say("$P(@letter) = @chance$", letter=maths(letter), chance=chances[()]))
            return
        width, height = _PARENT_COLUMN * len(variable.parents) + _CHANCE_COLUMN, _HEAD + _ROW * (len(chances) + 0.2)
        box = Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        divide, under = box.right - _CHANCE_COLUMN, box.top - _HEAD
        canvas.rectangle(box, THIN)
        canvas.line([(box.left, under), (box.right, under)], THIN)
        canvas.line([(divide, box.bottom), (divide, under)], THIN)
        canvas.label((x, under + _HEAD / 2), maths(rf"P({letter} \mid {', '.join(variable.parents)})"))
        across = [box.left + _PARENT_COLUMN * (index + 0.5) for index in range(len(variable.parents))]
        across.append(divide + _CHANCE_COLUMN / 2)
        for index, (row, chance) in enumerate(chances.items()):
            values = (
                maths(self.case.network.spelt([node], {node: value}))
                for node, value in zip(variable.parents, row, strict=True)
            )
            for left, entry in zip(across, [*values, chance], strict=True):
                canvas.label((left, under - _ROW * (index + 0.6)), entry)

    def _described(self) -> str:
        network = self.case.network
        entries = (
            say(
                "$@{symbol:tex} = @chance$",
                symbol=network.symbol({node: True}, dict(zip(network.dag.parents[node], row, strict=True))),
                chance=chance,
            )
            for node, chances in network.tables.items()
            for row, chance in chances.items()
        )
        return f" Tables: {'; '.join(map(text_of, entries))}."

    def layout(self) -> Figure:
        if not self.case.shows_tables:
            return diagram(self.case.network, places(self.case)).layout()
        canvas, graph = Canvas(), diagram(self.case.network, places(self.case, _WITH_TABLES))
        graph.draw(canvas)
        for variable in self.case.scenario.variables:
            self._table(canvas, variable)
        return canvas.finish(graph.describe() + self._described())
