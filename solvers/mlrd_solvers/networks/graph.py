"""A simple graph, and breadth-first search of it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.names import in_order

Link = tuple[str, str]
Route = tuple[str, ...]


@dataclass(frozen=True)
class Search:
    """What one source reaches, nearest first: distances, counts of shortest paths, and predecessors on them."""

    distance: dict[str, int]
    paths: dict[str, int]
    before: dict[str, list[str]]

    def routes(self, target: str) -> list[Route]:
        """Every shortest path from the source to a node that it reaches."""
        found = [(*route, target) for node in self.before[target] for route in self.routes(node)]
        return sorted(found) or [(target,)]


@dataclass(frozen=True)
class Graph:
    """Nodes are in natural order, as are the two ends of an undirected edge. Build one with `Graph.of`."""

    nodes: tuple[str, ...]
    edges: tuple[Link, ...]
    directed: bool = False

    @classmethod
    def of(cls, edges: Iterable[Link], nodes: Iterable[str] = (), *, directed: bool = False) -> Graph:
        """Edges keep their order, and one that is repeated counts once. `nodes` adds any that have no edge."""
        listed = list(edges)
        names = in_order(dict.fromkeys([*(end for edge in listed for end in edge), *nodes]))
        rank = {node: index for index, node in enumerate(names)}
        for start, end in listed:
            if start == end:
                raise Unsolvable(f"an edge joins {start!r} to itself")
        links = ((u, v) if directed or rank[u] < rank[v] else (v, u) for u, v in listed)
        return cls(names, tuple(dict.fromkeys(links)), directed)

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        """The nodes that are one step on from each node."""
        found: dict[str, list[str]] = {node: [] for node in self.nodes}
        for start, end in self.edges:
            found[start].append(end)
            if not self.directed:
                found[end].append(start)
        return found

    def degree(self, node: str) -> int:
        return len(self.neighbours[node])

    def joins(self, start: str, end: str) -> bool:
        return end in self.neighbours[start]

    def common(self, first: str, second: str) -> list[str]:
        """The neighbours that two nodes share."""
        others = set(self.neighbours[second])
        return [node for node in self.neighbours[first] if node in others]

    def pairs(self) -> list[Link]:
        """Pairs of distinct nodes: ordered if the graph is directed, else each once."""
        return list(permutations(self.nodes, 2) if self.directed else combinations(self.nodes, 2))

    def search(self, source: str) -> Search:
        distance, paths, queue = {source: 0}, {source: 1}, [source]
        before: dict[str, list[str]] = {source: []}
        for node in queue:
            onward = distance[node] + 1
            for other in self.neighbours[node]:
                if other not in distance:
                    distance[other], paths[other], before[other] = onward, 0, []
                    queue.append(other)
                if distance[other] == onward:
                    paths[other] += paths[node]
                    before[other].append(node)
        return Search(distance, paths, before)

    @cached_property
    def searches(self) -> dict[str, Search]:
        return {node: self.search(node) for node in self.nodes}

    def distance(self, start: str, end: str) -> int:
        return self.searches[start].distance[end]

    def plus(self, edge: Link) -> Graph:
        return Graph.of((*self.edges, edge), self.nodes, directed=self.directed)

    def minus(self, *edges: Link) -> Graph:
        return Graph(self.nodes, tuple(edge for edge in self.edges if edge not in edges), self.directed)

    def among(self, nodes: Iterable[str]) -> Graph:
        """The subgraph that these nodes induce."""
        kept = set(nodes)
        inside = tuple(edge for edge in self.edges if kept.issuperset(edge))
        return Graph(tuple(node for node in self.nodes if node in kept), inside, self.directed)

    def without(self, lost: str) -> Graph:
        return self.among(node for node in self.nodes if node != lost)

    def undirected(self) -> Graph:
        return Graph.of(self.edges, self.nodes)
