"""Tables and lines of working that the parts and `solve` both print."""

from collections.abc import Sequence
from typing import Any

from mlrd_author.authoring import Script, maths, ringed, say, table
from mlrd_author.blocks import Tabular
from mlrd_solvers.clustering.agreement import Contingency
from mlrd_solvers.clustering.kmeans import Assignment, Iteration
from mlrd_solvers.working import Node

from .figures import Axes, iteration_plot

INFORMATION = r"""Write $n_{kj}$ for the count in cluster $k$ and class $j$, and $n_k$ and $n_j$ for the totals. Then
    $H(Z) = \sum_k \frac{n_k}{N} \log_2 \frac{N}{n_k}$, likewise $H(Y)$, and
    $I(Z; Y) = \sum_{k, j} \frac{n_{kj}}{N} \log_2 \frac{N n_{kj}}{n_k n_j}$, to which an empty cell adds nothing."""


def _short(value: Node) -> Any:
    return say("{value:sf}", value=value)


def distance_table(assignment: Assignment, caption: Any) -> Tabular:
    """A row for each point: its squared distances, the least of them boxed."""
    head = ["", *(maths(f"d^2 \\text{{ to }} {centroid.symbol}") for centroid in assignment.centroids), "Cluster"]
    rows = []
    for name, distances in assignment.distances.items():
        best = assignment.nearest[name].result
        cells = [ringed(_short(d)) if str(number) == best else _short(d) for number, d in enumerate(distances, 1)]
        rows.append([name, *cells, best])
    return table(head, rows, caption=caption)


def compact_distance_table(assignment: Assignment, caption: Any) -> Tabular:
    """The same with a column for each point, which suits a few points with short names."""
    tall = distance_table(assignment, caption)
    columns = list(zip(tall.head, *tall.rows, strict=True))
    return table(columns[0], columns[1:-1], caption=caption)


def exhibit_iterations(p: Script, run: Sequence[Iteration], axes: Axes) -> None:
    plots = [iteration_plot(iteration, axes, f"Iteration {turn}") for turn, iteration in enumerate(run, 1)]
    for first in range(0, len(plots), 2):
        p.exhibit(*plots[first : first + 2])


def contingency_table(
    batch: Contingency, clusters: Sequence[str], classes: Sequence[str], *, mark: bool, over: str = "Class"
) -> Tabular:
    """With `mark`, each cluster's largest count is boxed."""
    rows: list[list[Any]] = [
        [name, *(ringed(n) if mark and j == row.index(max(row)) else n for j, n in enumerate(row)), sum(row)]
        for name, row in zip(clusters, batch.counts, strict=True)
    ]
    totals = ["Total", *batch.class_sizes, batch.size]
    return table(["Cluster", *classes, "Total"], [*rows, totals], over=over, rules=[-1])
