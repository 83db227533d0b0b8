"""Parts on the Newman–Girvan algorithm: running it, cutting its corners, and knowing when to stop."""

from collections.abc import Sequence
from itertools import islice

from mlrd_author.authoring import CALCULATE, CRITIQUE, EXTEND, Script, part, require, table
from mlrd_author.blocks import Tabular
from mlrd_solvers.networks import betweenness, communities, connectivity
from mlrd_solvers.networks.graph import Link
from mlrd_solvers.working import (
    Node,
    argmax,
    choice,
    edge,
    edge_name,
    frac,
    grouping,
    name,
    num,
    partition,
    step,
    switch,
    tex,
)

from .answers import answer_betweenness, edges_step
from .case import Case
from .figures import picture
from .workings import blocks, braced, link, links

_COLUMNS = 8
_MOST_PAIRS = 20
_EDGE_BETWEENNESS = """An edge's *betweenness* is the sum, over all unordered pairs of nodes, of the fraction
    of their shortest paths that use it."""


def _score_table(case: Case, hidden: Sequence[Link] = ()) -> Tabular:
    edges = case.graph.edges
    bands = -(-len(edges) // _COLUMNS)
    width = -(-len(edges) // bands)
    rows: list[list[object]] = []
    for start in range(0, len(edges), width):
        band = edges[start : start + width]
        padding = [""] * (width - len(band))
        rows.append(["Edge", *links(band), *padding])
        rows.append(["Betweenness", *("?" if e in hidden else case.scores.edges[e] for e in band), *padding])
    return table([], rows, rules=range(2, len(rows), 2))


def _state_algorithm(p: Script) -> None:
    p.subpart("State the Newman–Girvan algorithm.", marks=2)
    p.point("Find the betweenness of every edge, and remove the edge with the highest.")
    p.point("Recompute the betweenness of the remaining edges, and repeat.")
    p.point("Stop when there are as many components as are wanted: these are the communities.")


@part(
    "networks.newman-girvan",
    CALCULATE,
    marks=(6, 7, 8),
    needs=["graph"],
    gives=["split"],
    excludes=["define_betweenness", "arrows"],
    weight=2.6,
)
def newman_girvan(case: Case, p: Script) -> None:
    graph, values = case.graph, case.scores.edges
    ranked = sorted(graph.edges, key=lambda e: -values[e])
    # The hidden edge is the highest only some of the time, so that its value decides the first removal.
    # An edge to a leaf would take no finding.
    worthy = [
        e for e in ranked[:3] if min(map(graph.degree, e)) > 1 and len(betweenness.edge_shares(graph, e)) <= _MOST_PAIRS
    ]
    require(worthy, "an edge that few enough pairs use")
    hidden = worthy[0] if p.data.chance() else p.data.pick(worthy[1:] or worthy)
    p.let(hidden=link(hidden))
    p.ask("{Owner} runs the Newman–Girvan algorithm on $G$ {communities}. " + _EDGE_BETWEENNESS)
    p.show(_score_table(case, [hidden]))
    if p.marks == 8:
        _state_algorithm(p)
    value_marks = 3 if p.marks == 7 else 2
    p.subpart("Calculate the missing value. Which edge is removed first?", marks=value_marks + 1)
    missing = answer_betweenness(p, graph, hidden, value_marks)
    table_values = {edge_name(*e): missing if e == hidden else num(values[e]) for e in graph.edges}
    first = edge(tex("first removal"), argmax(table_values), graph.nodes)
    p.answer(first, marks=1, asks="the edge removed first")

    p.subpart(
        """Find the edge removed second, its betweenness at that point, and the components then left. (You need not
        score every edge.)""",
        marks=3,
    )
    rounds = {edge_name(*e): next(communities.newman_girvan(graph.minus(e))) for e in graph.edges}
    actual = rounds[first.result]
    (removed,), (left, right) = actual.removed, actual.components
    tops: dict[str, Node] = {key: num(after.top) for key, after in rounds.items()}
    tops[first.result] = num(len(left)) * len(right)
    next_edges = {key: name(edge_name(*after.removed[0])) for key, after in rounds.items()}
    second = edge(tex("second removal"), switch(first, next_edges), graph.nodes)
    score = step(tex("its betweenness"), switch(first, tops), domain="positive")
    groups = {key: grouping(after.components) for key, after in rounds.items()}
    split = partition(tex("components"), switch(first, groups))
    p.explain(
        """Without {first}, the edge {removed} is a bridge between {left} and {right}, so it carries every path from
        one side to the other. No other edge now exceeds {rival}.""",
        first=first,
        removed=link(removed),
        left=braced(left),
        right=braced(right),
        rival=max(value for e, value in actual.scores.items() if e != removed),
    )
    asks = ["the edge removed second", "its betweenness when it is removed", "the components after two removals"]
    p.answer(second, score, split, marks=3, asks=asks)
    caption = "The removed edges are dashed, and one community is shaded."
    p.exhibit(picture(graph, case.positions, caption, dashed=[ranked[0], removed], groups=actual.components))
    if values[ranked[1]] > values[ranked[2]]:
        p.slip(second, edge_name(*ranked[1]), "taken the next value in the table without recomputing")
    p.slip(score, values[removed], "kept the edge's old value without recomputing")
    p.slip(score, 2 * actual.top, "counted every pair in both directions and not halved the sum")
    p.effort(case.size)


@part(
    "networks.newman-girvan", CRITIQUE, marks=(4, 5), needs=["graph"], gives=["split"], excludes=["arrows"], weight=0.6
)
def stale_scores(case: Case, p: Script) -> None:
    graph, values = case.graph, case.scores.edges
    removed = communities.without_recomputing(graph)
    first, second = islice(communities.newman_girvan(graph), 2)
    pieces = connectivity.components(graph.minus(*removed))
    p.ask("""{Owner} wants {communities}, and removes edges of $G$ in descending order of the values below until
        it falls into two components.""")
    p.show(_score_table(case))
    p.subpart("Which edges are removed, and what are the two components?", marks=2)
    p.exhibit(picture(graph, case.positions, "The removed edges are dashed.", dashed=removed, groups=pieces))
    p.answer(edges_step("removed", removed, case), marks=1, asks="the edges that are removed")
    p.answer(partition(tex("components"), pieces), marks=1, asks="the two components")
    p.effort(2 * len(removed))
    p.subpart("How does the Newman–Girvan algorithm differ, and why does that matter? Refer to $G$.", p.marks - 2)
    p.let(first=link(first.removed[0]), second=link(second.removed[0]), old=values[second.removed[0]], new=second.top)
    p.point("It recomputes after every removal, because the paths that used the removed edge must go another way.")
    p.point("Once {first} has gone, {second} is a bridge, and rises from {old} to {new}: it is removed next.")
    if pieces == second.components:
        p.point(
            "The first values give the same split, but also cut {extra} inside a community, spoiling later splits.",
            extra=links(e for e in removed if e not in first.removed + second.removed),
        )
    else:
        p.point("Two removals then give {split}, which the first values miss.", split=blocks(second.components))
    p.point("Edges that join the same two communities share a load, so at first only one of them need score highly.")
    p.point("The price of recomputing is time: $O(|V||E|)$ a removal, and $O(|V||E|^2)$ in all.")


@part("networks.newman-girvan", EXTEND, marks=(5, 6), needs=["graph"], gives=["split"], excludes=["arrows"], weight=1.3)
def modularity(case: Case, p: Script) -> None:
    graph, size = case.graph, len(case.graph.edges)
    stages = (each.components for each in communities.newman_girvan(graph))
    two, three = (next(stage for stage in stages if len(stage) == pieces) for pieces in (2, 3))
    p.ask(
        r"""{Owner} runs the Newman–Girvan algorithm on $G$ {communities}. It gives first {two}, and later
        {three}. The *modularity* of a division is $Q = \sum_c [e_c/m - (d_c/2m)^2]$, where $G$ has $m$ edges,
        $e_c$ of them inside community $c$, whose nodes' degrees in $G$ sum to $d_c$.""",
        two=blocks(two),
        three=blocks(three),
    )
    p.subpart("Find $Q$ for each. Does it favour two communities or three?", marks=4 - (p.marks == 5))
    counts = {block: communities.community_counts(graph, block) for block in (*two, *three)}
    p.explain("There are $m = @m$ edges, counting those that the algorithm removed.", m=size)
    rows = [[braced(block), *pair] for block, pair in counts.items()]
    p.exhibit(table(["Community", p.say("$e_c$"), p.say("$d_c$")], rows))
    scores = {"two": communities.modularity(graph, two, "Q_2"), "three": communities.modularity(graph, three, "Q_3")}
    require(all(score > 0 for score in scores.values()), "divisions that beat chance")
    for (words, score), division, marks in zip(scores.items(), (two, three), (1, p.marks - 4), strict=True):
        p.answer(score, marks=marks, asks=p.say("the modularity of {words} communities", words=words))
        inside = frac(sum(counts[block][0] for block in division), size)
        p.slip(score, inside, "left out the share of edges that is expected by chance")
    p.answer(choice(tex("favoured"), argmax(scores)), marks=1, asks="the number of communities that is favoured")
    p.effort(case.size)
    p.subpart("Explain the role of the squared term, and how $Q$ can tell the algorithm when to stop.", marks=2)
    p.point("It is the share of edges expected inside $c$ if $G$ were rewired at random, keeping every degree.")
    p.point("Without it, one community of all {size} nodes would always win; with it, that scores $1 - 1 = 0$.")
    p.point("Run the algorithm to the end and keep the division with the highest $Q$, which may have several peaks.")
