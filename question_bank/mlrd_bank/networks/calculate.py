"""Parts that run a method by hand."""

from mlrd_author.authoring import CALCULATE, Script, part, require, table
from mlrd_solvers.networks import betweenness, connectivity, measures
from mlrd_solvers.working import count, frac, maximum, mean, name_set, num, partition, tex, total

from .answers import answer_betweenness, answer_bridges, answer_local_clustering, two_partly_clustered
from .case import Case
from .draw import directed_focus, giant_leavers
from .figures import picture
from .workings import DEPENDENCY, blocks, link, links


@part("networks.clustering", CALCULATE, marks=(5, 6), needs=["graph"], weight=1.6)
def clustering(case: Case, p: Script) -> None:
    graph, whole = case.graph, measures.global_clustering(case.graph)
    chosen = two_partly_clustered(p, graph)
    p.subpart(
        """A node's *local clustering coefficient* is the fraction of pairs of its neighbours that are joined.
        Calculate it for nodes {chosen} of $G$.""",
        marks=2,
        chosen=chosen,
    )
    for node in chosen:
        answer_local_clustering(p, graph, node, 1)
    p.subpart(
        """Count the triangles, $T$, and the *connected triples*, $W$, each a node with an unordered pair of its
        neighbours. Hence find the *global clustering coefficient*: the fraction of triples whose pair is joined.""",
        marks=3,
    )
    triangles = ["".join(clique) for clique in measures.cliques(graph) if len(clique) == 3]
    p.explain("The triangles are {found}. Each holds three such triples, one at each corner.", found=triangles)
    p.answer(whole.triangles, marks=1, asks="the number of triangles")
    p.answer(whole.triples, marks=1, asks="the number of connected triples")
    p.answer(whole.coefficient, marks=1, asks="the global clustering coefficient")
    p.slip(whole.triples, whole.triples.expression * 2, "counted ordered pairs of neighbours")
    p.slip(whole.coefficient, whole.triangles / whole.triples, "counted each triangle as closing only one triple")
    average = mean([num(measures.local_clustering(graph, node).result) for node in graph.nodes])
    p.slip(whole.coefficient, average, "taken the mean of the local coefficients", convention=True)
    p.effort(case.size)
    if p.marks == 6:
        cliques = measures.maximal_cliques(graph)
        p.subpart("How many cliques of $G$ are *maximal*, that is, part of no larger clique?", marks=1)
        p.explain(
            "An edge in no triangle counts as one. The maximal cliques are {found}.",
            found=["".join(c) for c in cliques],
        )
        number = count(tex("maximal cliques"), len(cliques))
        p.answer(number, marks=1, asks="the number of maximal cliques")
        p.slip(number, sum(len(clique) > 2 for clique in cliques), "left out the cliques of two nodes")


@part("networks.betweenness", CALCULATE, marks=(4, 6), needs=["graph", "betweenness_defined"], weight=2)
def node_betweenness(case: Case, p: Script) -> None:
    p.ask("""Calculate the betweenness of {focus} in $G$, showing which pairs contribute. Count each unordered pair
        once, and do not normalise.""")
    for node in case.focus:
        answer_betweenness(p, case.graph, node, p.marks // 2)


@part(
    "networks.betweenness",
    CALCULATE,
    marks=(4, 6),
    needs=["arrows", "betweenness_defined"],
    difficulties=["standard", "hard"],
    weight=1.2,
)
def directed_betweenness(case: Case, p: Script) -> None:
    arcs = case.arcs
    chosen = directed_focus(arcs, p.data.shuffled(arcs.nodes), case.most_pairs)
    p.ask(
        """Calculate the betweenness of {chosen} in $G_d$, showing which pairs contribute. Sum over the
        ordered pairs that have a path, and do not normalise.""",
        chosen=chosen,
    )
    for node in chosen:
        answer_betweenness(p, arcs, node, p.marks // 2, "^d", " in the directed graph")


@part("networks.brandes", CALCULATE, marks=(5, 7), needs=["graph"])
def brandes(case: Case, p: Script) -> None:
    graph, searches = case.graph, case.graph.searches
    least = 2 if case.difficulty == "hard" else 1
    sources = [
        node
        for node, search in searches.items()
        if sum(len(before) > 1 for before in search.before.values()) >= least
        and max(search.paths.values()) <= 4
        and max(search.distance.values()) >= 3
    ]
    require(sources, "a source whose shortest paths merge")
    source = p.data.pick(sources)
    run, before = betweenness.brandes_pass(graph, source), searches[source].before
    others = [node for node in graph.nodes if node != source]
    p.let(source=source)
    p.ask("Run one pass of Brandes's algorithm on $G$, from the source {source}.")
    p.subpart(
        r"""For every other node $v$, give its distance $d(v)$ from {source}, and the number $\sigma(v)$ of
        shortest paths to it.""",
        marks=2,
    )
    unused = [(u, v) for u, v in graph.edges if u not in before[v] and v not in before[u]]
    caption = p.say("The source is shaded." + " Dashed edges are on no shortest path from it." * bool(unused))
    p.exhibit(picture(graph, case.positions, caption, dashed=unused, shaded=[source]))
    p.explain(r"Search breadth first. A node's $\sigma$ is the sum of those of its neighbours one step nearer.")
    rows = [
        [p.say("distance $d$"), *map(run.distance.get, others)],
        [p.say(r"paths $\sigma$"), *map(run.paths.get, others)],
    ]
    p.grid(["Node", *others], rows, marks=2)
    for node in others:
        p.slip(run.paths[node], len(before[node]), "counted a node's predecessors instead of adding their path counts")
    p.effort(case.size)
    p.subpart(
        "Find their dependencies "
        + DEPENDENCY
        + ", where $w$ ranges over the neighbours of $v$ with $d(w) = d(v) + 1$.",
        marks=3,
    )
    p.explain(
        r"Work inwards, in the order {order}. A node with no neighbour farther out has $\delta = 0$.",
        order=list(reversed(run.dependency)),
    )
    p.grid(["Node", p.say(r"dependency $\delta$")], [[v, run.dependency[v]] for v in others], marks=3, working=True)
    for node in (node for node in others if run.after[node]):
        later = run.after[node]
        unshared = total(1 + run.dependency[w] for w in later)
        p.slip(run.dependency[node], unshared, "left out the ratio of path counts, giving shared paths full weight")
        passed_on = total(frac(run.paths[node], run.paths[w]) * run.dependency[w] for w in later)
        p.slip(
            run.dependency[node], passed_on, "left out the 1 at this node alone, which counts the paths that end at $w$"
        )
    if p.marks == 7:
        p.subpart("How is betweenness obtained from such passes, and at what cost for a graph $(V, E)$?", marks=2)
        p.point(r"""Run a pass from each of the {size} sources and add up each node's $\delta$, leaving out its own
            pass; halve the totals, as an undirected pair is met from both ends.""")
        p.point("Each pass handles every edge a fixed number of times, so all $|V|$ passes take $O(|V||E|)$ time.")
        p.point("No path is ever listed, and one pass needs only $O(|V| + |E|)$ space.")


@part("networks.bridges", CALCULATE, marks=4, needs=["graph"], gives=["bridges_found"])
def bridges(case: Case, p: Script) -> None:
    p.ask("""List the bridges of $G$, and then its other *local bridges*: edges whose ends have no neighbour in
        common. The *span* of such an edge is the distance between its ends once it is removed. What is the greatest
        finite span?""")
    answer_bridges(case, p, case.detoured, 2)
    detours = [case.graph.minus((u, v)).search(u).routes(v)[0] for u, v in case.detoured]
    rows = [[link(edge), "".join(route), len(route) - 1] for edge, route in zip(case.detoured, detours, strict=True)]
    p.exhibit(table(["Edge", "A shortest detour", "Span"], rows))
    longest = max(map(len, detours))
    span = count(tex("greatest span"), longest - 1)
    p.answer(span, marks=1, asks="the greatest finite span")
    p.slip(span, longest, "counted the removed edge as well as the detour")
    p.effort(2 * len(detours))


@part("networks.diameter", CALCULATE, marks=(4, 5), needs=["graph"], excludes=["attack", "hub_or_broker"])
def giant_component(case: Case, p: Script) -> None:
    graph = case.graph
    lost = p.data.pick(giant_leavers(graph))
    giant = graph.among(connectivity.largest_component(graph.without(lost)))
    lengths, size = measures.path_lengths(giant), len(giant.nodes)
    p.let(lost=lost)
    p.ask("""Suppose, for this part only, that {node} {lost} {loss}. List the nodes of the giant (largest) component
        of what remains of $G$. Find that component's diameter, and its mean path length over pairs of distinct
        nodes.""")
    gone = [edge for edge in graph.edges if lost in edge]
    caption = "The giant component is shaded; lost edges are dashed."
    p.exhibit(picture(graph, case.positions, caption, dashed=gone, shaded=giant.nodes))
    p.answer(name_set(tex("giant component"), giant.nodes, graph.nodes), marks=1, asks="the giant component's nodes")
    diameter = count(tex("its diameter"), int(lengths.diameter))
    p.answer(diameter, marks=1, asks="the giant component's diameter")
    p.slip(diameter, int(diameter) + 1, "counted the nodes on the path instead of its edges")
    rows = [
        [length, p.say("{pairs:commas}", pairs=links(q for q in giant.pairs() if giant.distance(*q) == length)), pairs]
        for length, pairs in lengths.tally.items()
    ]
    p.exhibit(table(["Distance", "Pairs", "Number"], rows, align="cpc"))
    p.answer(lengths.mean, marks=p.marks - 2, asks="the giant component's mean path length")
    exact = lengths.mean.expression
    p.slip(lengths.mean, exact / 2, "summed over unordered pairs but divided by the number of ordered ones")
    p.slip(lengths.mean, exact * frac(size - 1, size), "included each node's distance to itself")
    p.effort(len(giant.pairs()))


@part("networks.strong-connectivity", CALCULATE, marks=(4, 5), needs=["arrows"], weight=0.7)
def strong_components(case: Case, p: Script) -> None:
    arcs, found = case.arcs, connectivity.components(case.arcs)
    sources, sinks = connectivity.sources_and_sinks(arcs)
    p.ask("""Find the strongly connected components of $G_d$. What is the least number of new directed edges,
        between any nodes, that would make it strongly connected?""")
    inside = [(u, v) for u, v in arcs.edges if any(u in block and v in block for block in found)]
    cycles = [(), *(block for block in found if len(block) > 1)]
    between = [arc for arc in arcs.edges if arc not in inside]
    p.exhibit(picture(arcs, case.positions, "Edges between components are dashed.", dashed=between, groups=cycles))
    p.explain("""Two nodes share a component when each can reach the other. Every solid edge lies on a directed
        cycle, and no dashed edge does. A node on no cycle is a component by itself.""")
    p.answer(partition(tex("components"), found), marks=3, asks="the strongly connected components")
    p.effort(2 * case.size)
    p.explain(
        """No edge enters {sources:or}, and no edge leaves {sinks:or}. Each of the first kind needs a new edge in, and
        each of the second a new edge out. One edge can serve one of each, and the larger count is enough.""",
        sources=blocks(sources),
        sinks=blocks(sinks),
    )
    needed = count(tex("new edges"), maximum([len(sources), len(sinks)]))
    p.answer(needed, marks=p.marks - 3, asks="the least number of new edges")
    p.slip(needed, len(found), "joined all the components in a ring, ignoring the edges already between them")
