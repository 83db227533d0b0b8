"""Where k-means, and the measures of it, mislead."""

from functools import partial

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_solvers.clustering import kmeans
from mlrd_solvers.working import argmin, choice, components, dec, frac, name, num, step, switch, tex, vector

from .calculate import count_by_eye, slip_unsquared
from .case import EXTENT, Case, as_nodes
from .draw import ELBOW_RANGE, elbow_curve, moves_when_rescaled, newcomer, rival_starts
from .figures import elbow_plot
from .givens import ON_THE_SAMPLE
from .setup import answer_purity
from .workings import compact_distance_table

# Numbers of items and of clusters for which the bound has from three to six digits.
_SMALL_RUNS = [(size, k) for k in range(2, 6) for size in range(7, 20) if k**size < 10**6]


@part("clustering.convergence", CRITIQUE, marks=(4, 5))
def convergence(case: Case, p: Script) -> None:
    size, clusters = p.data.pick(_SMALL_RUNS)
    p.let(size=size, clusters=clusters)
    p.ask("""Prove that k-means cannot run for ever, assuming that {item:a} moves only to a strictly nearer centroid
        and that no cluster empties. Hence bound the number of iterations by a single power, and evaluate this bound
        for $n = @size$ {items} and $K = @clusters$.""")
    p.explain("""Follow the within-cluster sum of squares (WCSS). For full marks, the proof must deal with both steps
        and use the fact that the assignments are finite in number.""")
    p.point("""The assignment step cannot raise the WCSS: with the centroids fixed, each {item} keeps its term or
        swaps it for a smaller one. If any {item} moves, the WCSS strictly falls.""")
    p.point(r"""The update step cannot raise it: $\sum \|\mathbf{x} - \mathbf{c}\|^2$ over a cluster is convex in
        $\mathbf{c}$, and its gradient $-2 \sum (\mathbf{x} - \mathbf{c})$ is zero at the mean.""")
    p.point("After an update, the WCSS depends on the assignment alone, so no assignment can recur once it is left.")
    p.point("There are finitely many assignments, so after finitely many iterations one must be left unchanged.")
    p.point(r"""It is not enough that $\mathrm{WCSS} \ge 0$, since a bounded sequence can fall for ever. Credit a
        candidate who says so.""")
    ways = step(r"\text{bound}", num(clusters) ** size, "K^n")
    p.answer(ways, marks=1, asks="the bound on the number of iterations")
    p.slip(ways, num(size) ** clusters, "found $n^K$, not $K^n$")
    p.explain("""Each of the $n$ {items} takes one of $K$ labels. Accept a tighter bound that is justified. In practice
        a handful of iterations suffice.""")


@part("clustering.local-optimum", CRITIQUE, marks=(5, 6), needs=["objective"], weight=1.1)
def local_optimum(case: Case, p: Script) -> None:
    values, start, rival = rival_starts(p.data, 6 if case.difficulty == "hard" else 5)
    points = {label: as_nodes(value) for label, value in zip("PQRTUV", values, strict=False)}
    labels = list(points)
    (own,) = kmeans.run(points, [points[labels[index]] for index in start], 1, r"\prime")
    halves = [[each for each, label in zip(labels, rival.final.labels, strict=True) if label == k] for k in (0, 1)]
    p.let(count=len(values), seeds=[labels[index] for index in start], other=dec(rival.final.wcss), own=own.wcss)
    placed = [p.say("{label}~=~{x}", label=label, x=x) for label, (x,) in zip(labels, values, strict=True)]
    p.ask("Suppose that {count:words} {items} share one $y$, and have $x$ values {placed}.", placed=placed)
    p.subpart(
        """Run k-means with $K = 2$, starting clusters 1 and 2 at {seeds} respectively. Give the final clusters and
        their WCSS. A second run ends with just {left} in one cluster, and a WCSS of {other}. Which run is better?""",
        marks=4,
        left=halves[0],
    )
    p.exhibit(compact_distance_table(own.assignment, "Assignment 1, least boxed"))
    p.answer(*own.clusters, marks=1, asks=[f"the members of cluster {k} from this start" for k in (1, 2)], brief=True)
    p.explain(
        "The centroids move to {means}, and the next assignment changes nothing. Each cluster's sum of squares is:",
        means=[components(centroid)[0] for centroid in own.centroids],
    )
    p.work(*own.scatters)
    p.answer(own.wcss, marks=2, asks="the WCSS from this start")
    slip_unsquared(p, own)
    kept = choice(tex("better run"), argmin({"first": own.wcss, "second": dec(rival.final.wcss)}))
    p.answer(kept, marks=1, asks="which run is better")
    count_by_eye(p, own.assignment)
    p.supply(*own.sizes)
    p.subpart(
        "How can two runs both converge and yet disagree?" + " What should be done about it?" * (p.marks == 6),
        marks=p.marks - 4,
    )
    p.point(
        """k-means finds only a local optimum: at a WCSS of {worse}, every {item} is already with its nearest
        centroid, so neither step can move towards {better}.""",
        worse=max(own.wcss, dec(rival.final.wcss)),
        better=min(own.wcss, dec(rival.final.wcss)),
    )
    p.point("Each step is greedy and deterministic, so the start alone decides where the algorithm ends.")
    if p.marks == 6:
        p.point("Run it from many random starts and keep the least WCSS, or spread the start out with k-means++.")
    else:
        p.point("Convergence shows only that the WCSS has stopped falling, not that it is the least possible.")


@part("clustering.elbow", CRITIQUE, marks=(4, 5), excludes=["medoid", "seeding_outlier", "rand_index"], weight=2.5)
def elbow(case: Case, p: Script) -> None:
    bend, values = elbow_curve(p.data)
    curve = dict(zip(ELBOW_RANGE, values, strict=True))
    p.let(size=p.data.integer(30, 48))
    p.ask("The plot gives the least within-cluster sum of squares (WCSS) of {size} {items}, for each $K$.")
    p.show(elbow_plot(curve))
    p.ask("""Which number of clusters, $K$, does it suggest, and by what fraction does the WCSS fall from that $K$ to
        the next? Why not just minimise the WCSS, and what else should guide the choice?""")
    chosen = choice("K", str(bend), map(str, ELBOW_RANGE))
    falls = {str(k): frac(dec(curve[k]) - curve[k + 1], curve[k]) for k in ELBOW_RANGE[:-1]}
    fall = step(r"\text{reduction}", switch(chosen, falls, 0), domain="probability")
    p.explain(
        "The elbow is where the curve flattens: reaching $K = @bend$ saves {steep}, but going on only {slight}.",
        bend=bend,
        steep=curve[bend - 1] - curve[bend],
        slight=curve[bend] - curve[bend + 1],
    )
    p.answer(chosen, marks=1, asks="the number of clusters")
    p.answer(fall, marks=1, asks="the fraction by which the WCSS falls at the next $K$")
    p.slip(chosen, name(str(ELBOW_RANGE[-1])), "chosen the least WCSS, which always favours the largest $K$")
    p.point("The best WCSS never rises with $K$, so this rule picks the largest $K$ tried, whatever the data.")
    p.point("At $K = @size$ every {item} is its own centroid and the WCSS is 0, yet nothing has been learnt.")
    p.point(case.scenario.limit_on_k)
    p.point(
        "Use a measure that can get worse as $K$ grows, such as the mean silhouette, or WCSS plus a cost per cluster."
    )


@part(
    "clustering.purity", CRITIQUE, marks=(4, 5), needs=["batch"], gives=["purity"], excludes=ON_THE_SAMPLE, weight=1.5
)
def purity_flaw(case: Case, p: Script) -> None:
    batch = case.batch
    p.ask("""Calculate the purity of this clustering. A colleague proposes to try every number of clusters, $K$,
        and keep the clustering with the highest purity. Evaluate this plan.""")
    answer_purity(case, p, 2)
    p.point(
        """With $K = @{batch.size}$, each {item} is alone in its cluster and is its own majority. The purity is then 1,
        so the plan favours a clustering that groups nothing.""",
        marks=2,
    )
    p.point(
        "Splitting a cluster never lowers purity, which has no penalty for scattering one class over many clusters."
    )
    p.point(
        """Purity is not corrected for chance: one cluster of everything already scores {floor:sf}, against
        {batch.purity:sf} here.""",
        floor=frac(max(batch.class_sizes), batch.size),
    )
    p.point("Compare purities only at one $K$, or use NMI or the adjusted Rand index, which penalise needless splits.")


@part("clustering.scaling", CRITIQUE, marks=(5, 6), needs=["result"], weight=1.3)
def scaling(case: Case, p: Script) -> None:
    factor = case.scenario.factor
    x, y = newcomer(case, p.data, partial(moves_when_rescaled, case), "a point that rescaling moves to another cluster")
    plain = kmeans.distances_to("L", as_nodes((x, y)), case.centroids)
    rescaled = [
        vector(rf"\mu_{{{number}}}'", (across, factor * height))
        for number, (across, height) in enumerate(map(components, case.centroids), 1)
    ]
    stretched = kmeans.distances_to("L", as_nodes((x, factor * y)), rescaled)
    p.let(point=[x, y], centroids=p.source("result", "final centroids"))
    p.ask("""A new {item}, L, lies at $(@point)$. Suppose now that {rescaled}, which multiplies $y$ by {factor},
        both for L and for {centroids}.""")
    p.subpart(
        "Find the squared distance of L from each centroid, and the cluster it joins, before and after the change.",
        marks=3,
    )
    moments = ("before the change", "after the change")
    p.answer(
        *plain,
        *stretched,
        marks=2,
        asks=[f"the squared distance from centroid {k} {when}" for when in moments for k in case.numbers],
    )
    joins = [
        kmeans.nearest_cluster(tex(f"cluster {when}"), row)
        for when, row in zip(moments, (plain, stretched), strict=True)
    ]
    p.answer(*joins, marks=1, asks=[f"the cluster that L joins {when}" for when in moments])
    for right, centroid in zip(stretched, case.centroids, strict=True):
        across, height = components(centroid)
        p.slip(
            right,
            (x - across) ** 2 + factor * (y - height) ** 2,
            "multiplied the squared difference by the factor, not by its square",
        )
    p.subpart("What does this show, and how should features be prepared?", marks=p.marks - 3)
    p.point(
        """The clusters depend on arbitrary units. L has not changed, but a difference in $y$ now counts {weight} times
        as much in the squared distance, so $x$ counts for little.""",
        weight=factor**2,
    )
    p.point("Standardise each feature first: subtract its mean and divide by its standard deviation (or its range).")
    p.point("New {items} must be scaled with the same constants as those that were clustered.")
    p.point("""Equal spread is itself a choice: if the raw distances are what matters, or one feature matters more,
        set the weights on purpose.""")


@part("clustering.assumptions", CRITIQUE, marks=(4, 5), needs=["result"])
def outlier(case: Case, p: Script) -> None:
    x, y = newcomer(case, p.data, lambda point: point[1] >= 8, "a value that is wild when mistyped")
    typed = as_nodes((x, 10 * y))
    distances = kmeans.distances_to("X", typed, case.centroids)
    index = distances.index(min(distances))
    require(sorted(distances)[0] < sorted(distances)[1], "an outlier with one nearest centroid")
    moved = kmeans.absorb(r"\mu'", case.centroids[index], case.sizes[index], typed)
    require(components(moved)[1] > EXTENT, "a centroid dragged off the plot")
    p.let(point=[x, y], typed=typed, number=index + 1, height=components(moved)[1])
    p.ask(
        """The record of a further {item}, $(@point)$, is mistyped as $(@typed)$, and joins cluster {number} of
        {clusters}.""",
        clusters=p.source("result", "final clusters"),
    )
    p.subpart("Where does that cluster's centroid move to?", marks=1)
    p.explain(r"The cluster had $n$ members with mean $\mu$, and gains $\mathbf{x}$.")
    p.answer(moved, marks=1, asks="the new centroid")
    p.subpart(
        """What will happen as the algorithm continues, and how could this be guarded against? Describe one other way
        in which the true groups of {items} might not suit k-means.""",
        marks=p.marks - 1,
    )
    p.point(
        """A mean is dragged far by one wild value: the centroid now has $y = @{height:sf}$, far above every genuine
        {item}. Its members are liable to desert it, leaving the error with a cluster to itself."""
    )
    p.point("The genuine {items} must then share one cluster fewer, so distinct groups are merged.")
    p.point("Check the data for impossible values first, or use medians or medoids, which one outlier barely moves.")
    p.point("k-means expects round groups of similar spread and size. {awkward_shape}", marks=2)
    p.explain("For full marks, the answer must include a second weakness that is tied to the {items}.")
