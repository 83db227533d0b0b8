"""The state diagram of a small Markov model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlrd_author.blocks import Figure
from mlrd_author.figures.diagram import Diagram, Edge, Vertex

# For each number of states: where each stands, and the direction in which its loop points.
_PLACES = {2: (((0, 0), 180), ((38, 0), 0)), 3: (((0, 0), 180), ((21, 28), 90), ((42, 0), 0))}
_BEND = 14


def can_draw(states: int, *, has_end: bool) -> bool:
    """Larger diagrams have crossing arrows, and a table serves better."""
    return states == 2 or (states == 3 and not has_end)


@dataclass(frozen=True)
class StateDiagram:
    """Arrows are keyed by the states' indices, and hold their labels. Only those listed are drawn."""

    states: Sequence[Any]
    arrows: Mapping[tuple[int, int], Any]
    starts: Mapping[int, Any] = field(default_factory=dict)
    ends: Mapping[int, Any] = field(default_factory=dict)
    caption: Any = ""

    def layout(self) -> Figure:
        places = _PLACES[len(self.states)]
        vertices = [Vertex(str(index), places[index][0], state) for index, state in enumerate(self.states)]
        edges = [
            Edge(str(source), str(target), label, places[source][1] if source == target else _BEND)
            for (source, target), label in self.arrows.items()
        ]
        if self.starts:
            vertices.append(Vertex("start", (19, 18), shape="box"))
            edges += [Edge("start", str(state), label, 12 if state else -12) for state, label in self.starts.items()]
        if self.ends:
            vertices.append(Vertex("end", (19, -18), shape="box"))
            edges += [Edge(str(state), "end", label, 12 if state else -12) for state, label in self.ends.items()]
        return Diagram(vertices, edges, directed=True, caption=self.caption).layout()
