"""A scenario's words, one question's graph, and the results that its parts share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mlrd_author.authoring import Scenario
from mlrd_author.figures.layout import Positions, relaxed
from mlrd_author.model import Difficulty
from mlrd_solvers.networks import betweenness, connectivity, measures
from mlrd_solvers.networks.graph import Graph, Link
from mlrd_solvers.working import Step

Kind = Literal["social", "information", "technological", "biological"]


class Network(Scenario, frozen=True):
    kind: Kind
    story: str
    node: str
    nodes: str
    owner: str
    whole: str
    sizes: tuple[int, int]
    kind_because: str
    arrows: str
    loss: str
    broker: str
    route_doubt: str
    weight_doubt: str
    closure: str
    growth: str
    attack: str
    addition: str
    cut: str
    communities: str
    spatial: bool = False
    strong: str = ""
    one_way_plan: str = ""
    edge: str = "edge"


@dataclass(frozen=True)
class Case:
    """`sites` is a drawing with no crossings. `focus` holds the nodes whose betweenness is asked for.

    `arcs` is the graph with directions, if a part needs them; `uses_graph` says that a part needs it without.
    """

    scenario: Network
    difficulty: Difficulty
    graph: Graph
    sites: Positions
    arcs: Graph
    focus: tuple[str, ...]
    uses_graph: bool = True

    @property
    def size(self) -> int:
        return len(self.graph.nodes)

    @cached_property
    def positions(self) -> Positions:
        return relaxed(self.sites, self.graph.edges)

    @cached_property
    def scores(self) -> betweenness.Scores:
        return betweenness.scores(self.graph)

    @cached_property
    def bridges(self) -> list[Link]:
        return connectivity.bridges(self.graph)

    @cached_property
    def detoured(self) -> list[Link]:
        """The local bridges that are not bridges."""
        return [edge for edge in connectivity.local_bridges(self.graph) if edge not in self.bridges]

    @cached_property
    def mean_degree(self) -> Step:
        return measures.mean_degree(self.graph)

    @cached_property
    def hub(self) -> str:
        """The first node of the highest degree."""
        return max(self.graph.nodes, key=self.graph.degree)

    @property
    def most_pairs(self) -> int:
        """How many pairs may contribute to a betweenness that is found by hand."""
        return most_pairs(self.difficulty)


def most_pairs(difficulty: Difficulty) -> int:
    return {"easy": 8, "standard": 10, "hard": 14}[difficulty]
