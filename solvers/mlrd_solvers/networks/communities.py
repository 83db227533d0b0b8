"""The Newman–Girvan algorithm, and the modularity of a division into communities."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from mlrd_solvers.discrete import Partition
from mlrd_solvers.names import natural
from mlrd_solvers.networks.betweenness import scores
from mlrd_solvers.networks.connectivity import components
from mlrd_solvers.networks.graph import Graph, Link
from mlrd_solvers.working import Step, frac, step, total


@dataclass(frozen=True)
class Round:
    """The scores before a removal, the edges that tie for the top, and the graph that is left."""

    scores: dict[Link, Fraction]
    tied: tuple[Link, ...]
    removed: tuple[Link, ...]
    left: Graph
    components: Partition

    @property
    def top(self) -> Fraction:
        return self.scores[self.tied[0]]


def top_edges(values: Mapping[Link, Fraction]) -> tuple[Link, ...]:
    """The edges that share the highest value, in natural order."""
    best = max(values.values())
    tied = (edge for edge, value in values.items() if value == best)
    return tuple(sorted(tied, key=lambda edge: [natural(end) for end in edge]))


def newman_girvan(graph: Graph, *, all_tied: bool = False) -> Iterator[Round]:
    """Remove the top edge and recompute, until no edge is left. Of tied edges the first goes, or else all."""
    values: dict[Link, Fraction] = {}
    changed = graph
    while graph.edges:
        latest = values | scores(changed).edges
        values = {edge: latest[edge] for edge in graph.edges}
        tied = top_edges(values)
        removed = tied if all_tied else tied[:1]
        graph = graph.minus(*removed)
        pieces, ends = components(graph), {end for edge in removed for end in edge}
        yield Round(values, tied, removed, graph, pieces)
        # Only a component that has lost an edge needs new scores.
        changed = graph.among(node for piece in pieces if not ends.isdisjoint(piece) for node in piece)


def without_recomputing(graph: Graph) -> list[Link]:
    """The edges that go, in order of their first scores alone, before the graph gains a component."""
    values, pieces = scores(graph).edges, len(components(graph))
    ranked = sorted(graph.edges, key=lambda edge: -values[edge])
    sizes = (size for size in range(1, len(ranked)) if len(components(graph.minus(*ranked[:size]))) > pieces)
    return ranked[: next(sizes, len(ranked))]


def community_counts(graph: Graph, block: tuple[str, ...]) -> tuple[int, int]:
    """The edges inside a community, and the sum of its nodes' degrees."""
    return len(graph.among(block).edges), sum(map(graph.degree, block))


def modularity(graph: Graph, blocks: Partition, symbol: str = "Q") -> Step:
    """The share of edges inside communities, less the share expected from the degrees alone."""
    size = len(graph.edges)
    counts = [community_counts(graph, block) for block in blocks]
    expected = total(frac(degrees, 2 * size) ** 2 for _, degrees in counts)
    return step(symbol, frac(total(inside for inside, _ in counts), size) - expected)
