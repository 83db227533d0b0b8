"""Closing parts: the network is edited, attacked, grown, sampled or made one-way."""

from collections.abc import Sequence
from fractions import Fraction

from mlrd_author.authoring import EXTEND, Script, part
from mlrd_author.family import Rejected
from mlrd_author.figures.layout import is_clean
from mlrd_solvers.networks import betweenness, connectivity
from mlrd_solvers.networks.graph import Graph, Link
from mlrd_solvers.working import choice, count, decide, frac, log, num, probability, step, tex, total

from .answers import answer_betweenness
from .case import Case
from .draw import by_hand
from .figures import picture
from .workings import blocks, by_node, centrality, links


def _choose_edit(case: Case, p: Script, edges: Sequence[Link]) -> tuple[Link, Graph, list[str]]:
    """One of `edges` to add or cut, the graph that results, and a node that gains and one that loses."""
    graph, before = case.graph, case.scores.nodes
    for edge in p.data.shuffled(edges):
        edited = graph.minus(edge) if edge in graph.edges else graph.plus(edge)
        after = betweenness.scores(edited).nodes
        moved = [v for v in p.data.shuffled(graph.nodes) if v not in case.focus and abs(after[v] - before[v]) >= 1]
        usable = [node for node in moved if before[node] and by_hand(edited, node, 3, case.most_pairs)]
        chosen = [node for node in usable if after[node] > before[node]][:1]
        chosen += [node for node in usable if after[node] < before[node]][:1]
        if len(chosen) == 2:
            return edge, edited, chosen
    raise Rejected("an edit with a winner and a loser that can be worked by hand")


def _edit(case: Case, p: Script, edges: Sequence[Link], story: str) -> dict[str, Fraction]:
    """Ask for betweenness after an edit: of two nodes for six marks, else of one."""
    edge, edited, both = _choose_edit(case, p, edges)
    chosen = sorted(both) if p.marks == 6 else [p.data.pick(both)]
    before = case.scores.nodes
    stated = [p.say("$@{symbol:tex} = @value$", symbol=centrality(node), value=before[node]) for node in chosen]
    p.let(u=edge[0], v=edge[1], chosen=chosen, stated=stated)
    p.ask(story + " Before this change to $G$, {stated}, counting each unordered pair once.")
    verdict = "" if p.marks == 6 else " Does it gain or lose?"
    p.subpart("Calculate the new betweenness of {chosen}, showing which pairs contribute." + verdict, p.marks - 2)
    if edge in case.graph.edges:
        p.exhibit(picture(case.graph, case.positions, "The cut edge is dashed.", dashed=[edge], shaded=chosen))
    elif is_clean(case.positions, edited.edges):
        p.exhibit(picture(edited, case.positions, "The new edge is bold.", bold=[edge], shaded=chosen))
    for node in chosen:
        after = answer_betweenness(p, edited, node, 2, "'", " after the change")
        change = choice(tex(node), decide(after, ">", before[node], "gains", "loses"))
        if verdict:
            p.answer(change, marks=1, asks=p.say("whether {node} gains or loses", node=node))
        else:
            p.explain("So {node} {change} {by}.", node=node, change=change, by=abs(after - before[node]))
    return betweenness.scores(edited).nodes


def _total_betweenness(case: Case, p: Script, after: dict[str, Fraction], *steps: str) -> None:
    p.point("""A pair at distance $d$ adds $d - 1$ to the total, since each of its shortest paths has $d - 1$ inner
        nodes and their shares sum to 1.""")
    for text in steps:
        p.point(text)
    p.explain(
        "Here the total goes from {old} to {new}, but an example alone earns no mark.",
        old=sum(case.scores.nodes.values()),
        new=sum(after.values()),
    )


@part("networks.edge-edit", EXTEND, marks=(5, 6), needs=["graph", "betweenness_defined"], weight=0.8)
def add_edge(case: Case, p: Script) -> None:
    graph = case.graph
    absent = [pair for pair in graph.pairs() if graph.distance(*pair) in (2, 3)]
    after = _edit(case, p, absent, case.scenario.addition)
    p.subpart("Show that adding an edge to a connected graph always lowers the sum of its nodes' betweenness.", 2)
    _total_betweenness(
        case,
        p,
        after,
        "Every old path survives, so no distance grows and no pair adds more than before.",
        "The distance between the new edge's ends falls to 1, so the total strictly falls.",
    )


@part("networks.edge-edit", EXTEND, marks=(5, 6), needs=["graph", "betweenness_defined"], weight=0.8)
def cut_edge(case: Case, p: Script) -> None:
    on_cycles = [edge for edge in case.graph.edges if edge not in case.bridges]
    after = _edit(case, p, on_cycles, case.scenario.cut)
    p.subpart("Can cutting an edge lower the sum of all nodes' betweenness, if the graph stays connected? Explain.", 2)
    _total_betweenness(
        case,
        p,
        after,
        "It cannot: a cut makes no new path, so no distance shrinks and no pair adds less than before.",
        "The distance between the cut edge's ends rises from 1, so the total strictly rises.",
    )


@part(
    "networks.strong-connectivity",
    EXTEND,
    marks=(5, 6),
    needs=["graph"],
    excludes=["arrows"],
    when=lambda scenario: scenario.one_way_plan,
    weight=2,
)
def one_way(case: Case, p: Script) -> None:
    p.ask("{one_way_plan} Every {node} in $G$ must still be reachable from every other.")
    p.subpart(
        """What is the least number of {edge}s that must stay two-way? It may be none. Give suitable directions
        for the rest.""",
        marks=3,
    )
    arcs = connectivity.orientation(case.graph)
    both_ways = [(u, v) for u, v in arcs.edges if arcs.joins(v, u)]
    caption = "One solution of many." + " The two-way edges are bold." * bool(both_ways)
    p.exhibit(picture(arcs, case.positions, caption, bold=both_ways))
    p.let(kept=links(case.bridges), start=case.graph.nodes[0])
    p.explain("Only the bridge{kept:s}, {kept}, must stay two-way." if case.bridges else "There is no bridge.")
    number = count(tex("two-way edges"), len(case.bridges))
    p.answer(number, marks=1, asks="the least number of edges that stay two-way")
    local = len(connectivity.local_bridges(case.graph))
    p.slip(number, local, "counted every local bridge, although one on a cycle can be one-way")
    p.point("Directions under which every node can be reached from {start}.")
    p.point("Under the same directions, {start} can be reached from every node.")
    p.point("A sound method, such as directing a cycle and then adding directed paths that leave it and return.")
    p.effort(len(case.graph.edges))
    p.subpart(
        "Exactly which connected graphs can be made wholly one-way like this? Justify your answer.", marks=p.marks - 3
    )
    p.point("Exactly those with no bridge; it is not enough that every node has degree 2 or more.")
    p.point("A bridge is the only route between its two sides, so either direction leaves no way back.")
    p.point(
        """With no bridge, direct a depth-first tree away from its root and all other edges towards it. The root
        reaches every node, and some edge climbs out of every subtree, so every node reaches the root.""",
        marks=2,
    )


@part("networks.power-law", EXTEND, marks=(5, 6), needs=["graph"], weight=0.8)
def attack(case: Case, p: Script) -> None:
    graph, hub = case.graph, case.hub
    sizes = {node: len(connectivity.largest_component(graph.without(node))) for node in graph.nodes}
    targeted = count(r"S_{\text{hub}}", sizes[hub])
    harmless = sum(size == case.size - 1 for size in sizes.values())
    others = [targeted if node == hub else size for node, size in sizes.items() if size < case.size - 1]
    expected = step(r"\mathbb{E}[S]", frac(total([num(harmless) * (case.size - 1), *others]), case.size))
    p.ask("One {node} in $G$ {loss}. Let $S$ be the number of nodes in the largest component that remains.")
    p.subpart(
        """Find $S$ if the lost node is the one of highest degree, and the expected value of $S$ if it is chosen
        uniformly at random.""",
        marks=3,
    )
    pieces = blocks(connectivity.components(graph.without(hub)))
    p.explain("The highest degree is {hub}'s, {k}. Its loss leaves {pieces}.", k=graph.degree(hub), pieces=pieces)
    p.answer(targeted, marks=1, asks="the size of the largest component without the hub")
    p.exhibit(by_node(graph.nodes, {"$S$ without it": sizes.values()}))
    p.answer(expected, marks=2, asks="the expected size after a random loss")
    p.slip(expected, expected.expression + frac(harmless, case.size), "still counted the lost node when nothing splits")
    p.effort(case.size)
    p.subpart(
        """If degrees in {whole} follow a power law, how does losing {nodes} at random compare with losing
        the hubs? What might cause each?""",
        marks=p.marks - 3,
    )
    p.point("Most nodes have low degree, so random losses seldom hit a hub, and the giant component survives.")
    p.point("A few hubs hold a large share of the edges: losing them lengthens paths and soon shatters the network.")
    p.point(case.scenario.attack)
    p.point("In a random graph degrees are all much alike, so the two kinds of loss differ far less.")


@part("networks.power-law", EXTEND, marks=(4, 5, 6), needs=["graph"])
def attachment(case: Case, p: Script) -> None:
    graph, ends = case.graph, 2 * len(case.graph.edges)
    node = p.data.pick([node for node in graph.nodes if graph.degree(node) >= 3])
    degree = graph.degree(node)
    once = probability("P_1", frac(degree, ends), r"\frac{k}{2|E|}")
    twice = probability("P_2", once * frac(degree + 1, ends + 2), r"P_1 \times \frac{k + 1}{2|E| + 2}")
    p.let(v=node, k=degree, ends=ends)
    p.ask("""New {nodes} join $G$ one at a time, each by one edge to an existing node, chosen with probability
        proportional to its current degree.""")
    p.subpart("Find the probability that the first newcomer joins {v}, and the probability that the first two do.", 2)
    p.explain("{V} has degree $k = @k$, and the degrees sum to {ends}. A new edge adds 2 to that sum.")
    asks = ["the probability that the first joins {v}", "the probability that the first two both join {v}"]
    p.answer(once, twice, marks=2, asks=asks)
    p.slip(once, frac(degree, ends // 2), "divided by the number of edges instead of the sum of the degrees")
    p.slip(twice, once * once, "not updated the degrees after the first arrival")
    p.slip(twice, once * frac(degree + 1, ends + 1), "left the newcomer's own degree out of the sum")
    p.effort(case.size)
    if p.marks > 4:
        low, ratio = p.data.integer(3, 5), p.data.integer(2, 3)
        few = p.data.integer(3, max(4, case.scenario.sizes[0] // 150))
        many = p.data.integer(few * ratio**2 + 1, few * ratio**3 - 1)
        p.subpart(
            r"""After long growth of a similar kind, a network has $n_k \propto k^{-\alpha}$ nodes of degree $k$.
            Estimate $\alpha$ from $n_{@low} = @many$ and $n_{@high} = @few$.""",
            marks=p.marks - 4,
            low=low,
            high=low * ratio,
            many=many,
            few=few,
        )
        p.explain(r"Dividing the two counts gives $@many/@few = @ratio^{\alpha}$.", many=many, few=few, ratio=ratio)
        exponent = step(r"\alpha", log(frac(many, few), ratio))
        p.answer(exponent, marks=p.marks - 4, asks="the exponent")
        p.slip(exponent, -exponent.expression, "given the slope of the log–log line, which is minus the exponent")
    p.subpart("Why does such growth produce hubs? Is it a plausible model of {whole}?", marks=2)
    p.point("Each edge gained makes the next more likely, so early leads compound into a heavy tail of degrees.")
    p.point(case.scenario.growth)
    p.point("With one edge for each newcomer the model adds no triangles, so it cannot explain clustering.")


@part("networks.degree", EXTEND, marks=(4, 5, 6), needs=["graph"], weight=0.8)
def edge_sampling(case: Case, p: Script) -> None:
    graph = case.graph
    found = [graph.degree(node) for node in graph.nodes]
    squares = total(num(found.count(k)) * num(k) ** 2 for k in sorted(set(found)))
    biased = step(r"\bar{k}_{\text{edge}}", frac(squares, sum(found)), r"\frac{\sum_v k_v^2}{\sum_v k_v}")
    p.ask("""To estimate the mean degree of {whole}, {owner} samples {nodes} by picking an edge uniformly at
        random and then one of its two ends, each with probability one half.""")
    p.subpart("Find the expected degree of a node so sampled from $G$.", marks=2)
    p.exhibit(by_node(graph.nodes, {"Degree $k$": found}))
    p.explain(r"A node is the end of $k_v$ edges, so it is picked with probability $k_v / \sum_u k_u$.")
    p.answer(biased, marks=2, asks="the expected degree of a sampled node")
    p.slip(biased, frac(sum(found), case.size), "given the plain mean degree, as if nodes were picked uniformly")
    p.effort(case.size)
    repair = " How could the true mean be estimated from such a sample?" * (p.marks > 4)
    p.subpart("Show that, in any graph, this is at least the mean degree." + repair, marks=p.marks - 2)
    p.point(r"In general the expectation is $\sum_v k_v^2 / \sum_v k_v = q/\bar{k}$, where $q$ is the mean of $k_v^2$.")
    p.point(
        r"As $q = \bar{k}^2 + \mathrm{Var}(k)$, that is $\bar{k} + \mathrm{Var}(k)/\bar{k}$; no variance is negative."
    )
    p.point("The two are equal only if all degrees are equal; in $G$ the mean is {mean:sf}.", mean=case.mean_degree)
    if repair:
        p.point(r"Weight each sampled node by $1/k$: the harmonic mean of the sampled degrees estimates $\bar{k}$.", 2)
