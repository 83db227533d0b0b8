"""A network with each node's table beside it, and copies that mark what is observed and which paths are active."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from mlrd_author.authoring import Prose, maths, say
from mlrd_author.blocks import Figure, Point
from mlrd_author.figures.canvas import THIN, Canvas
from mlrd_author.figures.diagram import Diagram, Edge, Vertex
from mlrd_author.figures.geometry import Box
from mlrd_author.maths.to_text import text_of
from mlrd_solvers.bayes_nets.graph import Trail
from mlrd_solvers.bayes_nets.inference import Network

from .case import Case, Variable

_ROW, _PARENT_COLUMN, _CHANCE_COLUMN, _SHADE = 3.9, 5.8, 9.4, 0.75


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


def places(case: Case, scale: float = 1) -> dict[str, Point]:
    return {each.name: (each.at[0] * scale, each.at[1] * scale) for each in case.scenario.variables}


def marked(
    case: Case,
    ringed: Collection[str],
    observed: Collection[str],
    active: Iterable[Trail] = (),
    caption: Prose | str = "",
) -> Diagram:
    """The scheme's smaller copy."""
    at = places(case, 0.85)
    return diagram(case.network, at, observed=observed, ringed=ringed, active=active, caption=caption)


@dataclass(frozen=True)
class NetworkFigure:
    case: Case

    def _table(self, canvas: Canvas, variable: Variable) -> None:
        chances, (x, y) = self.case.network.tables[variable.name], variable.table
        heading = maths(f"P({variable.name.lower()})")
        if not variable.parents:
            canvas.label((x, y), say("$@heading = @chance$", heading=heading, chance=chances[()]), small=True)
            return
        width, height = _PARENT_COLUMN * len(variable.parents) + _CHANCE_COLUMN, _ROW * (len(chances) + 1) + 0.6
        box = Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        divide, under = box.right - _CHANCE_COLUMN, box.top - _ROW - 0.4
        canvas.rectangle(box, THIN)
        canvas.line([(box.left, under), (box.right, under)], THIN)
        canvas.line([(divide, box.bottom), (divide, box.top)], THIN)
        across = [box.left + _PARENT_COLUMN * (index + 0.5) for index in range(len(variable.parents))]
        across.append(divide + _CHANCE_COLUMN / 2)
        for left, cell in zip(across, [*map(maths, variable.parents), heading], strict=True):
            canvas.label((left, (box.top + under) / 2), cell, small=True)
        for index, (row, chance) in enumerate(chances.items()):
            values = (
                maths(self.case.network.spelt([node], {node: value}))
                for node, value in zip(variable.parents, row, strict=True)
            )
            for left, entry in zip(across, [*values, chance], strict=True):
                canvas.label((left, under - _ROW * (index + 0.55)), entry, small=True)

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
        canvas, graph = Canvas(), diagram(self.case.network, places(self.case))
        if not self.case.shows_tables:
            return graph.layout()
        graph.draw(canvas)
        for variable in self.case.scenario.variables:
            self._table(canvas, variable)
        return canvas.finish(graph.describe() + self._described())
