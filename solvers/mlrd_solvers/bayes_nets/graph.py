"""What a directed acyclic graph says on its own: independences and sizes."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, num, product, total

Trail = tuple[str, ...]


@dataclass(frozen=True)
class Statement:
    """The claim that two variables are independent, given the observed ones."""

    first: str
    second: str
    observed: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dag:
    """Each node's parents. Results list nodes in the order of this mapping."""

    parents: Mapping[str, tuple[str, ...]]

    def __post_init__(self) -> None:
        try:
            TopologicalSorter(self.parents).prepare()
        except CycleError as error:
            raise Unsolvable("the arrows form a cycle, " + " -> ".join(error.args[1])) from None

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        return tuple(self.parents)

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return tuple((parent, node) for node in self.nodes for parent in self.parents[node])

    @cached_property
    def children(self) -> dict[str, tuple[str, ...]]:
        return {node: tuple(end for start, end in self.edges if start == node) for node in self.nodes}

    def among(self, names: Collection[str]) -> tuple[str, ...]:
        return tuple(node for node in self.nodes if node in names)

    def ancestry(self, nodes: Iterable[str]) -> tuple[str, ...]:
        """These nodes and all their ancestors."""
        found, waiting = set(), list(nodes)
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                waiting += self.parents[node]
        return self.among(found)

    def blanket(self, node: str) -> tuple[str, ...]:
        """The Markov blanket: parents, children and the children's other parents."""
        spouses = (parent for child in self.children[node] for parent in self.parents[child])
        return self.among({*self.parents[node], *self.children[node], *spouses} - {node})

    def trails(self, start: str, end: str, before: Trail = ()) -> Iterator[Trail]:
        """Every path between two nodes, whichever way its arrows point. Only small graphs can afford this."""
        if start == end:
            yield (*before, end)
            return
        for onward in self.parents[start] + self.children[start]:
            if onward not in before:
                yield from self.trails(onward, end, (*before, start))

    def colliders(self, trail: Trail) -> tuple[str, ...]:
        """The nodes at which two of a path's arrows meet head to head."""
        triples = zip(trail, trail[1:], trail[2:], strict=False)
        return tuple(node for last, node, onward in triples if {last, onward} <= {*self.parents[node]})

    def blockers(self, trail: Trail, observed: Collection[str]) -> tuple[str, ...]:
        """The nodes that block a path. It is active if there are none."""
        colliders, opened = self.colliders(trail), self.ancestry(observed)
        return tuple(node for node in trail[1:-1] if (node not in opened if node in colliders else node in observed))

    def separates(self, claim: Statement) -> bool:
        """d-separation, by a search that enters each node at most once from above and once from below."""
        opened = self.ancestry(claim.observed)
        seen, waiting = set(), [(claim.first, False)]
        while waiting:
            if (visit := waiting.pop()) in seen:
                continue
            seen.add(visit)
            node, from_parent = visit
            if node == claim.second:
                return False
            if node not in claim.observed:
                waiting += [(child, True) for child in self.children[node]]
            if node in opened if from_parent else node not in claim.observed:
                waiting += [(parent, False) for parent in self.parents[node]]
        return True

    def statements(self, most_observed: int) -> Iterator[Statement]:
        """Every claim about two nodes that no arrow joins, with the fewest observations first."""
        for size in range(most_observed + 1):
            for first, second in combinations(self.nodes, 2):
                if first not in self.parents[second] and second not in self.parents[first]:
                    others = [node for node in self.nodes if node not in (first, second)]
                    yield from (Statement(first, second, observed) for observed in combinations(others, size))

    def turned(self, start: str, end: str) -> "Dag":
        """The graph with one arrow reversed."""
        kept = tuple(parent for parent in self.parents[end] if parent != start)
        return Dag({**self.parents, end: kept, start: (*self.parents[start], end)})

    def is_covered(self, start: str, end: str) -> bool:
        """Whether an arrow's ends have the same other parents, so that reversing it changes no independence."""
        return {*self.parents[end]} == {start, *self.parents[start]}

    def parameters(self, levels: Mapping[str, int]) -> Node:
        """The free parameters of all the tables. A variable that `levels` leaves out has two values."""
        sizes = dict.fromkeys(self.nodes, 2) | dict(levels)
        return total(
            product([*(sizes[parent] for parent in self.parents[node]), num(sizes[node] - 1)]) for node in self.nodes
        )
