"""Exact probabilities: by enumeration, with its working, and by variable elimination for large networks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product as cartesian
from math import prod

from mlrd_solvers.bayes_nets.graph import Dag
from mlrd_solvers.matrices import fraction
from mlrd_solvers.working import Node, Step, probability, product, quiet, tex, total

Event = Mapping[str, bool]
Row = tuple[bool, ...]
Factor = tuple[tuple[str, ...], dict[Row, Fraction]]


def rows(size: int) -> Iterator[Row]:
    """Every setting of some variables, with true first."""
    return cartesian((True, False), repeat=size)


@dataclass(frozen=True, eq=False)
class Network:
    """`tables` holds each variable's chance of being true, by its parents' values.

    If `lettered`, names are capital letters, and formulas write a and ¬a for A = 1 and A = 0. Otherwise a
    variable that has an entry in `labels` is printed as that.
    """

    dag: Dag
    tables: Mapping[str, Mapping[Row, Node]]
    lettered: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)

    def entry(self, node: str, world: Event) -> Node:
        """The chance of a node's value in `world`, given its parents' values there."""
        true = self.tables[node][tuple(world[parent] for parent in self.dag.parents[node])]
        return true if world[node] else quiet(1 - true)

    def spelt(self, nodes: Iterable[str], event: Event) -> str:
        """LaTeX for some variables, each with its value if `event` gives one."""

        def one(node: str) -> str:
            if self.lettered:
                return r"\neg " * (not event[node]) + node.lower() if node in event else node
            return tex(self.labels.get(node, node)) + (f" = {event[node]:d}" if node in event else "")

        return ", ".join(map(one, nodes))

    def symbol(self, event: Event, given: Event | None = None) -> str:
        condition = r" \mid " + self.spelt(given, given) if given else ""
        return f"P({self.spelt(event, event)}{condition})"

    def factors(self, nodes: Iterable[str], event: Event) -> str:
        """LaTeX for the product of some nodes' tables."""
        conditions = {node: self.spelt(self.dag.parents[node], event) for node in nodes}
        return r" \, ".join(
            "P(" + r" \mid ".join(filter(None, (self.spelt([node], event), condition))) + ")"
            for node, condition in conditions.items()
        )

    def hidden(self, known: Iterable[str]) -> tuple[str, ...]:
        """The variables to sum over. Any other unobserved variable's table sums to 1."""
        names = tuple(known)
        return tuple(node for node in self.dag.ancestry(names) if node not in names)


def enumerated(network: Network, event: Event, given: Event | None = None) -> Step:
    """An event's probability as a sum of products. `given` must hold all of its own variables' ancestors."""
    known = {**(given or {}), **event}
    hidden = network.hidden(known)
    used = [node for node in network.dag.ancestry(known) if node not in (given or {})]
    inner = [node for node in used if not {node, *network.dag.parents[node]}.isdisjoint(hidden)]
    outer = [node for node in used if node not in inner]
    terms, formula = [network.entry(node, known) for node in outer], network.factors(outer, known)
    if hidden:
        worlds = (known | dict(zip(hidden, row, strict=True)) for row in rows(len(hidden)))
        terms.append(total(product(network.entry(node, world) for node in inner) for world in worlds))
        formula += rf" \sum_{{{network.spelt(hidden, {})}}} {network.factors(inner, known)}"
    symbol = network.symbol(event, given)
    return probability(symbol, product(terms), "" if formula == symbol else formula.strip())


def elimination_order(network: Network, event: Event) -> tuple[tuple[str, ...], int]:
    """The hidden variables, each time taking the one with the smallest table, and the products that this costs."""
    dag, waiting = network.dag, list(network.hidden(event))
    scopes = [{node, *dag.parents[node]} - {*event} for node in dag.ancestry(event)]
    order, cost = [], 0
    while waiting:
        merged = {node: set[str]().union(*(scope for scope in scopes if node in scope)) for node in waiting}
        best = min((len(merged[node]), index) for index, node in enumerate(waiting))[1]
        order.append(node := waiting.pop(best))
        cost += 2 ** len(merged[node]) * sum(node in scope for scope in scopes)
        scopes = [scope for scope in scopes if node not in scope] + [merged[node] - {node}]
    return tuple(order), cost


def _table(network: Network, node: str, event: Event) -> Factor:
    scope = tuple(name for name in (node, *network.dag.parents[node]) if name not in event)
    worlds = {row: {**event, **dict(zip(scope, row, strict=True))} for row in rows(len(scope))}
    return scope, {row: fraction(network.entry(node, world)) for row, world in worlds.items()}


def _summed_out(node: str, factors: Sequence[Factor]) -> Factor:
    kept = tuple(dict.fromkeys(name for scope, _ in factors for name in scope if name != node))
    places = [([(*kept, node).index(name) for name in scope], values) for scope, values in factors]

    def joined(row: Row) -> Fraction:
        return prod((values[tuple(row[at] for at in place)] for place, values in places), start=Fraction(1))

    return kept, {row: joined((*row, True)) + joined((*row, False)) for row in rows(len(kept))}


def eliminated(network: Network, event: Event, order: Sequence[str]) -> Fraction:
    """An event's probability, summing out its hidden variables one at a time."""
    factors = [_table(network, node, event) for node in network.dag.ancestry(event)]
    for node in order:
        touched = [factor for factor in factors if node in factor[0]]
        factors = [factor for factor in factors if node not in factor[0]] + [_summed_out(node, touched)]
    return prod((values[()] for _, values in factors), start=Fraction(1))
