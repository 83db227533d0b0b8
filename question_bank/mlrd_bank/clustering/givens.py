"""Data and definitions, printed above the first part that needs them."""

import itertools

from mlrd_author.authoring import Script, given, maths, table
from mlrd_author.blocks import Tabular

from .case import Case
from .figures import scatter, scenario_axes
from .workings import contingency_table

# The parts that print the sample. A page seldom has room for the batch as well.
ON_THE_SAMPLE = ("first_figures", "k_means", "wcss", "seeding", "silhouette", "medoid")


def batch_table(case: Case, *, mark: bool = False) -> Tabular:
    clusters = [str(number) for number, _ in enumerate(case.batch.counts, 1)]
    return contingency_table(case.batch, clusters, case.classes, mark=mark, over="")


@given("points")
def points_given(case: Case, p: Script) -> None:
    p.ask("The table gives the features of a sample of {n:words} {items}.")
    rows = [
        [maths(axis), *values] for axis, values in zip("xy", zip(*case.coordinates.values(), strict=True), strict=True)
    ]
    plots = [scatter(case.points, scenario_axes(case.scenario))] if case.shows_plot else []
    p.show(table(["", *case.names], rows), *plots)


@given("objective")
def objective_given(case: Case, p: Script) -> None:
    p.ask("The WCSS is the sum of the squared distances of points from their own centroids.")


@given("result")
def result_given(case: Case, p: Script) -> None:
    if case.shows_every_iteration:
        p.ask("With $K = @k$, k-means converges on the sample after these iterations.")
        head = ["Iteration", *(f"{what} {k}" for k in case.numbers for what in ("Cluster", "Centroid"))]
        cells = (zip(each.clusters, each.centroids, strict=True) for each in case.run)
        p.show(table(head, [[turn, *itertools.chain(*pairs)] for turn, pairs in enumerate(cells, 1)]))
    else:
        sizes = [len(held) for held in case.members]
        is_even = len(set(sizes)) == 1
        p.ask(
            """On {article} sample of {n:words} {items}, k-means ends with clusters {numbers} centred at {centroids}.
            They have {sizes} members {how}.""",
            article="the" if case.shows_sample else "a",
            numbers=list(case.numbers),
            centroids=list(case.centroids),
            sizes=[p.say("{size:words}", size=size) for size in (sizes[:1] if is_even else sizes)],
            how="each" if is_even else "respectively",
        )
    p.supply(*case.sizes, *case.centroids)
    for iteration in case.run if case.works_through_run else ():
        p.supply(*iteration.clusters, *iteration.sizes, *iteration.centroids)


@given("batch")
def batch_given(case: Case, p: Script) -> None:
    p.ask(
        """For a batch of $N = @{batch.size}$ {items}, {gold}. The table compares these gold classes with
        {count:words} clusters.""",
        count=len(case.batch.counts),
    )
    p.show(batch_table(case))
