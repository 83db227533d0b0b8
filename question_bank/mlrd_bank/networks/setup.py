"""Opening parts: definitions, and first figures read off the graph."""

from typing import get_args

from mlrd_author.authoring import SETUP, Script, part
from mlrd_solvers.networks import measures
from mlrd_solvers.working import choice, count, frac, name_set, num, probability, step, tex, total

from .answers import answer_bridges, answer_local_clustering, two_partly_clustered
from .case import Case, Kind
from .workings import by_node, links

_TRIANGLES = {
    "social": "It should have many, since two people with a common contact tend to meet, and form tight circles.",
    "information": "It should have many, since {nodes} on one subject refer to one another and to the same hubs.",
    "technological": """It should have fairly few: every edge costs money and a third side saves only one step,
        though some are built as a guard against failure.""",
    "biological": """It should have more than chance would give, since {nodes} that serve one function form densely
        connected modules.""",
}


@part("networks.degree", SETUP, marks=(2, 3, 4), needs=["graph"], weight=1.4)
def degrees(case: Case, p: Script) -> None:
    graph, edges = case.graph, len(case.graph.edges)
    found = [graph.degree(node) for node in graph.nodes]
    classes = ("1", "2", "3", "4 or more")
    symbols = ("n_1", "n_2", "n_3", r"n_{\ge 4}")
    tally = [count(symbol, sum(min(k, 4) == degree for k in found)) for degree, symbol in enumerate(symbols, 1)]
    further = {
        2: "",
        3: "Find the mean degree.",
        4: "Find the mean degree, and the *density*: the fraction of pairs of nodes that are joined.",
    }[p.marks]
    p.ask("Give the degree distribution of $G$, as the numbers of nodes of degree 1, 2, 3, and 4 or more. " + further)
    p.exhibit(by_node(graph.nodes, {"Degree": found}))
    asks = [p.say("the number of nodes of degree {k}", k=k) for k in classes]
    p.answer(*tally, marks=2, asks=asks, brief=True)
    p.effort(case.size)
    # Built on the tally, so that a miscount is paid for once.
    ends = total([*(tally[k - 1] * k for k in (1, 2, 3)), *(k for k in found if k > 3)])
    mean = step(r"\bar{k}", frac(ends, case.size), r"\frac{\sum_v k_v}{|V|}", domain="positive")
    if p.marks >= 3:
        p.answer(mean, marks=1, asks="the mean degree")
        p.slip(mean, frac(edges, case.size), "counted each edge at only one of its ends")
    if p.marks == 4:
        ordered = num(case.size) * (case.size - 1)
        density = probability(tex("density"), frac(mean, num(case.size) - 1), r"\frac{\bar{k}}{|V| - 1}")
        p.answer(density, marks=1, asks="the density")
        p.slip(density, frac(edges, ordered), "divided by the number of ordered pairs")


@part("networks.taxonomy", SETUP, marks=4, needs=["graph"], excludes=["clustering"])
def kind_of_network(case: Case, p: Script) -> None:
    kind = case.scenario.kind
    p.ask("""Classify this as a social, information, technological or biological network, giving a reason. One way
        in which these kinds differ is in how common triangles are. How many has $G$, and why might a large network
        of its kind have many or few?""")
    p.answer(choice(tex("kind"), kind, get_args(Kind)), marks=1, asks="the kind of network")
    p.point("It is {kind:a} network because {kind_because}.")
    p.point(_TRIANGLES[kind])
    p.point("The yardstick is a random graph of the same mean degree, in which, if it is large, triangles are rare.")
    triangles = [clique for clique in measures.cliques(case.graph) if len(clique) == 3]
    p.explain("The triangles are {found}.", found=["".join(triangle) for triangle in triangles])
    p.answer(count(tex("triangles"), len(triangles)), marks=1, asks="the number of triangles")
    p.effort(case.size)


@part("networks.clustering", SETUP, marks=(3, 4), needs=["graph"], excludes=["clustering"], weight=0.7)
def define_clustering(case: Case, p: Script) -> None:
    chosen = sorted(p.data.sample(two_partly_clustered(p, case.graph), p.marks - 2))
    p.subpart("Define a node's *local clustering coefficient*. What does it measure here?", marks=2)
    p.point("""It is the fraction of pairs of the node's neighbours that are joined: $2e/(k(k - 1))$, for $k$
        neighbours with $e$ edges among them.""")
    p.point("Here it is the chance that two {nodes} joined to the {node} in question are also joined to each other.")
    p.point("It runs from 0, at the centre of a star, to 1, when the node and its neighbours form a clique.")
    p.subpart("Calculate it for node{chosen:s} {chosen} of $G$.", marks=len(chosen), chosen=chosen)
    for node in chosen:
        answer_local_clustering(p, case.graph, node, 1)


@part("networks.diameter", SETUP, marks=(2, 3, 4), needs=["graph"])
def distances(case: Case, p: Script) -> None:
    graph, lengths = case.graph, measures.path_lengths(case.graph)
    longest = int(lengths.diameter)
    ends = [pair for pair in graph.pairs() if graph.distance(*pair) == longest]
    route = graph.searches[ends[0][0]].routes(ends[0][1])[0]
    source = p.data.pick([node for node in graph.nodes if lengths.eccentricity[node] < longest] or graph.nodes)
    p.let(source=source, route="".join(route), ends=links(ends))
    if p.marks == 2:
        p.ask("Find the diameter of $G$, and the mean distance from {source} to the other nodes.")
    else:
        p.subpart("Define *distance* and *diameter* in a connected graph.", p.marks - 2)
        p.point("The diameter is the greatest distance between any two nodes: the longest of the shortest paths.")
        p.point("The distance between two nodes is the number of edges on a shortest path between them.")
        p.point("Here the diameter is the most steps that are ever needed to get from one {node} to another.")
        p.subpart("Find the diameter of $G$, and the mean distance from {source} to the other nodes.", 2)
    p.explain("The greatest distance is that of the pair{ends:s} {ends}; one such shortest path is {route}.")
    p.answer(lengths.diameter, marks=1, asks="the diameter")
    p.slip(lengths.diameter, longest + 1, "counted the nodes on the path instead of its edges")
    others = [node for node in graph.nodes if node != source]
    away = [graph.distance(source, node) for node in others]
    mean = step(rf"\bar{{d}}({tex(source)})", frac(total(away), len(others)))
    p.exhibit(by_node(others, {f"Distance from {source}": away}))
    p.answer(mean, marks=1, asks="the mean distance from {source}")
    p.slip(mean, frac(sum(away), case.size), "included the node's distance to itself in the mean")
    p.effort(case.size)


@part("networks.betweenness", SETUP, marks=(3, 4), needs=["graph"], gives=["betweenness_defined"])
def define_betweenness(case: Case, p: Script) -> None:
    graph = case.graph
    idle = [node for node in graph.nodes if not case.scores.nodes[node]]
    leaves = [node for node in idle if graph.degree(node) == 1]
    p.subpart("Define the *betweenness* $C_B(v)$ of a node $v$, and interpret it here.", marks=2)
    p.point(r"""$C_B(v) = \sum_{s, t} \sigma(s, t \mid v)/\sigma(s, t)$ over pairs of nodes other than $v$, where
        $\sigma(s, t)$ counts the shortest paths from $s$ to $t$ and $\sigma(s, t \mid v)$ those through $v$.""")
    p.point("{Node:a} with a high value {broker}.")
    p.point("A pair with several shortest paths shares its one unit equally among them.")
    p.subpart("List all the nodes of $G$ whose betweenness is zero.", marks=p.marks - 2)
    p.explain("""A node is on no shortest path between others exactly when every two of its neighbours are joined,
        so that any path through it can be shortened. That includes any node of degree 1.""")
    answer = name_set(tex("zero betweenness"), idle, graph.nodes)
    p.answer(answer, marks=p.marks - 2, asks="the nodes of zero betweenness")
    if leaves:
        p.slip(answer, name_set("", leaves, graph.nodes), "listed only the nodes of degree 1")
    p.effort(case.size)


@part("networks.bridges", SETUP, marks=(3, 4), needs=["graph"], gives=["bridges_found"])
def define_bridges(case: Case, p: Script) -> None:
    p.subpart("Define a *bridge* and a *local bridge*.", marks=2)
    p.point("A bridge is an edge whose removal leaves no path between its ends.")
    p.point("A local bridge is an edge whose ends have no neighbour in common.")
    p.point("Removing a local bridge leaves its ends more than two steps apart, so every bridge is a local bridge.")
    also = ", and the local bridges that are not bridges" * (p.marks == 4)
    p.subpart("List the bridges of $G${also}.", marks=p.marks - 2, also=also)
    answer_bridges(case, p, case.detoured if p.marks == 4 else [], 1)
