"""Data and definitions, printed above the first part that needs them."""

import itertools

from mlrd_author.authoring import Script, given, maths, table
from mlrd_author.blocks import Tabular, joined

from .case import Case
from .figures import scatter, scenario_axes
from .workings import contingency_table


def batch_table(case: Case, *, mark: bool = False) -> Tabular:
    clusters = [str(number) for number, _ in enumerate(case.batch.counts, 1)]
    return contingency_table(case.batch, clusters, case.classes, mark=mark)


@given("points")
def points_given(case: Case, p: Script) -> None:
    p.ask("Here is a sample of {n:words} {items}.")
    rows = [
        [maths(axis), *values] for axis, values in zip("xy", zip(*case.coordinates.values(), strict=True), strict=True)
    ]
    plots = [scatter(case.points, scenario_axes(case.scenario))] if case.shows_plot else []
    p.show(table(["", *case.names], rows), *plots)


@given("algorithm")
def algorithm_given(case: Case, p: Script) -> None:
    p.ask("An iteration of k-means is an assignment step followed by an update step.")


@given("objective")
def objective_given(case: Case, p: Script) -> None:
    p.ask("WCSS is the sum of each point's squared distance from its cluster's centroid.")


@given("result", needs=["points"])
def result_given(case: Case, p: Script) -> None:
    shown = case.run if case.shows_every_iteration else case.run[-1:]
    if case.shows_every_iteration:
        p.ask("With $K = @k$, k-means converges on the sample after these iterations.")
        head = ["Iteration", *(f"{what} {k}" for k in case.numbers for what in ("Cluster", "Centroid"))]
        cells = (zip(each.clusters, each.centroids, strict=True) for each in shown)
        p.show(table(head, [[turn, *itertools.chain(*pairs)] for turn, pairs in enumerate(cells, 1)]))
    else:
        clusters = [
            p.say("cluster~{k} is {held}, centred at {centroid}", k=k, held=held, centroid=centroid)
            for k, held, centroid in zip(case.numbers, case.final.clusters, case.final.centroids, strict=True)
        ]
        p.ask("With $K = @k$, k-means converges: {clusters}.", clusters=joined("; ", clusters))
    for iteration in shown:
        p.supply(*iteration.clusters, *iteration.sizes, *iteration.centroids)


@given("batch")
def batch_given(case: Case, p: Script) -> None:
    p.ask(
        """A batch of $N = @{batch.size}$ {items} has been put into {count:words} clusters. For this batch,
        {gold}, which gives the gold classes.""",
        count=len(case.batch.counts),
    )
    p.show(batch_table(case))
