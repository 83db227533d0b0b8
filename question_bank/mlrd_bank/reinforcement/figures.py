"""The map, with its rewards or with values and a policy, and the diagram of wear and repair."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlrd_author.authoring import Prose, maths, say
from mlrd_author.figures.diagram import Diagram, Edge, Vertex
from mlrd_author.figures.grid import GridWorld, Square
from mlrd_solvers.working import Node

from .case import ENDS, Errand, World


def signed(reward: int) -> Prose:
    return maths(f"{reward:+}")


def chart(
    world: World, values: Mapping[str, Any], arrows: Mapping[str, Sequence[str]] | None = None, caption: Any = ""
) -> GridWorld:
    squares = {
        cell: Square(state, values.get(state, 0), (arrows or {}).get(state, ()), state in ENDS)
        for cell, state in world.names.items()
    }
    return GridWorld(world.rows, world.columns, squares, caption)


def wear_diagram(scenario: Errand, lasts: Node, high: int, low: int, price: int) -> Diagram:
    def label(action: str, chance: Node | int, reward: int) -> Prose:
        return say("{action}: {chance}, {reward}", action=action, chance=chance, reward=signed(reward))

    good, worn = scenario.conditions
    edges = [
        Edge(good, good, label("work", lasts, high), 180),
        Edge(good, worn, label("work", 1 - lasts, high), 16),
        Edge(worn, worn, label("work", 1, low), 0),
        Edge(worn, good, label(scenario.remedy, 1, -price), 16),
    ]
    return Diagram([Vertex(good, (0, 0)), Vertex(worn, (48, 0))], edges, directed=True)
