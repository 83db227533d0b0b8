"""Parts that ask what a measure or a claim is worth in this scenario."""

from fractions import Fraction
from itertools import combinations

from mlrd_author.authoring import CRITIQUE, Script, part, require, table, worked
from mlrd_author.family import Rejected
from mlrd_solvers.networks import connectivity, measures
from mlrd_solvers.networks.graph import Graph, Link
from mlrd_solvers.working import (
    choice,
    count,
    dec,
    decide,
    edge,
    edge_name,
    frac,
    ln,
    log,
    name,
    name_set,
    num,
    switch,
    tex,
    total,
)

from .case import Case
from .draw import likeliest_partners
from .figures import picture
from .workings import blocks, links

_TIES_TRIED = 10
_SHORT, _CLUSTERED = 2, 5  # Multiples of a random graph's figures. The data keeps well clear of both.


@part("networks.betweenness", CRITIQUE, marks=(4, 5), needs=["graph"], excludes=["attack"], weight=0.5)
def hub_or_broker(case: Case, p: Script) -> None:
    graph, values = case.graph, case.scores.nodes
    hub, top = case.hub, max(case.graph.nodes, key=case.scores.nodes.__getitem__)
    p.let(top=top, most=graph.degree(hub), fewer=graph.degree(top), high=values[top], low=values[hub])
    p.ask("{Owner} says that {hub} must be the most important {node} in $G$, because it has the most neighbours.")
    p.subpart("Which node's removal leaves the most unordered pairs of other nodes with no path, and how many?", 2)
    left = {node: connectivity.components(graph.without(node)) for node in graph.nodes}
    parted = {node: total(num(len(a)) * len(b) for a, b in combinations(left[node], 2)) for node in graph.nodes}
    cuts = [node for node in graph.nodes if len(left[node]) > 1]
    require(all(parted[node] < parted[top] for node in cuts if node != top), "one node that parts the most pairs")
    p.explain("Removing any node that is not in this table leaves the rest connected.")
    rows = [[node, blocks(left[node]), worked(parted[node])] for node in cuts]
    p.exhibit(table(["Removed", "Components left", "Pairs parted"], rows, align="cpc"))
    worst = choice(tex("node"), top, graph.nodes)
    pairs = count(tex("pairs"), switch(worst, parted))
    p.answer(worst, pairs, marks=2, asks=["the node that parts the most pairs", "the number of pairs"], brief=True)
    p.slip(pairs, parted[top] * 2, "counted ordered pairs")
    p.effort(case.size)
    p.subpart("Assess the claim. What can betweenness show that degree cannot?", marks=p.marks - 2)
    p.point("Degree is local: {hub} has {most} neighbours to {top}'s {fewer}, yet losing {top} does more harm.")
    p.point(
        "Betweenness takes account of the whole graph: it is highest for {top}, at {high}, against {low} for {hub}."
    )
    p.point("{Node:a} placed like {top} {broker}.")
    p.point("It depends on the purpose: degree is the right measure of how many {nodes} can be reached in one step.")


@part("networks.betweenness", CRITIQUE, marks=(4, 5), needs=["graph", "betweenness_defined"], weight=0.9)
def shortest_path_assumption(case: Case, p: Script) -> None:
    graph = case.graph
    paths = {(u, v): graph.searches[u].paths[v] for u, v in graph.pairs() if graph.distance(u, v) >= 3}
    numbers = sorted({number for number in paths.values() if 2 <= number <= 5})
    require(numbers, "a distant pair with several shortest paths")
    number = p.data.pick(numbers)
    start, end = p.data.pick([pair for pair in paths if paths[pair] == number])
    routes = graph.searches[start].routes(end)
    p.let(start=start, end=end, length=len(routes[0]) - 1)
    p.ask("""{Owner} proposes to rank {nodes} by betweenness. How many paths between {start} and {end} in $G$ does
        that measure count? With this pair as an example, say what it assumes, and how far that holds here.""")
    p.explain(
        "It counts only the shortest, which have {length} edges: {routes}.", routes=["".join(route) for route in routes]
    )
    p.answer(count(rf"\sigma({tex(start)}, {tex(end)})", number), marks=1, asks="the number of shortest paths")
    p.effort(case.size)
    p.point(
        "It assumes equal traffic between all pairs, on shortest paths alone. " + case.scenario.route_doubt, marks=2
    )
    p.point("It treats all edges as alike. " + case.scenario.weight_doubt, marks=2)
    p.point(
        "It splits traffic from {start} to {end} evenly over the paths of {length} edges, and gives longer ones none."
    )
    p.point("It is sensitive to missing data: $G$ has only {size:words} {nodes}, and an unseen edge may bypass any.")


@part("networks.triadic-closure", CRITIQUE, marks=(4, 5), needs=["graph"], excludes=["add_edge"])
def likely_edge(case: Case, p: Script) -> None:
    graph = case.graph
    start, partner = p.data.pick(list(likeliest_partners(graph).items()))
    p.let(start=start, partner=partner, shared=sorted(graph.common(start, partner)))
    p.ask("""{Owner} predicts that the next edge that {start} gains in $G$ will be the one that completes the most
        triangles. Which edge is that? Name the principle behind the prediction. How far would you trust it here,
        and how could it be tested?""")
    p.explain("{Start} and {partner} share the neighbours {shared}. Any other node not joined to {start} shares fewer.")
    p.answer(edge(tex("predicted edge"), edge_name(start, partner), graph.nodes), marks=1, asks="the predicted edge")
    p.effort(case.size + 5)
    p.point("*Triadic closure*: two nodes with a common neighbour are more likely than others to become joined.")
    p.point(case.scenario.closure, marks=2)
    p.point("It can only ever predict edges within a neighbourhood, never one between distant parts of the graph.")
    p.point("""Test it on two snapshots of a larger network: see whether the share of pairs that become joined rises
        with their number of common neighbours.""")


def _strong_ties(graph: Graph, p: Script) -> tuple[Graph, dict[str, list[Link]], list[str]]:
    """The strong ties, the missing edges at each node where closure fails, and the nodes at which it could."""
    for _ in range(_TIES_TRIED):
        strong = Graph(graph.nodes, tuple(sorted(p.data.sample(graph.edges, len(graph.nodes) - 3))))
        broken = connectivity.closure_violations(graph, strong)
        tested = [node for node in graph.nodes if strong.degree(node) > 1]
        if 0 < len(broken) < len(tested):
            return strong, broken, tested
    raise Rejected("nodes that keep strong triadic closure, and nodes that break it")


@part("networks.triadic-closure", CRITIQUE, marks=(4, 5, 6), needs=["graph"], when=lambda s: s.strong, weight=2.5)
def weak_ties(case: Case, p: Script) -> None:
    graph = case.graph
    strong, broken, tested = _strong_ties(graph, p)
    p.ask(
        """A tie in $G$ is *strong* if the two {nodes} {strong}. The strong ties are {ties}; the rest are weak.
        *Strong triadic closure* holds at a node if every two nodes to which it has strong ties are joined.""",
        ties=links(strong.edges),
    )
    p.subpart("At which nodes does it fail?", marks=2)
    p.exhibit(
        picture(
            graph,
            case.positions,
            "Strong ties are bold; it fails at the shaded nodes.",
            bold=strong.edges,
            shaded=broken,
        )
    )
    rows = [[node, sorted(strong.neighbours[node]), links(broken.get(node, [])) or "none"] for node in tested]
    p.exhibit(table(["Node", "Strong ties to", "Missing edges"], rows, align="cll"))
    failing = name_set(tex("fails at"), list(broken), graph.nodes)
    p.answer(failing, marks=2, asks="the nodes at which strong triadic closure fails")
    all_strong = name_set("", list(connectivity.closure_violations(strong, strong)), graph.nodes)
    p.slip(failing, all_strong, "required the closing edge to be strong, where a weak one is enough")
    p.effort(case.size)
    proof = "Show that if it holds at a node with two or more strong ties, none of those ties is a local bridge. "
    p.subpart(proof * (p.marks > 4) + "{Owner} wants to ignore the weak ties as unimportant. Comment.", p.marks - 2)
    if p.marks > 4:
        p.point(
            """If $v$ has strong ties to $u$ and $w$, closure joins $u$ to $w$. Then $v$ and $u$ share the neighbour
            $w$, so their edge is not a local bridge.""",
            marks=2,
        )
    pieces = len(connectivity.components(strong))
    p.point("Ties between separate circles tend to be weak, so it is weak ties that bring anything new.")
    p.point(
        "Without them $G$ falls into {pieces:words} components, so many {nodes} cannot reach one another.",
        pieces=pieces,
    )
    p.point("Strong ties still matter more for trust and repeated contact, so weighting edges beats deleting them.")


@part("networks.small-world", CRITIQUE, marks=(4, 5, 6), weight=1.2)
def small_world(case: Case, p: Script) -> None:
    scenario = case.scenario
    size = p.data.integer(scenario.sizes[0] // 10, scenario.sizes[1] // 10) * 10
    tenths = (30, 48) if scenario.kind == "technological" else (60, 140)
    degree = dec(Fraction(p.data.integer(*tenths), 10))
    random_length, random_clustering = measures.random_baseline(size, degree)
    is_small = p.data.chance()
    # People always cluster, so a social network can fail only by its long paths.
    is_local = scenario.spatial or scenario.kind == "social"
    is_long, is_flat = not is_small and is_local, not is_small and not is_local
    stretch = p.data.integer(*((400, 600) if is_long else (102, 135)))
    steps = int(random_length.approx * stretch / 10)
    length = dec(Fraction(steps + (steps % 10 == 0), 10))  # A survey's mean is not a whole number.
    near_random = Fraction(int(random_clustering.approx * p.data.integer(105, 150) * 1000), 100_000)
    clustering = dec(near_random if is_flat else Fraction(p.data.integer(18, 46), 100))
    p.let(n=size, k=degree, length=length, clustering=clustering)
    p.ask(r"""A survey of {whole} finds $N = @n$ {nodes} with mean degree $\bar{k} = @k$, mean path length $L = @length$
        and clustering coefficient $C = @clustering$. {Owner} calls it a small world.""")
    p.subpart(
        r"""Estimate $L$ and $C$ for a random graph with the same $N$ and $\bar{k}$, in which all pairs are equally
        likely to be joined. Use $L \approx \ln N / \ln \bar{k}$.""",
        marks=2,
    )
    p.answer(random_length, marks=1, asks="the random graph's mean path length")
    p.explain("Two neighbours of a node are as likely to be joined as any other pair.")
    p.answer(random_clustering, marks=1, asks="the random graph's clustering coefficient")
    p.slip(random_length, frac(log(size, 10), ln(degree)), "mixed logarithms to different bases")
    p.slip(
        random_clustering, frac(degree, 2 * (size - 1)), "divided the number of edges by the number of ordered pairs"
    )
    p.subpart("Is the network a small world? Justify your answer.", marks=p.marks - 2)
    longer, denser = length / random_length, clustering / random_clustering
    verdict = switch(decide(longer, "<", _SHORT), {"yes": decide(denser, ">", _CLUSTERED), "no": name("no")})
    p.let(longer=longer, denser=denser)
    p.answer(
        choice(tex("small world"), verdict, ("yes", "no")), marks=1, asks="whether it is a small world", brief=True
    )
    p.point("A small world needs both paths about as short as a random graph's and clustering far above it.")
    p.point("Paths are {longer:sf} times as long as at random, so they are " + ("not short." if is_long else "short."))
    p.point(
        "Clustering is {denser:sf} times the random figure, which is "
        + ("no real excess." if is_flat else "a large excess.")
    )
    if is_long:
        p.point("This is like a lattice: edges join {nodes} that are near each other, with too few long shortcuts.")
    elif is_flat:
        p.point("Short paths alone show nothing, since even a random graph has them.")
    else:
        p.point("A few long-range edges between clusters of {nodes} shorten paths and hardly lower the clustering.")
