"""Data and definitions, printed above the first part that needs them."""

from mlrd_author.authoring import Script, given, maths, table
from mlrd_author.blocks import Tabular

from .case import Case
from .figures import scatter, scenario_axes
from .workings import contingency_table


def batch_table(case: Case, *, mark: bool = False) -> Tabular:
    clusters = [str(number) for number, _ in enumerate(case.batch.counts, 1)]
    return contingency_table(case.batch, clusters, case.classes, mark=mark)


@given("points")
def points_given(case: Case, p: Script) -> None:
    p.ask("Here is a sample of {n:words} {items}.")
    rows = [[name, *point] for name, point in case.coordinates.items()]
    p.show(table([p.say("{Item}"), maths("x"), maths("y")], rows), scatter(case.points, scenario_axes(case.scenario)))


@given("algorithm")
def algorithm_given(case: Case, p: Script) -> None:
    p.ask("""An iteration of k-means assigns every {item} to its nearest centroid, then moves each centroid to
        the mean of its cluster.""")


@given("objective")
def objective_given(case: Case, p: Script) -> None:
    p.ask("""The within-cluster sum of squares (WCSS) adds up the squared distance of every {item} from the
        centroid of its cluster.""")


@given("result", needs=["points"])
def result_given(case: Case, p: Script) -> None:
    shown = case.run if case.shows_every_iteration else case.run[-1:]
    if case.shows_every_iteration:
        p.ask("With $K = @k$, k-means converges on the sample after these iterations.")
    else:
        p.ask("With $K = @k$, k-means converges on the sample to these clusters.")
    p.show(
        *(
            table(
                ["Cluster", "Members", "Centroid"],
                [
                    [number, p.say("{held:commas}", held=cluster.result), centroid]
                    for number, cluster, centroid in zip(case.numbers, each.clusters, each.centroids, strict=True)
                ],
                caption=f"After iteration {turn}" * case.shows_every_iteration,
            )
            for turn, each in enumerate(shown, 1)
        )
    )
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
