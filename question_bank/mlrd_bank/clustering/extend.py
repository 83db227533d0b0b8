"""Changing the method for a changed need."""

from mlrd_author.authoring import EXTEND, Script, part
from mlrd_solvers.clustering import kmeans
from mlrd_solvers.working import (
    argmin,
    choice,
    components,
    count,
    dec,
    floor,
    frac,
    ln,
    log,
    probability,
    sqrt,
    step,
    switch,
    tex,
    total,
    vector,
)

from .case import Case, as_nodes
from .draw import clear_winner, gap, newcomer
from .givens import ON_THE_SAMPLE


@part("clustering.hard-soft", EXTEND, marks=(5, 6), needs=["result"], excludes=["hard_or_soft"])
def soft_memberships(case: Case, p: Script) -> None:
    def is_borderline(point: tuple[int, ...]) -> bool:
        least, next_least = sorted(gap(point, centre) for centre in case.centres)[:2]
        return least < next_least < 3 * least < 120

    point = newcomer(case, p.data, is_borderline, "a point between two clusters")
    distances = kmeans.distances_to("J", as_nodes(point), case.centroids)
    shares = kmeans.soft_memberships(distances)
    p.let(point=point, centroids=p.source("result", "final centroids"), top=max(shares))
    p.ask("""Each {item} is now to have a membership $w_k$ of every cluster $k$. Its memberships sum to 1, and
        are inversely proportional to its squared distances from the centroids.""")
    p.subpart("Using {centroids}, find the memberships of a new {item}, J, at $(@point)$.", marks=case.k)
    p.work(*distances)
    p.answer(*shares, marks=case.k, asks=[f"the membership of cluster {k}" for k in case.numbers])
    for share, unsquared, distance in zip(
        shares, kmeans.soft_memberships([sqrt(d) for d in distances]), distances, strict=True
    ):
        p.slip(share, unsquared.expression, "used $d$, not $d^2$")
        p.slip(share, distance / total(distances), "made the membership grow with the distance")
    p.subpart(
        "{purpose} How might memberships help? Adapt the rest of k-means to use them{care}.",
        marks=p.marks - case.k,
        care=", dealing with anything that could go wrong" * (p.marks - case.k > 2),
    )
    p.point(
        r"""Move each centroid to a weighted mean of all the {items}, such as
        $\mu_k = \sum_i w_{ik} \mathbf{x}_i / \sum_i w_{ik}$, and alternate this with finding the memberships."""
    )
    p.point("The memberships may never stop changing exactly, so stop when the centroids move less than a tolerance.")
    p.point("{Item:a} that lies on a centroid has $d = 0$: give it membership 1 there instead of dividing by zero.")
    p.point("They show doubt: k-means would put J wholly in one cluster, where its membership is only {top:sf}.")
    p.point(case.scenario.between)
    p.explain("For full marks, the answer must have both a use for the memberships and the new update step.")


@part("clustering.online", EXTEND, marks=(5, 6), needs=["result"], excludes=["outlier"])
def online(case: Case, p: Script) -> None:
    centres = case.centres
    point = newcomer(case, p.data, lambda point: clear_winner(point, centres) is not None, "one nearest centroid")
    nodes = as_nodes(point)
    distances = kmeans.distances_to("J", nodes, case.centroids)
    joins = kmeans.nearest_cluster(tex("cluster joined"), distances)
    options = [kmeans.absorb("", *pair, nodes) for pair in zip(case.centroids, case.sizes, strict=True)]
    moved = vector(
        r"\mu'",
        [
            switch(joins, {str(k): option.expression.args[axis] for k, option in enumerate(options, 1)})
            for axis in (0, 1)
        ],
    )
    p.let(point=point, clusters=p.source("result", "final clusters"))
    p.ask("""Records of {items} now arrive one at a time, and cannot be stored. Each joins the nearest cluster, whose
        centroid moves at once to the new mean.""")
    p.subpart("Derive the update, saying what must be kept for each cluster.", marks=2)
    p.point(r"Keep the centroid $\mu$ and the number $n$ of members so far (or their sum and their number).")
    p.point(r"""The members sum to $n\mu$, so when $\mathbf{x}$ joins, $\mu' = (n\mu + \mathbf{x}) / (n + 1)$,
        and $n$ goes up by one.""")
    p.point(r"Or, for that mark, $\mu' = \mu + (\mathbf{x} - \mu) / (n + 1)$, a shrinking step towards $\mathbf{x}$.")
    p.subpart("Starting from {clusters}, {item} J arrives at $(@point)$. Which centroid moves, and to where?", marks=2)
    p.work(*distances)
    p.answer(joins, marks=1, asks="the cluster whose centroid moves")
    p.answer(moved, marks=1, asks="its new centroid")
    halfway = [
        (old + new) / 2 for old, new in zip(components(case.centroids[int(joins.result) - 1]), nodes, strict=True)
    ]
    p.slip(moved, vector("", halfway).expression, "moved the centroid halfway, ignoring the cluster's size")
    p.subpart("Why might this do worse than k-means?" + " Suggest a remedy." * (p.marks == 6), marks=p.marks - 4)
    p.point("No {item} is ever reassigned, so early mistakes stay and the result depends on the order of arrival.")
    p.point(case.scenario.drift)
    if p.marks == 6:
        p.point(
            "Use a fixed step in place of $1 / (n + 1)$, so that old {items} fade, or recluster a small random sample."
        )
    else:
        p.point("As $n$ grows the steps vanish, so a badly placed centroid can no longer be corrected.")


@part(
    "clustering.convergence",
    EXTEND,
    marks=(5, 6),
    needs=["points", "result", "objective"],
    excludes=["convergence", "algorithm"],
    difficulties=["standard", "hard"],
)
def medoid(case: Case, p: Script) -> None:
    index = case.largest
    held = case.members[index]
    distances = {name: kmeans.distances_to(name, case.points[name], [case.centroids[index]])[0] for name in held}
    best = choice(tex("centre"), argmin(distances), case.names)
    rise = step(
        r"\text{rise}", case.sizes[index] * switch(best, distances, 0), r"n \|\mu - \mathbf{c}\|^2", domain="positive"
    )
    p.let(number=index + 1, clusters=p.source("result", "final clusters"), held=held)
    p.subpart(
        r"""A cluster has members $\mathbf{x}_1, \ldots, \mathbf{x}_n$ with mean $\mu$. Prove that, for any point
        $\mathbf{c}$, $\sum_i \|\mathbf{x}_i - \mathbf{c}\|^2 = \sum_i \|\mathbf{x}_i - \mu\|^2
        + n \|\mu - \mathbf{c}\|^2$."""
        + " What does this say about the update step of k-means?" * (p.marks == 6),
        marks=p.marks - 3,
    )
    p.point(r"""Write $\mathbf{x}_i - \mathbf{c} = (\mathbf{x}_i - \mu) + (\mu - \mathbf{c})$ and expand: the sum is the
        right-hand side plus $2 (\mu - \mathbf{c}) \cdot \sum_i (\mathbf{x}_i - \mu)$.""")
    p.point(r"That extra term is zero, since $\sum_i \mathbf{x}_i = n\mu$.")
    p.point("Or, for the first mark, expand both sides one coordinate at a time and compare them.")
    if p.marks == 6:
        p.point(r"""The last term is never negative and is zero only at $\mathbf{c} = \mu$, so the mean is the best
            centre, and moving a centroid to it cannot raise the WCSS.""")
    p.subpart(
        "To serve as an example, one {item} in "
        + ("cluster {number} of {clusters}" if p.earlier("result") else "cluster {number} ({held:commas})")
        + " is to replace its centroid. No {item} changes cluster. Which raises the WCSS least, and by how much?",
        marks=3,
    )
    p.explain(r"By the identity, the WCSS rises by $n \|\mu - \mathbf{c}\|^2$, so take the member nearest to the mean.")
    p.work(*distances.values())
    p.answer(best, marks=1, asks="the best member to be the centre")
    p.answer(rise, marks=2, asks="the rise in the WCSS")
    p.slip(rise, distances[best.result], "left out the factor $n$")


@part("clustering.nmi", EXTEND, marks=(5, 6), needs=["batch"], excludes=["nmi", "purity_flaw", "elbow", *ON_THE_SAMPLE])
def singletons(case: Case, p: Script) -> None:
    batch = case.batch
    gold = batch.class_entropy
    split = step("H(Z)", log(batch.size, 2), r"\log_2 N", domain="positive")
    score = probability(r"\mathrm{NMI}", 2 * gold / (split + gold), r"\frac{2\,H(Y)}{H(Z) + H(Y)}")
    p.ask(r"""A contractor will be paid according to how well new clusters $Z$ match the batch's classes $Y$,
        by either purity or $\mathrm{NMI} = 2\,I(Z; Y) / (H(Z) + H(Y))$, where $H$ is entropy and
        $I$ is mutual information. The contractor puts every {item} in a cluster of its own.""")
    p.subpart("Find $H(Y)$ and $H(Z)$ in bits, and the contractor's NMI.", marks=3)
    p.explain("Knowing the cluster now fixes the class, so $I(Z; Y) = H(Y)$.")
    p.answer(
        gold, split, score, marks=3, asks=["the entropy of the classes", "the entropy of the new clusters", "the NMI"]
    )
    for each in (gold, split):
        p.slip(each, each.expression * ln(2), "used natural logarithms, where bits were asked for")
    p.slip(score, gold / (split + gold), "dropped the factor of 2")
    p.subpart("Which measure should the contract use, and why? Is it entirely safe from this trick?", marks=p.marks - 3)
    p.point(
        """NMI: the trick earns a perfect purity of 1, but its NMI is only {score:sf}, against {batch.nmi:sf} for the
        clustering in the table.""",
        score=score,
    )
    p.point("Needless splits raise $H(Z)$, in the denominator, while $I(Z; Y)$ can never exceed $H(Y)$.")
    p.point("It is not entirely safe: NMI is not corrected for chance, so useless clusters still score well above 0.")
    p.point("Fix $K$ in the contract, or use the adjusted Rand index, which gives the trick exactly 0.")


@part("clustering.k-means-plus-plus", EXTEND, marks=(4, 5, 6), excludes=["outlier", "seeding"], weight=0.6)
def seeding_outlier(case: Case, p: Script) -> None:
    size, typical = p.data.integer(6, 12) * 5, p.data.integer(20, 40)
    first = (p.data.integer(2, 12), p.data.integer(2, 12))
    typed = (p.data.integer(2, 12), 10 * p.data.integer(5, 8))
    weight = step("d^2", kmeans.squared_distance(as_nodes(typed), first))
    once = probability("p", weight / (weight + dec(size) * typical))
    needed = count("n", floor(3 * weight / typical) + 1)
    p.let(size=size, typical=typical, first=first, typed=typed, once=once)
    p.ask("""The k-means++ method picks each starting centre after the first with probability proportional to $d^2$,
        the squared distance to the nearest centre so far. The first centre is at $(@first)$. There are {size} other
        genuine {items}, whose $d^2$ averages {typical}, and one mistyped record at $(@typed)$.""")
    marks = 2 if p.marks == 4 else 3
    p.subpart(
        "Find the probability that the mistyped record is the second centre."
        + " How many genuine {items}, in place of the {size}, would just bring it below a quarter?" * (marks == 3),
        marks=marks,
    )
    p.work(weight)
    p.answer(once, marks=2, asks="the probability that it is the second centre")
    p.slip(once, weight / (weight + typical), "used the mean of the other weights, not their sum")
    p.slip(once, frac(1, size + 1), "picked uniformly at random")
    if marks == 3:
        p.explain(r"With $n$ of them, the probability is below a quarter once $@typical n > 3 d^2$.")
        p.answer(needed, marks=1, asks="the least number of genuine {items} that could replace {size}")
    p.subpart(
        """Would it help to run k-means several times and keep the tightest clustering? Design a way to start that
        keeps this method's benefit but resists such errors.""",
        marks=p.marks - marks,
    )
    p.point("""Not reliably: the record adds so much to the sum of squares of any cluster it shares that runs which
        give it a centre of its own can easily win. The objective itself rewards the error.""")
    p.point("The benefit to keep is that centres start far apart, so that two seldom begin inside one true group.")
    p.point("""Cap each weight, say at a high percentile of $d^2$, or pick only among {items} with several near
        neighbours. A distant group is then still favoured, but a lone record is not.""")
    p.point(
        "The record would still drag a mean later, so also discard the farthest few {items}, or update with medians."
    )
