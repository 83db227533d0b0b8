"""Degrees, clustering and path lengths, each with its working."""

from collections import Counter
from dataclasses import dataclass

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.networks.graph import Graph, Route
from mlrd_solvers.working import Node, Operand, Step, count, frac, ln, num, probability, step, tex, total


def mean_degree(graph: Graph) -> Step:
    return step(r"\bar{k}", frac(num(2) * len(graph.edges), len(graph.nodes)), r"\frac{2|E|}{|V|}", domain="positive")


def links_among_neighbours(graph: Graph, node: str) -> int:
    return sum(len(graph.common(node, other)) for other in graph.neighbours[node]) // 2


def local_clustering(graph: Graph, node: str) -> Step:
    """The share of pairs of a node's neighbours that are joined; 0 below degree 2."""
    symbol, degree = f"C({tex(node)})", graph.degree(node)
    if degree < 2:
        return probability(symbol, 0)
    share = frac(num(2) * links_among_neighbours(graph, node), num(degree) * (degree - 1))
    return probability(symbol, share, r"\frac{2e}{k(k - 1)}")


@dataclass(frozen=True)
class Transitivity:
    triangles: Step
    triples: Step
    coefficient: Step


def global_clustering(graph: Graph) -> Transitivity:
    """Three times the triangles over the connected triples; 0 if there is no triple."""
    triangles = count("T", sum(len(graph.common(*edge)) for edge in graph.edges) // 3)
    at_nodes = (degree * (degree - 1) // 2 for degree in map(graph.degree, graph.nodes) if degree > 1)
    triples = count("W", total(at_nodes), r"\sum_v \frac{k_v(k_v - 1)}{2}")
    share = frac(3 * triangles, triples) if triples.result else 0
    return Transitivity(triangles, triples, probability("C", share, r"\frac{3T}{W}" if triples.result else ""))


def cliques(graph: Graph) -> list[Route]:
    """Every clique of two or more nodes, smallest first. There may be exponentially many."""
    rank = {node: index for index, node in enumerate(graph.nodes)}
    found: list[Route] = sorted(graph.edges)
    for clique in found:
        later = graph.nodes[rank[clique[-1]] + 1 :]
        found += [(*clique, node) for node in later if all(graph.joins(node, member) for member in clique)]
    return found


def maximal_cliques(graph: Graph) -> list[Route]:
    found = cliques(graph)
    return [clique for clique in found if not any(set(clique) < set(other) for other in found)]


@dataclass(frozen=True)
class Lengths:
    """`tally` is the number of pairs at each distance."""

    tally: dict[int, int]
    eccentricity: dict[str, int]
    diameter: Step
    radius: Step
    mean: Step


def path_lengths(graph: Graph) -> Lengths:
    """Distances over all pairs of a graph in which every node reaches every other."""
    if len(graph.nodes) < 2 or any(len(search.distance) < len(graph.nodes) for search in graph.searches.values()):
        raise Unsolvable("path lengths need two or more nodes that all reach one another")
    tally = dict(sorted(Counter(graph.distance(*pair) for pair in graph.pairs()).items()))
    farthest = {node: max(search.distance.values()) for node, search in graph.searches.items()}
    mean = frac(total(num(pairs) * length for length, pairs in tally.items()), sum(tally.values()))
    return Lengths(
        tally,
        farthest,
        count(r"\text{diameter}", max(tally)),
        count(r"\text{radius}", min(farthest.values())),
        step("L", mean, domain="positive"),
    )


def random_baseline(size: int, degree: Operand) -> tuple[Step, Step]:
    """The usual estimates of mean path length and clustering in a random graph of this size and mean degree."""
    length: Node = frac(ln(size), ln(degree))
    return (
        step(r"L_{\text{rand}}", length, r"\frac{\ln N}{\ln \bar{k}}", domain="positive"),
        probability(r"C_{\text{rand}}", frac(degree, num(size) - 1), r"\frac{\bar{k}}{N - 1}"),
    )
