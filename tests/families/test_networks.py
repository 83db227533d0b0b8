"""The network solvers against networkx, the layouts, the promises that parts make, and `solve` on awkward input."""

import itertools
import math
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mlrd_author import catalogue
from mlrd_author.blocks import figures
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.figures import layout
from mlrd_author.marking.marker import EARNS, mark_question
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_author.streams import Stream
from mlrd_bank.networks import lattice
from mlrd_bank.networks.draw import giant_leavers, likeliest_partners
from mlrd_bank.networks.family import fingerprint
from mlrd_bank.networks.figures import picture
from mlrd_solvers.networks import betweenness, communities, connectivity, measures
from mlrd_solvers.networks.graph import Graph

NODES = "ABCDEFGH"
edge_lists = st.lists(st.sampled_from(list(itertools.permutations(NODES, 2))), min_size=3, max_size=18)
graphs = st.builds(Graph.of, edge_lists, st.just(NODES))
digraphs = st.builds(Graph.of, edge_lists, st.just(NODES), directed=st.just(True))


def oracle(graph):
    copy = nx.DiGraph() if graph.directed else nx.Graph()
    copy.add_nodes_from(graph.nodes)
    copy.add_edges_from(graph.edges)
    return copy


def as_sets(groups):
    return set(map(frozenset, groups))


def floats(values):
    return {key: float(value) for key, value in values.items()}


def edge_scores(copy):
    found = nx.edge_betweenness_centrality(copy, normalized=False)
    return found if copy.is_directed() else {tuple(sorted(edge)): value for edge, value in found.items()}


@given(graphs | digraphs)
def test_betweenness_by_brandes_and_pair_by_pair(graph):
    found, copy = betweenness.scores(graph), oracle(graph)
    assert floats(found.nodes) == pytest.approx(nx.betweenness_centrality(copy, normalized=False))
    assert floats(found.edges) == pytest.approx(edge_scores(copy))
    for node in graph.nodes:
        assert betweenness.summed("", betweenness.node_shares(graph, node)).result == found.nodes[node]
    for edge in graph.edges:
        shares = betweenness.edge_shares(graph, edge)
        assert betweenness.summed("", shares).result == found.edges[edge]
        assert betweenness.routes_of(graph, shares[0]) == sorted(
            map(tuple, nx.all_shortest_paths(copy, *shares[0].pair))
        )


@given(graphs | digraphs, st.sampled_from(NODES))
def test_one_pass_of_brandes(graph, source):
    run, copy = betweenness.brandes_pass(graph, source), oracle(graph).to_directed()
    dependency = nx.betweenness_centrality_subset(copy, [source], list(copy))
    assert {source, *run.distance} == {source, *nx.descendants(copy, source)}
    for node in run.distance:
        paths = list(nx.all_shortest_paths(copy, source, node))
        assert (int(run.distance[node]), int(run.paths[node])) == (len(paths[0]) - 1, len(paths))
        assert float(run.dependency[node]) == pytest.approx(dependency[node])


@given(graphs)
def test_clustering_and_cliques(graph):
    copy = oracle(graph)
    assert {v: float(measures.local_clustering(graph, v)) for v in graph.nodes} == pytest.approx(nx.clustering(copy))
    assert float(measures.global_clustering(graph).coefficient) == pytest.approx(nx.transitivity(copy))
    assert as_sets(measures.maximal_cliques(graph)) == as_sets(c for c in nx.find_cliques(copy) if len(c) > 1)
    assert float(measures.mean_degree(graph)) == pytest.approx(sum(k for _, k in copy.degree) / len(copy))


@given(graphs | digraphs)
def test_components_and_path_lengths(graph):
    find = nx.strongly_connected_components if graph.directed else nx.connected_components
    assert as_sets(connectivity.components(graph)) == as_sets(find(oracle(graph)))
    giant = graph.among(connectivity.largest_component(graph))
    assume(len(giant.nodes) > 1)
    lengths, copy = measures.path_lengths(giant), oracle(giant)
    assert (int(lengths.diameter), int(lengths.radius)) == (nx.diameter(copy), nx.radius(copy))
    assert float(lengths.mean) == pytest.approx(nx.average_shortest_path_length(copy))


@given(graphs)
def test_bridges_and_orientations(graph):
    copy, arcs = oracle(graph), connectivity.orientation(graph)
    assert as_sets(connectivity.bridges(graph)) == as_sets(nx.bridges(copy))
    assert as_sets(connectivity.local_bridges(graph)) == as_sets(nx.local_bridges(copy, with_span=False))
    assert as_sets(nx.strongly_connected_components(oracle(arcs))) == as_sets(nx.connected_components(copy))
    assert len(arcs.edges) == len(graph.edges) + len(list(nx.bridges(copy)))


@given(digraphs)
def test_sources_and_sinks(graph):
    copy = oracle(graph)
    expected = as_sets(nx.attracting_components(copy.reverse())), as_sets(nx.attracting_components(copy))
    assert tuple(map(as_sets, connectivity.sources_and_sinks(graph))) == expected


@given(graphs, st.integers(0, 18))
def test_strong_triadic_closure(graph, strong_ties):
    strong = Graph(graph.nodes, graph.edges[:strong_ties])
    ties, copy = oracle(strong), oracle(graph)
    triples = itertools.permutations(NODES, 3)
    expected = {v for v, a, b in triples if ties.has_edge(v, a) and ties.has_edge(v, b) and not copy.has_edge(a, b)}
    assert set(connectivity.closure_violations(graph, strong)) == expected


@given(graphs)
def test_newman_girvan_and_modularity(graph):
    def first_top_edge(copy):
        return min(edge_scores(copy).items(), key=lambda pair: (-round(pair[1], 9), pair[0]))[0]

    start = connectivity.components(graph)
    found = [b for b in dict.fromkeys(done.components for done in communities.newman_girvan(graph)) if b != start]
    assert list(map(as_sets, found)) == list(map(as_sets, nx.community.girvan_newman(oracle(graph), first_top_edge)))
    expected = nx.community.modularity(oracle(graph), found[0])
    assert float(communities.modularity(graph, found[0])) == pytest.approx(expected, abs=1e-12)


@given(st.integers(0, 10**6), st.sampled_from([0, 2]))
def test_grown_graphs_are_connected_and_drawn_without_crossings(seed, joins):
    grown = lattice.grow(10, 15, Stream(seed), joins)
    assume(grown)
    graph, sites = grown
    at = layout.relaxed(sites, graph.edges)
    assert nx.is_connected(oracle(graph))
    assert layout.crossings(at, graph.edges) == 0
    assert picture(graph, at).layout().faults == ()


@pytest.mark.parametrize(
    "known", [nx.petersen_graph(), nx.star_graph(8), nx.path_graph(7), nx.complete_graph(5), nx.Graph([(0, 1), (2, 3)])]
)
def test_any_small_graph_is_arranged_cleanly_and_repeatably(known):
    graph = Graph.of((str(u), str(v)) for u, v in known.edges)
    at = layout.arranged(graph.nodes, graph.edges)
    assert at == layout.arranged(graph.nodes, graph.edges)
    assert picture(graph, at).layout().faults == ()


def drills(skill, part, count=4):
    topic = catalogue.topic("networks")
    stage = next(spec.stage for spec in topic.family.parts if spec.name == part)
    drawn = (draw(Order(topic, seed, "standard", f"networks.{skill}", stage=stage)) for seed in range(200))
    matching = ((question, d.draft.case) for question, d in drawn if d.draft.plan.slots[0].spec.name == part)
    found = list(itertools.islice(matching, count))
    assert len(found) == count
    return found


def answers_of(question):
    return [answer for part in question.parts for answer in part.answers]


def test_the_hub_is_not_the_broker():
    for _, case in drills("betweenness", "hub_or_broker", 2):
        scores = nx.betweenness_centrality(oracle(case.graph))
        assert case.graph.degree(max(scores, key=scores.get)) < case.graph.degree(case.hub)


def test_the_predicted_edge_completes_the_most_triangles_at_its_node():
    for _, case in drills("triadic-closure", "likely_edge"):
        copy = oracle(case.graph)
        for node, partner in likeliest_partners(case.graph).items():
            shared = {v: len(list(nx.common_neighbors(copy, node, v))) for v in nx.non_neighbors(copy, node)}
            assert shared.pop(partner) > max([1, *shared.values()])


def test_the_giant_component_follows_the_loss_of_a_cut_node():
    for _, case in drills("diameter", "giant_component"):
        copy = oracle(case.graph)
        left = {v: max(map(len, nx.connected_components(nx.restricted_view(copy, [v], [])))) for v in copy}
        assert giant_leavers(case.graph) == [v for v in case.graph.nodes if 5 <= left[v] <= 7]


def test_not_recomputing_removes_more_edges():
    for question, case in drills("newman-girvan", "stale_scores", 2):
        copy, removed = oracle(case.graph), communities.without_recomputing(case.graph)
        assert nx.is_connected(nx.restricted_view(copy, [], removed[:-1]))
        assert not nx.is_connected(nx.restricted_view(copy, [], removed))
        assert nx.cut_size(copy, next(nx.community.girvan_newman(copy))[0]) == 2 < len(removed)
        assert all("-".join(edge) in answers_of(question)[0].exact for edge in removed)


def test_newman_girvan_follows_through_from_a_wrong_first_edge():
    for question, case in drills("newman-girvan", "newman_girvan"):
        _, first, second, score, _ = answers_of(question)
        wrong = max((edge for edge in case.graph.edges if "-".join(edge) != first.exact), key=case.scores.edges.get)
        values = edge_scores(oracle(case.graph.minus(wrong)))
        top = min(values, key=lambda edge: (-round(values[edge], 9), edge))
        exact = str(Fraction(values[top]).limit_denominator(1000))
        typed = {first.label: "-".join(wrong), second.label: "-".join(top), score.label: exact}
        verdicts = {m.answer.label: m.verdict for part in mark_question(question, typed) for m in part.answers}
        assert verdicts[first.label] not in EARNS
        assert verdicts[second.label] in EARNS
        assert verdicts[score.label] in EARNS


def test_the_missing_edge_score_is_not_that_of_an_edge_to_a_leaf():
    for question, case in drills("newman-girvan", "newman_girvan", 12):
        ends = answers_of(question)[0].asks.split()[-1].split("–")
        assert min(map(case.graph.degree, ends)) > 1


def test_the_mean_degree_follows_through_from_a_miscount():
    question, case = next(drill for drill in drills("degree", "degrees", 8) if drill[0].marks > 2)
    _, twos, _, _, mean, *_ = answers_of(question)
    typed = {twos.label: str(int(twos.exact) + 1), mean.label: f"{2 * len(case.graph.edges) + 2}/{case.size}"}
    verdicts = {m.answer.label: m.verdict for part in mark_question(question, typed) for m in part.answers}
    assert Fraction(mean.exact) == Fraction(2 * len(case.graph.edges), case.size)
    assert verdicts[twos.label] not in EARNS
    assert verdicts[mean.label] in EARNS


def test_figures_have_edges_of_like_length():
    for _, case in drills("brandes", "brandes", 30):
        lengths = [math.dist(case.positions[u], case.positions[v]) for u, v in case.graph.edges]
        assert max(lengths) <= 3.5 * min(lengths)


def test_the_fingerprint_ignores_names():
    (_, case), (_, other) = drills("brandes", "brandes", 2)
    renamed = dict(zip(case.graph.nodes, reversed(case.graph.nodes), strict=True))
    twin = Graph.of((renamed[u], renamed[v]) for u, v in case.graph.edges)
    same = type(case)(case.scenario, case.difficulty, twin, {}, twin, ())
    assert fingerprint(same) == fingerprint(case) != fingerprint(other)


def results(method="graph-measures", **fields):
    return solve(method, fields).as_json()


def test_a_disconnected_graph_has_no_diameter_but_its_largest_component_does():
    found = results(edges=[[1, 2], [2, 3], [4, 5]], nodes=[6])
    assert found["components"] == [[1, 2, 3], [4, 5], [6]]
    assert (found["diameter"], found["largest_component"]["diameter"]) == (None, 2)


def test_hyphenated_names_do_not_confuse_edges():
    found = results(edges=[["a-b", "c"], ["a", "b-c"], ["c", "a"]])
    assert found["edge_betweenness"] == {"a-b -- c": "3", "a -- b-c": "3", "a -- c": "4"}


def test_repeats_and_ties_are_reported():
    ring = [[1, 2], [2, 3], [3, 4], [4, 1]]
    assert "counts once" in results(edges=[*ring, [2, 1]])["remarks"][0]
    together = results("girvan-newman", edges=ring, ties="all")
    assert list(together["communities"]) == ["4"]
    assert "tie" in together["remarks"][0]


def test_a_large_graph_gets_results_and_no_figure():
    known = nx.barabasi_albert_graph(120, 3, seed=1)
    solution = solve("graph-measures", {"edges": list(map(list, known.edges)), "source": 0})
    expected = {str(node): value for node, value in nx.betweenness_centrality(known, normalized=False).items()}
    assert floats(solution.results["betweenness"]) == pytest.approx(expected)
    assert list(figures(solution.document().blocks)) == []


@pytest.mark.parametrize(
    ("method", "fields", "complaint"),
    [
        ("graph-measures", {"edges": []}, "empty"),
        ("graph-measures", {"edges": [[1, 1]]}, "itself"),
        ("graph-measures", {"edges": [[1, 2, 3]]}, "exactly two"),
        ("graph-measures", {"edges": [[1, 2]], "source": 3}, "not in the graph"),
        ("graph-measures", {"edges": [[n, n + 1] for n in range(600)]}, "limit"),
        ("girvan-newman", {"edges": [[1, 2]], "stop_at_components": 3}, "from 1 to 2"),
        ("girvan-newman", {"edges": [[1, 2]], "directed": True}, "undirected"),
    ],
)
def test_impossible_input_is_refused(method, fields, complaint):
    with pytest.raises(InputError, match=complaint):
        solve(method, fields)


@pytest.mark.parametrize(
    ("text", "middle"),
    [
        ("x,y\ny,z\n", "betweenness_ordered_pairs"),
        ("Source,Target\nx,y\ny,z\n", "betweenness_ordered_pairs"),
        (",x,y,z\nx,0,1,0\ny,1,0,1\nz,0,1,0\n", "betweenness_ordered_pairs"),
        ("from,to,type\nx,y,Directed\ny,z,Directed\nz,y,Directed\ny,x,Directed\n", "betweenness"),
    ],
)
def test_tables(tmp_path, text, middle):
    (path := tmp_path / "graph.csv").write_text(text)
    found = results(**read_fields(find_method("graph-measures")[0], path))
    assert found[middle] == {"x": "0", "y": "2", "z": "0"}
