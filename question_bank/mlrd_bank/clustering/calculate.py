"""Running k-means, seeding it, and scoring a clustering by hand."""

from collections.abc import Mapping, Sequence

from mlrd_author.authoring import CALCULATE, Prose, Script, maths, part, require, table, worked
from mlrd_solvers.clustering import kmeans
from mlrd_solvers.clustering.kmeans import Assignment, Iteration, squared_distance
from mlrd_solvers.clustering.silhouette import Silhouette, silhouette
from mlrd_solvers.working import Node, Step, dec, floor, frac, ln, maximum, mean, num, quiet, sqrt, total

from .case import Case
from .draw import bands, clear_cases
from .figures import scenario_axes
from .givens import ON_THE_SAMPLE
from .workings import INFORMATION, compact_distance_table, exhibit_iterations

BANDS = ("low", "middle", "high")
_CLOSE_CALL = num("1.5")  # A ratio of squared distances below which the plot does not settle an assignment.
_SILHOUETTE = r"""A point's silhouette is $S = (b - a) / \max(a, b)$, where $a$ is its mean distance to the rest of its
    group and $b$ is its mean distance to the members of another group, whichever makes $b$ least."""


def count_by_eye(p: Script, assignment: Assignment) -> None:
    """A candidate calculates distances only for close calls, and reads the other assignments off the page."""
    for name, distances in assignment.distances.items():
        least, next_least = sorted(distances)[:2]
        if next_least >= least * _CLOSE_CALL:
            p.supply(assignment.nearest[name])
    p.effort(len(assignment.points) // 2)


def _show_pass(p: Script, assignment: Assignment, turn: int) -> None:
    p.exhibit(compact_distance_table(assignment, f"Assignment {turn}, least boxed"))
    count_by_eye(p, assignment)


def _answer_iteration(case: Case, p: Script, iteration: Iteration, marks: tuple[int, int], moment: str) -> None:
    p.answer(
        *iteration.clusters,
        marks=marks[0],
        asks=[f"the members of cluster {k} {moment}" for k in case.numbers],
        brief=True,
    )
    p.answer(*iteration.centroids, marks=marks[1], asks=[f"the centroid of cluster {k} {moment}" for k in case.numbers])


@part("clustering.k-means", CALCULATE, marks=(6, 7, 8), needs=["points"], gives=["result"], weight=6)
def k_means(case: Case, p: Script) -> None:
    first, *between, final = case.run
    p.ask(
        """Run k-means with $K = @k$, starting clusters {numbers} at {start} respectively. Give the clusters and their
        centroids after one iteration (assign, then update) and at convergence. You may assign clear cases from the
        plot.""",
        numbers=list(case.numbers),
    )
    early = (1, 2) if p.marks < 8 else (2, 2)
    _show_pass(p, first.assignment, 1)
    _answer_iteration(case, p, first, early, "after one iteration")
    late = p.marks - sum(early)
    for turn, iteration in enumerate(between, 2):
        _show_pass(p, iteration.assignment, turn)
        p.work(*iteration.centroids)
    _show_pass(p, final.assignment, len(case.run))
    _answer_iteration(case, p, final, (2, late - 2), "at convergence")
    _show_pass(p, final.following, len(case.run) + 1)
    p.explain("This assignment changes nothing, so the centroids would not move again: the algorithm has converged.")
    exhibit_iterations(p, case.run, scenario_axes(case.scenario))
    before = case.run[-2]
    for right, stale in zip(final.clusters + final.centroids, before.clusters + before.centroids, strict=True):
        p.slip(right, stale, "stopped one pass early, while the assignment was still changing")
    p.supply(*(size for iteration in case.run for size in iteration.sizes))


def _show_squares(p: Script, iteration: Iteration) -> None:
    rows = [
        [name, index + 1, worked(iteration.following.distances[name][index])]
        for index, cluster in enumerate(iteration.clusters)
        for name in cluster.result
    ]
    p.exhibit(table([p.say("{Item}"), "Cluster", "Squared distance from its centroid"], rows))


def _unsquared(iteration: Iteration, index: int) -> Node:
    distances = iteration.following.distances
    return total(sqrt(distances[name][index]) for name in iteration.clusters[index].result)


def slip_unsquared(p: Script, iteration: Iteration) -> None:
    wrong = total(_unsquared(iteration, index) for index in range(len(iteration.clusters)))
    p.slip(iteration.wcss, wrong, "summed the distances $d$, not their squares")


@part("clustering.wcss", CALCULATE, marks=(4, 5), needs=["points", "result", "objective"], gives=["wcss"], weight=2)
def wcss_value(case: Case, p: Script) -> None:
    final = case.final
    held = [p.say("cluster~{k} is {held}", k=k, held=held) for k, held in enumerate(final.clusters, 1)]
    p.ask("Given that {held}, calculate each cluster's contribution to the WCSS, and the WCSS itself.", held=held)
    _show_squares(p, final)
    p.answer(*final.scatters, marks=case.k, asks=[f"the contribution of cluster {k}" for k in case.numbers])
    p.answer(final.wcss, marks=p.marks - case.k, asks="the WCSS")
    for index, scatter in enumerate(final.scatters):
        p.slip(scatter, _unsquared(final, index), "summed the distances $d$, not their squares")
        p.slip(scatter, scatter.expression / final.sizes[index], "averaged the squares, where their sum is needed")
    slip_unsquared(p, final)


@part(
    "clustering.wcss",
    CALCULATE,
    marks=6,
    needs=["points", "result", "objective"],
    gives=["wcss"],
    excludes=["k_means", "scaling", "outlier", "local_optimum", "elbow"],
    weight=1.6,
)
def wcss_trace(case: Case, p: Script) -> None:
    p.ask("Calculate the WCSS after each iteration, using the centroids that the iteration ends with.")
    for turn, iteration in enumerate(case.run, 1):
        p.explain("After iteration {turn}:", turn=turn)
        _show_squares(p, iteration)
        p.work(*iteration.scatters)
        p.answer(iteration.wcss, marks=3, asks=f"the WCSS after iteration {turn}")
        slip_unsquared(p, iteration)
        stale = total(min(row) for row in iteration.assignment.distances.values())
        p.slip(iteration.wcss, stale, "measured from the centroids that the iteration began with")
    p.explain("The WCSS has fallen, as it must whenever an iteration changes the clusters.")


@part("clustering.k-means-plus-plus", CALCULATE, marks=(4, 5), needs=["points"], weight=2.5)
def seeding(case: Case, p: Script) -> None:
    centres = sorted(p.data.sample(case.names, 2 if case.difficulty == "hard" else 1))
    found = kmeans.seeding(case.points, centres)
    asked = sorted(p.data.sample(list(found.weights), 2))
    p.let(centres=centres, asked=asked)
    p.ask("""The k-means++ method picks each starting centre after the first at random, with probability proportional
        to $d^2$, where $d$ is the distance to the nearest centre picked so far. It has picked just {centres}.
        Find $d^2$ for every other {item} in the sample, and the probability of being picked next for {asked.0} and
        for {asked.1}.""")
    p.answer(
        *found.weights.values(), marks=p.marks - 2, asks=[f"the squared distance for {name}" for name in found.weights]
    )
    p.work(found.total)
    chances = [found.chances[name] for name in asked]
    p.answer(*chances, marks=2, asks=[f"the probability that {name} is picked next" for name in asked])
    roots = {name: sqrt(weight) for name, weight in found.weights.items()}
    for name, chance in zip(asked, chances, strict=True):
        p.slip(chance, roots[name] / total(roots.values()), "weighted by $d$, not $d^2$")
        p.slip(chance, frac(1, len(roots)), "picked uniformly at random")


def _ask_of_bands(p: Script, axis: int, groups: Sequence[list[str]], task: Prose) -> dict[str, list[str]]:
    p.ask(
        """A colleague groups the sample by {axis} alone, into low ({low:commas}), middle ({middle:commas})
        and high ({high:commas}). """
        + _SILHOUETTE
        + " {task}",
        axis=maths("xy"[axis]),
        task=task,
        **dict(zip(BANDS, groups, strict=True)),
    )
    return dict(zip(BANDS, groups, strict=True))


def _answer_silhouette(
    p: Script,
    name: str,
    groups: Mapping[str, Sequence[str]],
    distances: Mapping[str, Node],
    marks: tuple[int, int, int],
) -> Silhouette:
    home = next(band for band, group in groups.items() if name in group)
    own = [distances[other] for other in groups[home] if other != name]
    others = {band: [distances[other] for other in group] for band, group in groups.items() if band != home}
    found = silhouette(name, own, others)
    assert found.a is not None  # Every band has at least two members.
    p.let(name=name, rival=min(found.means, key=found.means.__getitem__), home=home)
    p.answer(found.a, marks=marks[0], asks="$a$, the mean distance of {name} within its group")
    p.work(*found.means.values())
    p.answer(found.b, marks=marks[1], asks="$b$, the mean distance of {name} to the nearest other group")
    p.answer(found.score, marks=marks[2], asks="$S$, the silhouette of {name}")
    if found.score > 0:
        p.explain("This is positive: {name} is nearer, on average, to its own group than to any other.")
    else:
        p.explain("This is negative: {name} would sit better in the {rival} group than in the {home} one.")
    p.slip(found.a, total(own) / (len(own) + 1), "counted the point itself in its own mean distance $a$")
    p.slip(found.b, maximum(found.means.values()), "used the farthest other group for $b$, not the nearest")
    outside = [distance for row in others.values() for distance in row]
    p.slip(found.b, mean(outside), "averaged over both other groups together")
    p.slip(found.b, min(outside), "used the nearest single point for $b$")
    p.slip(found.score, -found.score.expression, "subtracted the wrong way round")
    return found


def _distances_from(case: Case, name: str) -> dict[str, Node]:
    here = case.points[name]
    return {other: sqrt(quiet(squared_distance(here, point))) for other, point in case.points.items() if other != name}


@part(
    "clustering.silhouette",
    CALCULATE,
    marks=6,
    needs=["points"],
    gives=["silhouette"],
    excludes=["elbow", "medoid"],
    weight=2,
)
def silhouette_pair(case: Case, p: Script) -> None:
    axis, held = bands(case, p.data)
    clear = clear_cases(case, held)
    require(len(clear) > 1, "clear silhouettes in two groups")
    asked = sorted(p.data.pick(group) for group in p.data.sample(clear, 2))
    task = p.say("Find $a$, $b$ and $S$ for {asked.0} and for {asked.1}, using these rounded distances.", asked=asked)
    groups = _ask_of_bands(p, axis, held, task)
    rounded = {
        name: {other: dec(floor(10 * d + frac(1, 2)).result / 10) for other, d in _distances_from(case, name).items()}
        for name in asked
    }
    rows = [[name, *(p.say("{d:1dp}", d=rounded[name].get(other, 0)) for other in case.names)] for name in asked]
    p.show(table(["", *case.names], rows))
    for name in asked:
        _answer_silhouette(p, name, groups, rounded[name], (1, 1, 1))


@part(
    "clustering.silhouette",
    CALCULATE,
    marks=(4, 5),
    needs=["points"],
    gives=["silhouette"],
    excludes=["scaling", "local_optimum"],
    difficulties=["standard", "hard"],
)
def silhouette_single(case: Case, p: Script) -> None:
    axis, held = bands(case, p.data)
    clear = clear_cases(case, held)
    require(clear, "a clear silhouette")
    name = p.data.pick(p.data.pick(clear))
    groups = _ask_of_bands(p, axis, held, p.say("Find $a$, $b$ and $S$ for {item} {name}.", name=name))
    found = _answer_silhouette(p, name, groups, _distances_from(case, name), (1, 2, p.marks - 3))
    to_centroids = (
        sqrt(
            squared_distance(
                case.points[name],
                [mean(axis) for axis in zip(*(case.points[other] for other in groups[band]), strict=True)],
            )
        )
        for band in found.means
    )
    p.slip(found.b, min(to_centroids), "measured to the group's centroid, not to its members", convention=True)


@part("clustering.ari", CALCULATE, marks=(6, 8), needs=["batch"], excludes=ON_THE_SAMPLE, weight=1.5)
def rand_index(case: Case, p: Script) -> None:
    batch = case.batch
    p.ask("""Of the $M$ unordered pairs of {items} in the batch, $m_Z$ share a cluster, $m_Y$ share a class,
        and $m$ share both.""")
    p.subpart("Find $m_Z$, $m_Y$ and $m$.", marks=3)
    counts = (batch.same_cluster, batch.same_class, batch.same_both)
    p.explain("Count the pairs within each row total, within each column total, and within each cell.")
    p.answer(*counts, marks=3, asks=[f"the pairs that share {what}" for what in ("a cluster", "a class", "both")])
    for pairs in counts:
        p.slip(pairs, 2 * pairs.expression, "counted each pair in both orders")
    p.subpart(
        r"""Find the Rand index, the share of pairs on which clusters and classes agree, and the adjusted index
        $\mathrm{ARI} = 2(m - E) / (m_Z + m_Y - 2E)$, where $E = m_Z m_Y / M$.""",
        marks=3,
    )
    p.explain(
        r"They agree on the $m$ pairs that are together in both, and on the $\mathrm{TN}$ that are apart in both."
    )
    p.work(batch.pairs, batch.apart_both)
    p.answer(batch.rand, marks=2, asks="the Rand index")
    p.work(batch.expected)
    p.answer(batch.ari, marks=1, asks="the adjusted Rand index")
    p.slip(batch.rand, batch.same_both / batch.pairs, "left out the pairs that are apart in both")
    p.slip(batch.ari, batch.same_both / ((batch.same_cluster + batch.same_class) / 2), "left out the chance term $E$")
    if p.marks == 8:
        chance = (batch.pairs - batch.same_cluster - batch.same_class + 2 * batch.expected) / batch.pairs
        p.subpart("Why is the adjusted index the more informative of the two?", marks=2)
        p.point(
            """The Rand index is well above 0 by luck alone, as it rewards pairs that are merely apart in both:
            random clusters of these sizes would average {chance:sf}.""",
            chance=chance,
        )
        p.point(
            "ARI subtracts what chance would give, so it is 0 on average for random clusters and 1 for perfect ones."
        )
        p.point("ARI can therefore compare clusterings with different $K$, and is negative for one worse than chance.")


@part("clustering.nmi", CALCULATE, marks=(5, 6), needs=["batch"], excludes=ON_THE_SAMPLE, weight=1.2)
def nmi(case: Case, p: Script) -> None:
    batch = case.batch
    p.ask("Let $Z$ be the cluster and $Y$ the class of {item:a} drawn at random from the batch. Working in bits, find:")
    p.subpart("the entropies $H(Z)$ and $H(Y)$;", marks=2)
    entropies: tuple[Step, ...] = (batch.cluster_entropy, batch.class_entropy)
    p.explain(r"An entropy is $\sum p \log_2 \frac{1}{p}$, over the row totals for $Z$ and the column totals for $Y$.")
    p.answer(*entropies, marks=2, asks=["the entropy of the clusters", "the entropy of the classes"])
    nats = "used natural logarithms, where bits were asked for"
    for each in entropies:
        p.slip(each, each.expression * ln(2), nats)
    p.subpart(
        r"""the mutual information $I(Z; Y) = \sum_{k, j} P(k, j) \log_2 \frac{P(k, j)}{P(k) P(j)}$, over clusters $k$
        and classes $j$, and its normalised form $\mathrm{NMI} = 2\,I(Z; Y) / (H(Z) + H(Y))$.""",
        marks=p.marks - 2,
    )
    p.explain(INFORMATION)
    p.answer(batch.information, marks=p.marks - 3, asks="the mutual information")
    p.answer(batch.nmi, marks=1, asks="the normalised mutual information")
    p.slip(batch.information, batch.information.expression * ln(2), nats)
    p.slip(batch.nmi, batch.information / total(entropies), "dropped the factor of 2")
    p.slip(batch.nmi, batch.nmi_geometric.expression, "divided by the entropies' geometric mean", convention=True)
