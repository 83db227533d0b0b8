"""Opening parts: definitions, and first figures from the data."""

from mlrd_author.authoring import SETUP, Script, part, require
from mlrd_solvers.clustering.kmeans import squared_distance
from mlrd_solvers.working import components, frac, mean, sqrt, step, tex, total, vector

from .case import Case
from .givens import ON_THE_SAMPLE, batch_table


@part("clustering.unsupervised", SETUP, marks=(2, 3), weight=0.7)
def unsupervised(case: Case, p: Script) -> None:
    p.ask("Why is this a task for clustering, not for a classifier?" + " What does that make harder?" * (p.marks == 3))
    p.point("A classifier is supervised: it is trained on {items} whose classes are known, and these come unlabelled.")
    p.point("The groups are not fixed in advance. Clustering discovers them, from the similarity of $x$ and $y$ alone.")
    p.point("Labelling enough {items} to train on would be slow, and would impose categories that may not fit.")
    if p.marks == 3:
        p.point("""Evaluation is harder: with no right answers there is no accuracy, only measures of compactness
            or a comparison with a specially labelled batch.""")
        p.point("The number of groups has to be chosen, and someone must work out what each one means.")


@part("clustering.hard-soft", SETUP, marks=(3, 4))
def hard_or_soft(case: Case, p: Script) -> None:
    p.ask(
        "{purpose} Explain the difference between hard and soft clustering. Which does this task need, and why?"
        + " Which kind does k-means give?" * (p.marks == 4)
    )
    p.point("Hard clustering puts each {item} in exactly one cluster.")
    p.point("Soft clustering gives each {item} a degree of membership of every cluster, usually summing to 1.")
    p.point(case.scenario.verdict)
    if p.marks == 4:
        p.point("k-means is hard: {item:a} belongs wholly to its nearest centroid, however narrowly that wins.")
    p.point("A soft clustering can be hardened by taking each largest membership; the reverse needs more information.")
    p.explain(
        "For full marks, the answer must choose one kind for this task, with a reason{also}.",
        also=", and say which k-means gives" * (p.marks == 4),
    )


@part("clustering.k-means", SETUP, marks=(3, 4))
def algorithm(case: Case, p: Script) -> None:
    p.ask(
        "Describe how k-means would divide the {items} into $K$ clusters, and say when it stops."
        + " What does one iteration cost, for $n$ {items}?" * (p.marks == 4)
    )
    p.point("Start with $K$ centroids, for instance $K$ of the {items} chosen at random.")
    p.point("Assignment step: put each {item} in the cluster whose centroid is nearest.")
    p.point("Update step: move each centroid to the mean of the {items} in its cluster.")
    p.point("Repeat both steps until an assignment step changes nothing.")
    if p.marks == 4:
        p.point("An iteration finds $nK$ distances, so it takes $O(nK)$ time, or $O(nKd)$ with $d$ features.")
    p.explain(
        "For full marks, the answer must have both steps{rest}.",
        rest=", the stopping rule and the cost" if p.marks == 4 else " and the stopping rule",
    )


@part("clustering.wcss", SETUP, marks=(2, 3))
def objective(case: Case, p: Script) -> None:
    p.ask(
        """Give a formula for the within-cluster sum of squares (WCSS) of a clustering of the {items}, defining
        your symbols."""
        + " What does a small value say about the clusters?" * (p.marks == 3)
    )
    p.point(r"$\mathrm{WCSS} = \sum_{k=1}^{K} \sum_{\mathbf{x} \in C_k} \|\mathbf{x} - \mu_k\|^2$, with the square.")
    p.point(r"""$\mathbf{x} = (x, y)$ is {item:a}, $C_k$ is the $k$th of the $K$ clusters, and $\mu_k$ is its
        centroid, the mean of its members.""")
    if p.marks == 3:
        p.point("A small value means compact clusters: the {items} in each are alike in both features.")
    p.point("It is the objective that k-means tries to minimise, for a fixed $K$.")


@part("clustering.k-means", SETUP, marks=(2, 3), needs=["points"], excludes=["result", "silhouette_pair"], weight=2)
def first_figures(case: Case, p: Script) -> None:
    outsider, *group = p.data.sample(case.names, 4)
    group.sort()
    columns = list(zip(*(case.points[name] for name in group), strict=True))
    centroid = vector(r"\mu", map(mean, columns))
    require(centroid.result not in case.trace.final.centroids, "a trial cluster that is not a final one")
    squared = squared_distance(case.points[outsider], components(centroid))
    distance = step(rf"d({tex(outsider)}, \mu)", sqrt(squared), domain="positive")
    p.let(group=group, outsider=outsider)
    p.ask("Find the centroid of a cluster that holds just {group}, and the distance of {outsider} from it.")
    p.answer(centroid, marks=1, asks="the centroid of {group}")
    p.answer(distance, marks=p.marks - 1, asks="the distance of {outsider} from that centroid")
    p.slip(distance, squared, "left out the square root")
    blocks = total(abs(a - b) for a, b in zip(case.points[outsider], components(centroid), strict=True))
    p.slip(distance, blocks, "added the differences, which gives the Manhattan distance")


def answer_purity(case: Case, p: Script, marks: int) -> None:
    batch = case.batch
    p.explain("Each cluster is credited with its largest class, whose count $n_{kj}$ is boxed.")
    p.exhibit(batch_table(case, mark=True))
    p.answer(batch.purity, marks=marks, asks="the purity")
    unweighted = mean([frac(max(row), sum(row)) for row in batch.counts])
    p.slip(batch.purity, unweighted, "averaged the clusters' purities without weighting them by size")
    by_class = total(map(max, zip(*batch.counts, strict=True))) / batch.size
    p.slip(batch.purity, by_class, "taken the largest count of each class, not of each cluster")


@part(
    "clustering.purity",
    SETUP,
    marks=3,
    needs=["batch"],
    gives=["purity"],
    excludes=[*ON_THE_SAMPLE, "elbow"],
    weight=1.3,
)
def purity_value(case: Case, p: Script) -> None:
    p.ask("Define the purity of a clustering, and calculate it for this batch.")
    answer_purity(case, p, 2)
    p.point("Purity is the share of all {items} that belong to the commonest class of their own cluster.")
    p.point("Or: it is the accuracy got by labelling each cluster with its commonest class.")
    p.point("Or: it is the mean of the clusters' majority shares, weighted by their sizes.")
