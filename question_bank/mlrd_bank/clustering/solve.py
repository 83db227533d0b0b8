"""k-means, silhouettes and agreement with gold classes, on a user's own data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Literal

from mlrd_author.authoring import Script, maths
from mlrd_author.solving.method import Input, Name, Number, Results, at_most, check, check_distinct, check_shape, method
from mlrd_solvers.clustering import lloyd
from mlrd_solvers.clustering.agreement import Contingency
from mlrd_solvers.clustering.silhouette import silhouette
from mlrd_solvers.names import in_order
from mlrd_solvers.working import Node, dec, ln, mean, num, quiet, sqrt, step, tex

from .csv_forms import labelled_table, labels_table, points_table
from .figures import CLUSTER_MARKERS
from .reports import (
    MOST_COLUMNS,
    MOST_ROWS,
    exhibit_first,
    remark_on_run,
    remark_on_scores,
    rounded,
    summarise_run,
    work_run,
)
from .workings import INFORMATION, contingency_table

MOST_POINTS, MOST_CLUSTERS, MOST_FEATURES, MOST_PRODUCT = 5000, 50, 50, 120_000
MOST_SILHOUETTES, MOST_LABELS, MOST_CELLS = 300, 200_000, 10_000
_WORKED_ITERATIONS, _WORKED_POINTS, _SHORT_NAME = 8, 10, 12


def _names(given: Sequence[Name] | None, count: int) -> list[str]:
    if given is None:
        return [str(number) for number in range(1, count + 1)]
    check(len(given) == count, "names", f"has {len(given)} entries, and needs {count}")
    check_distinct(given, "names")
    return list(given)


class KMeans(Input):
    points: list[list[Number]]
    k: int | None = None
    initial_centroids: list[list[Number]] | None = None
    names: list[Name] | None = None


def _start(given: KMeans, p: Script) -> list[list[Number]]:
    start = given.initial_centroids
    if start is None:
        check(given.k is not None, "k", "is needed when there are no initial_centroids")
        distinct = list(dict.fromkeys(map(tuple, given.points)))
        check(
            1 <= (given.k or 0) <= len(distinct),
            "k",
            f"must be from 1 to {len(distinct)}, the number of distinct points",
        )
        start = [list(point) for point in distinct[: given.k]]
        p.remark("No starting centroids were given, so the first {k} distinct point{k:s} served.", k=len(start))
    check_shape(start, "initial_centroids", given.k, len(given.points[0]))
    check(len(start) <= len(given.points), "initial_centroids", "outnumber the points")
    at_most(len(start), MOST_CLUSTERS, "k", "clusters")
    size = len(given.points) * len(start) * len(start[0])
    at_most(size, MOST_PRODUCT, "points", "as the product of points, clusters and features")
    return start


@method(
    "k-means",
    from_table=points_table,
    example="""
# One row a point, with any number of features.
points = [[1, 2], [2, 5], [3, 2], [6, 6], [8, 5], [10, 7]]
names = ["A", "B", "C", "D", "E", "F"]  # Optional.
k = 2
# Optional: without it, the first k distinct points are the start.
initial_centroids = [[8, 5], [10, 7]]
""",
)
def k_means(given: KMeans, p: Script) -> Results:
    at_most(len(given.points), MOST_POINTS, "points", "points")
    check_shape(given.points, "points")
    at_most(len(given.points[0]), MOST_FEATURES, "points", "features")
    names = _names(given.names, len(given.points))
    p.explain("""Each iteration assigns every point to the nearest centroid by Euclidean distance, then moves each
        centroid to its cluster's mean. The WCSS is the sum of squared distances from the moved centroids, and $W_k$ is
        the share of cluster $k$. Clusters are numbered from 1 here, and from 0 in the JSON's labels.""")
    start = _start(given, p)
    found = lloyd.trace(given.points, start)
    remark_on_run(p, found, names)
    is_small = len(names) <= MOST_ROWS and len(start) <= len(CLUSTER_MARKERS) and len(start[0]) < MOST_COLUMNS
    if is_small and len(found.states) <= _WORKED_ITERATIONS and max(map(len, names)) <= _SHORT_NAME:
        points = {name: [value.node for value in point] for name, point in zip(names, given.points, strict=True)}
        values = work_run(p, points, start, len(found.states))
    else:
        values = summarise_run(p, found)
    iterations = [{"labels": state.labels, **each} for state, each in zip(found.states, values, strict=True)]
    return {"iterations": iterations, "assignment_passes": len(iterations) + 1, **iterations[-1]}


class Silhouettes(Input):
    labels: list[Name]
    points: list[list[Number]] | None = None
    distances: list[list[Number]] | None = None
    names: list[Name] | None = None
    metric: Literal["euclidean", "manhattan"] = "euclidean"
    form: Literal["points", "centroid"] = "points"


def _matrix(distances: list[list[Number]], count: int) -> list[list[Node]]:
    check_shape(distances, "distances", count, count)
    for i, row in enumerate(distances):
        check(row[i] == 0, "distances", f"row {i + 1} must have 0 on the diagonal")
        check(min(row) >= 0, "distances", f"row {i + 1} has a negative entry")
        check(
            all(value == distances[j][i] for j, value in enumerate(row)),
            "distances",
            f"row {i + 1} differs from column {i + 1}",
        )
    return [[value.node for value in row] for row in distances]


def _measured(
    points: Sequence[lloyd.Coordinates], targets: Sequence[lloyd.Coordinates], metric: str
) -> list[list[Node]]:
    whole, scale = lloyd.to_whole([*points, *targets])
    power = 2 if metric == "euclidean" else 1

    @cache
    def distance(summed: int) -> Node:
        value = dec(Fraction(summed, scale**power))
        return sqrt(value) if power == 2 else value

    def between(first: lloyd.Whole, second: lloyd.Whole) -> Node:
        found = distance(sum([abs(a - b) ** power for a, b in zip(first, second, strict=True)]))
        return quiet(found) if len(first) == 1 else found

    return [[between(point, target) for target in whole[len(points) :]] for point in whole[: len(points)]]


def _distances_by_cluster(given: Silhouettes, clusters: Mapping[str, list[int]]) -> list[dict[str, list[Node]]]:
    """For each point, the distances that are averaged for each cluster."""
    if given.points is None:
        check(given.form == "points", "form", "the centroid form needs points, not distances")
        matrix = _matrix(given.distances or [], len(given.labels))
    else:
        check_shape(given.points, "points", len(given.labels))
        at_most(len(given.points[0]), MOST_FEATURES, "points", "features")
        if given.form == "centroid":
            centres = [
                [Fraction(sum(column), len(held)) for column in zip(*(given.points[j] for j in held), strict=True)]
                for held in clusters.values()
            ]
            return [
                {label: [d] * (held != [i]) for (label, held), d in zip(clusters.items(), row, strict=True)}
                for i, row in enumerate(_measured(given.points, centres, given.metric))
            ]
        matrix = _measured(given.points, given.points, given.metric)
    return [
        {label: [row[j] for j in held if j != i] for label, held in clusters.items()} for i, row in enumerate(matrix)
    ]


@method(
    "silhouette",
    from_table=labelled_table,
    example="""
# Give points, or else a square table of distances.
points = [[1, 2], [2, 5], [3, 2], [6, 6], [8, 5], [10, 7]]
labels = ["west", "west", "west", "east", "east", "east"]
names = ["A", "B", "C", "D", "E", "F"]  # Optional.
metric = "euclidean"  # Or "manhattan".
form = "points"  # Or "centroid", to measure to each cluster's mean.
""",
)
def silhouettes(given: Silhouettes, p: Script) -> Results:
    check((given.points is None) != (given.distances is None), "points", "give either points or distances")
    at_most(len(given.labels), MOST_SILHOUETTES, "labels", "points")
    clusters = {
        label: [i for i, own in enumerate(given.labels) if own == label] for label in in_order(set(given.labels))
    }
    check(len(clusters) > 1, "labels", "a silhouette needs at least two clusters")
    at_most(len(clusters), MOST_CLUSTERS, "labels", "clusters")
    names = _names(given.names, len(given.labels))
    scores = {
        name: silhouette(name, row.pop(label), row)
        for name, label, row in zip(names, given.labels, _distances_by_cluster(given, clusters), strict=True)
    }
    p.explain(
        r"""For each point, $a$ is its {own}, $\bar{d}$ is the same for another cluster, and $b$ is the least
        $\bar{d}$. Distances are {metric}.""",
        own="mean distance to the rest of its cluster"
        if given.form == "points"
        else "distance to its cluster's centroid",
        metric="as given" if given.points is None else given.metric.title(),
    )
    remark_on_scores(p, scores)
    each = list(scores.values())
    for found in each if len(each) <= _WORKED_POINTS else each[:1]:
        p.work(*filter(None, [found.a]), *found.means.values(), found.b, found.score)
    rows = [
        [name, label, *map(rounded, (s.a, s.b, s.score))]
        for name, label, s in zip(names, given.labels, each, strict=True)
    ]
    exhibit_first(p, ["Point", "Cluster", *map(maths, "abS")], rows, "points")
    means = {
        label: step(rf"\bar{{S}}({tex(label)})", mean([each[i].score for i in held]))
        for label, held in clusters.items()
    }
    overall = step(r"\bar{S}", mean([found.score for found in each]))
    p.explain("The mean for each cluster, and then over all points:")
    p.work(*means.values(), overall, box=True)
    columns = {"a": [s.a for s in each], "b": [s.b for s in each], "s": [s.score for s in each]}
    return {**columns, "cluster_mean": means, "mean": overall}


class Labellings(Input):
    gold: list[Name]
    clusters: list[Name]


@method(
    "cluster-agreement",
    from_table=labels_table,
    example="""
# For each item in turn, its true class and the cluster that it was put in.
gold = ["jar", "jar", "jar", "bowl", "bowl", "bowl", "bowl", "lamp", "lamp"]
clusters = [1, 1, 2, 2, 2, 2, 3, 3, 3]
""",
)
def cluster_agreement(given: Labellings, p: Script) -> Results:
    check(len(given.gold) > 1, "gold", "needs at least two items")
    check(
        len(given.clusters) == len(given.gold),
        "clusters",
        f"has {len(given.clusters)} entries, and needs {len(given.gold)}",
    )
    at_most(len(given.gold), MOST_LABELS, "gold", "items")
    clusters, classes = in_order(set(given.clusters)), in_order(set(given.gold))
    at_most(len(clusters) * len(classes), MOST_CELLS, "clusters", "cells in the table of clusters by classes")
    tally = Counter[tuple[str, str]](zip(given.clusters, given.gold, strict=True))
    batch = Contingency([[tally[cluster, gold] for gold in classes] for cluster in clusters])
    if len(clusters) <= MOST_ROWS and max(map(len, clusters)) + sum(max(len(gold), 4) + 3 for gold in classes) <= 60:
        p.exhibit(contingency_table(batch, clusters, classes, mark=True))
    else:
        p.explain("The table of {rows} cluster{rows:s} by class is too large to print.", rows=len(clusters))
    if tied := [name for name, row in zip(clusters, batch.counts, strict=True) if row.count(max(row)) > 1]:
        p.remark(
            "The largest class is tied in {count} cluster{count:s}, which does not affect the purity.", count=len(tied)
        )
    p.work(batch.purity, box=True)
    p.explain("Of the $M$ unordered pairs, $m_Z$ share a cluster, $m_Y$ a class, and $m$ (the true positives) both.")
    p.work(batch.pairs, batch.same_cluster, batch.same_class, batch.same_both)
    p.work(batch.false_positives, batch.false_negatives, batch.apart_both, batch.expected)
    p.work(batch.rand, *filter(None, [batch.pair_f1]), batch.ari, box=True)
    if batch.is_trivial:
        p.remark("Both labellings are the same trivial partition. A measure that would be 0/0 is taken as 1.")
    if batch.pair_f1 is None:
        p.remark("No two items are together in either labelling, so the pairs' $F_1$ is undefined.")
    if (len(clusters) == 1) != (len(classes) == 1):
        p.remark("One labelling has a single group and no entropy, so the geometric NMI is taken as 0.")
    p.explain(INFORMATION)
    nats = step(r"I \text{ in nats}", batch.information * ln(num(2)))
    p.work(batch.cluster_entropy, batch.class_entropy, batch.information, nats)
    p.work(batch.nmi, batch.nmi_geometric, box=True)
    return {
        "purity": batch.purity,
        "tp": batch.same_both,
        "fp": batch.false_positives,
        "fn": batch.false_negatives,
        "tn": batch.apart_both,
        "rand": batch.rand,
        "pair_f1": batch.pair_f1,
        "ari": batch.ari,
        "mi_bits": batch.information,
        "mi_nats": nats,
        "nmi_arithmetic": batch.nmi,
        "nmi_geometric": batch.nmi_geometric,
    }
