"""k-means as working. Each centroid is built on its cluster's set, so a wrong assignment follows through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mlrd_solvers.discrete import YES
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import (
    Node,
    Operand,
    Step,
    argmin,
    choice,
    components,
    contains,
    count,
    members,
    minimum,
    name_set,
    num,
    probability,
    same,
    step,
    tex,
    total,
    vector,
    when,
)

Points = Mapping[str, Sequence[Node]]


def squared_distance(first: Sequence[Operand], second: Sequence[Operand]) -> Node:
    return total((num(a) - b) ** 2 for a, b in zip(first, second, strict=True))


def distances_to(name: str, point: Sequence[Operand], centroids: Sequence[Step]) -> tuple[Step, ...]:
    """A point's squared distance from each centroid."""
    return tuple(
        step(f"d^2({tex(name)}, {centroid.symbol})", squared_distance(point, components(centroid)))
        for centroid in centroids
    )


def nearest_cluster(symbol: str, distances: Sequence[Node]) -> Step:
    """The number, from "1", of the least distance. Of tied ones, the first."""
    return choice(symbol, argmin({str(number): distance for number, distance in enumerate(distances, 1)}))


@dataclass(frozen=True)
class Assignment:
    """One assignment pass, from these centroids. `tag` is the superscript of its results."""

    points: Points
    centroids: tuple[Step, ...]
    tag: str

    @cached_property
    def distances(self) -> dict[str, tuple[Step, ...]]:
        return {name: distances_to(name, point, self.centroids) for name, point in self.points.items()}

    @cached_property
    def nearest(self) -> dict[str, Step]:
        return {
            name: nearest_cluster(f"z^{{{self.tag}}}({tex(name)})", distances)
            for name, distances in self.distances.items()
        }

    @cached_property
    def clusters(self) -> tuple[Step, ...]:
        return tuple(
            name_set(
                f"C_{{{number}}}^{{{self.tag}}}",
                members({name: same(best, str(number)) for name, best in self.nearest.items()}),
                self.points,
            )
            for number in range(1, len(self.centroids) + 1)
        )


@dataclass(frozen=True)
class Iteration:
    """An assignment pass and the update after it. `following` is the next pass."""

    assignment: Assignment
    sizes: tuple[Step, ...]
    following: Assignment

    @property
    def clusters(self) -> tuple[Step, ...]:
        return self.assignment.clusters

    @property
    def centroids(self) -> tuple[Step, ...]:
        return self.following.centroids

    @cached_property
    def scatters(self) -> tuple[Step, ...]:
        """Each cluster's share of the WCSS, about its updated centroid."""
        distances = self.following.distances
        return tuple(
            step(
                f"W_{{{index + 1}}}^{{{self.assignment.tag}}}",
                sum_over(cluster, {name: row[index] for name, row in distances.items()}),
            )
            for index, cluster in enumerate(self.clusters)
        )

    @cached_property
    def wcss(self) -> Step:
        return step(rf"\mathrm{{WCSS}}^{{{self.assignment.tag}}}", total(self.scatters))


def sum_over(cluster: Step, terms: Mapping[str, Operand]) -> Node:
    """The sum of the terms whose names the cluster holds."""
    return total(when(contains(cluster, name), YES, term) for name, term in terms.items())


def _update(assignment: Assignment, next_tag: str) -> Iteration:
    points, sizes, centroids = assignment.points, [], []
    for number, (cluster, old) in enumerate(zip(assignment.clusters, assignment.centroids, strict=True), 1):
        size = count(f"|{cluster.symbol}|", sum_over(cluster, dict.fromkeys(points, 1)))
        entries: Sequence[Node] = components(old)
        if cluster.result:
            columns = ({name: point[axis] for name, point in points.items()} for axis in range(len(entries)))
            entries = [sum_over(cluster, column) / size for column in columns]
        sizes.append(size)
        centroids.append(vector(rf"\mu_{{{number}}}^{{{assignment.tag}}}", entries))
    return Iteration(assignment, tuple(sizes), Assignment(points, tuple(centroids), next_tag))


def run(points: Points, start: Sequence[Sequence[Operand]], iterations: int, mark: str = "") -> tuple[Iteration, ...]:
    """The working for so many iterations; `lloyd.trace` says how many it takes. `mark` tells two runs apart."""
    first = tuple(vector(rf"\mu_{{{number}}}^{{(0){mark}}}", centre) for number, centre in enumerate(start, 1))
    assignment, done = Assignment(points, first, f"(1){mark}"), []
    for turn in range(iterations):
        done.append(_update(assignment, f"({turn + 2}){mark}"))
        assignment = done[-1].following
    return tuple(done)


@dataclass(frozen=True)
class Seeding:
    """k-means++: each unchosen point's squared distance from its nearest centre, and its chance of being next."""

    weights: dict[str, Step]
    total: Step
    chances: dict[str, Step]


def seeding(points: Points, centres: Sequence[str]) -> Seeding:
    weights = {
        name: step(f"d^2({tex(name)})", minimum(squared_distance(point, points[centre]) for centre in centres))
        for name, point in points.items()
        if name not in centres
    }
    whole = step(r"\sum d^2", total(weights.values()), domain="positive")
    if not whole.result:
        raise Unsolvable("every point lies on a centre that has been chosen")
    return Seeding(
        weights, whole, {name: probability(f"P({tex(name)})", weight / whole) for name, weight in weights.items()}
    )


def soft_memberships(distances: Sequence[Node]) -> tuple[Step, ...]:
    """Shares that sum to 1, inversely proportional to the squared distances."""
    closeness = [1 / distance for distance in distances]
    whole = total(closeness)
    return tuple(probability(f"w_{{{number}}}", own / whole) for number, own in enumerate(closeness, 1))


def absorb(symbol: str, centroid: Step, size: Operand, point: Sequence[Operand]) -> Step:
    """The centroid of a cluster of `size` points once one more has joined it."""
    pairs = zip(components(centroid), point, strict=True)
    return vector(
        symbol, [(size * old + new) / (num(size) + 1) for old, new in pairs], r"\frac{n\mu + \mathbf{x}}{n + 1}"
    )
