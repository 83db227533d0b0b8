"""The silhouette of a point: how much nearer it lies to its own cluster than to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Step, maximum, mean, minimum, step, tex


@dataclass(frozen=True)
class Silhouette:
    """`a` is None for a point alone in its cluster. `means` are its mean distances to the other clusters."""

    a: Step | None
    means: dict[str, Step]
    b: Step
    score: Step


def _average(distances: Sequence[Node]) -> Node:
    return mean(distances) if distances[1:] else distances[0]


def silhouette(name: str, own: Sequence[Node], others: Mapping[str, Sequence[Node]]) -> Silhouette:
    """From a point's distances to the rest of its cluster, and to each other cluster's points.

    A singleton scores 0, and so does a point at distance 0 from both its own cluster and another.
    """
    if not others:
        raise Unsolvable("a silhouette needs at least two clusters")
    point = tex(name)
    means = {label: step(rf"\bar{{d}}({point}, {tex(label)})", _average(row)) for label, row in others.items()}
    b = step(f"b({point})", minimum(means.values()), domain="positive")
    a = step(f"a({point})", _average(own), domain="positive") if own else None
    if a is None or not (a.result or b.result):
        return Silhouette(a, means, b, step(f"S({point})", 0))
    return Silhouette(a, means, b, step(f"S({point})", (b - a) / maximum([a, b]), r"\frac{b - a}{\max(a, b)}"))
