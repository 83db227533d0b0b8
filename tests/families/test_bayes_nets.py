"""Bayesian networks' solvers and questions, against networkx and the full joint distribution."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_bank.bayes_nets.case import graph_of
from mlrd_solvers.bayes_nets.graph import Dag, Statement
from mlrd_solvers.bayes_nets.inference import Network, eliminated, elimination_order, enumerated
from mlrd_solvers.bayes_nets.messages import belief, message
from mlrd_solvers.working import components, num

FEW = settings(max_examples=30)
TOPIC = catalogue.topics()["bayes-nets"]
COIN = {"p1": {"": "1/2"}}
tenths = st.integers(1, 9).map(lambda value: Fraction(value, 10))


@st.composite
def dags(draw):
    names = "ABCDEF"[: draw(st.integers(2, 6))]
    parents = {name: tuple(other for other in names[:at] if draw(st.booleans())) for at, name in enumerate(names)}
    return Dag({name: parents[name] for name in draw(st.permutations(names))})


@st.composite
def networks(draw):
    dag = draw(dags())
    settings = {node: product((True, False), repeat=len(parents)) for node, parents in dag.parents.items()}
    return Network(dag, {node: {row: num(draw(tenths)) for row in rows} for node, rows in settings.items()})


def oracle(dag):
    return nx.DiGraph(dag.parents).reverse()


def brute(network, event, known=None):
    """P(event | known), by adding up the whole joint distribution."""
    if known:
        return brute(network, event | known) / brute(network, known)
    parents, found = network.dag.parents, 0
    for values in product((True, False), repeat=len(parents)):
        world = dict(zip(parents, values, strict=True))
        if event.items() <= world.items():
            true = {node: network.tables[node][tuple(map(world.get, parents[node]))].result for node in parents}
            found += prod(true[node] if world[node] else 1 - true[node] for node in parents)
    return found


def every_claim(dag):
    for first, second in combinations(dag.nodes, 2):
        others = [node for node in dag.nodes if node not in (first, second)]
        for size in range(len(others) + 1):
            yield from (Statement(first, second, observed) for observed in combinations(others, size))


@FEW
@given(dags())
def test_d_separation_matches_networkx_by_search_and_path_by_path(dag):
    graph = oracle(dag)
    for claim in every_claim(dag):
        expected = nx.is_d_separator(graph, claim.first, claim.second, set(claim.observed))
        assert dag.separates(claim) == expected
        assert all(dag.blockers(trail, claim.observed) for trail in dag.trails(claim.first, claim.second)) == expected


@FEW
@given(dags())
def test_a_blanket_is_the_neighbourhood_in_the_moral_graph(dag):
    moral = nx.moral_graph(oracle(dag))
    assert all(set(dag.blanket(node)) == set(moral[node]) for node in dag.nodes)


@pytest.mark.parametrize("site", TOPIC.family.scenarios, ids=lambda site: site.id)
def test_a_scenario_has_the_structure_that_its_parts_assume(site):
    dag = graph_of(site)
    graph, causes = oracle(dag), dag.parents[site.effect]
    known = set().union(*(nx.ancestors(graph, cause) for cause in causes))
    assert nx.is_d_separator(graph, *causes, known)
    assert bool(known) == bool(site.setting)
    assert dag.parents[site.sign] == (site.effect,)
    assert nx.is_d_separator(graph, site.sign, site.bypass, {site.effect})
    for start, end in dag.edges:
        turned = nx.DiGraph([(v, u) if (u, v) == (start, end) else (u, v) for u, v in graph.edges])
        if nx.is_directed_acyclic_graph(turned):
            same = set(map(frozenset, nx.dag.v_structures(turned))) == set(map(frozenset, nx.dag.v_structures(graph)))
            assert dag.is_covered(start, end) == same
            assert set(dag.turned(start, end).edges) == set(turned.edges)
            assert not (same and dag.parents[start])


def test_a_complete_graph_saves_no_parameters():
    dag = Dag({"A": (), "B": ("A",), "C": ("A", "B")})
    assert int(dag.parameters({"A": 3, "C": 5})) == 3 * 2 * 5 - 1


@FEW
@given(networks(), st.data())
def test_enumeration_and_elimination_match_the_joint_distribution(network, data):
    event = data.draw(st.dictionaries(st.sampled_from(network.dag.nodes), st.booleans(), min_size=1))
    assert enumerated(network, event).result == brute(network, event)
    assert eliminated(network, event, elimination_order(network, event)[0]) == brute(network, event)


@FEW
@given(st.lists(tenths, min_size=7, max_size=7))
def test_messages_up_a_tree_match_the_joint_distribution(values):
    prior, *rest = map(num, values)
    pairs = dict(zip("EST", zip(rest[::2], rest[1::2], strict=True), strict=True))
    tables = {"A": {(): prior}} | {node: {(True,): high, (False,): low} for node, (high, low) in pairs.items()}
    network = Network(Dag({"A": (), "E": ("A",), "S": ("E",), "T": ("E",)}), tables)
    sent = message("", [(each, 1 - each) for each in pairs["E"]], [pairs["S"], pairs["T"]])
    found = belief("", [(prior, 1 - prior), components(sent)])
    assert found.result == brute(network, {"A": True}, {"S": True, "T": True})


def event_in(text):
    return {each[-1].upper(): "neg" not in each for each in text.split(", ") if each}


def test_every_probability_asked_of_the_network_is_right_and_causes_do_compete():
    checked = set()
    for seed in range(60):
        draft = draw(Order(TOPIC, seed, ("easy", "standard", "hard")[seed % 3]))[1].draft
        case = draft.case
        assert case.cause_given(rival=True) < case.cause_given(rival=False)
        for slot, script in zip(draft.plan.slots, draft.parts, strict=True):
            for step in (step for section in script.sections for steps, _ in section.groups for step in steps):
                event, _, known = step.symbol[2:-1].partition(r" \mid ")
                plain = step.symbol.startswith("P(") and not {"_", "{", "y"} & set(step.symbol)
                if plain and slot.spec.name != "noisy_or":
                    assert step.result == brute(case.network, event_in(event), event_in(known))
                    checked.add(slot.spec.name)
    assert checked == {"joint", "marginals", "enumeration", "explaining", "sum_product", "transposed", "logbook"}


def drills(skill, name, seeds=40):
    drawn = (draw(Order(TOPIC, seed, skill=f"bayes-nets.{skill}")) for seed in range(seeds))
    found = [(question, each.draft) for question, each in drawn if each.draft.plan.slots[0].spec.name == name]
    assert found
    return found


def test_each_justification_mark_belongs_to_one_claim():
    for question, draft in drills("d-separation", "separation", 15):
        (part,) = question.parts
        *claims, fallback = (point.text for point in part.points)
        assert [text.split(":")[0] for text in claims] == [f"Claim {n + 1}" for n in range(part.points_cap)]
        assert fallback.startswith("Only if no claim")
        assert len(claims) == 2 or {answer.result for answer in draft.answers} == {"yes", "no"}


def test_two_sensors_never_cancel_out():
    for _, draft in drills("messages", "sum_product", 120):
        true, false = components(draft.answers[-2])
        assert true.result != false.result


def chain(size):
    link = {"1": "0.9", "0": "0.2"}
    return {"n0": COIN} | {f"n{at}": {"parents": [f"n{at - 1}"], "p1": link} for at in range(1, size)}


def test_solve_handles_a_long_chain():
    found = solve(
        "bayes-net",
        {
            "nodes": chain(100),
            "queries": [{"query": {"n99": 1}, "given": {"n0": 1}}],
            "independences": [{"x": "n0", "y": "n99", "given": ["n50"]}, {"x": "n0", "y": "n99"}],
        },
    ).as_json()
    assert Fraction(found["answers"][0]) == Fraction(2, 3) + Fraction(7, 10) ** 99 / 3
    assert (found["separated"], found["parameters"]) == ([True, False], 199)


def test_solve_reads_a_table_and_finds_every_marginal(tmp_path):
    path = tmp_path / "net.csv"
    path.write_text("node,parents,p,,,\nR&D,,0.5,,,\n50%,,0.2,,,\nC,R&D 50%,0.9,0.6,0.4,0.1\n")
    found = solve("bayes-net", read_fields(find_method("bayes-net")[0], path)).as_json()
    assert found["answers"] == ["1/2", "1/5", "41/100"]


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"nodes": {}}, "is empty"),
        ({"nodes": chain(101)}, "past the limit"),
        ({"nodes": {"A": {"p1": {"": 2}}}}, "between 0 and 1"),
        ({"nodes": {"A": {"p1": {"1": 1}}}}, "for each parent"),
        ({"nodes": {"A": {"parents": ["B"], "p1": {}}}}, "not one of the nodes"),
        ({"nodes": {"A": COIN, "B": {"parents": ["A"], "p1": {"1": 1}}}}, "no probability for '0'"),
        ({"nodes": {"A": {"parents": ["A"], "p1": {"1": 1, "0": 0}}}}, "cycle"),
        ({"nodes": {"A": COIN}, "queries": [{"query": {}}]}, "is empty"),
        ({"nodes": {"A": COIN}, "queries": [{"query": {"A": 2}}]}, "queries"),
        ({"nodes": {"A": COIN}, "queries": [{"query": {"A": 1}, "given": {"A": 0}}]}, "appears twice"),
        ({"nodes": {"A": COIN}, "independences": [{"x": "A", "y": "Z"}]}, "not one of the nodes"),
        (
            {"nodes": {"A": COIN, "B": {"p1": {"": 0}}}, "queries": [{"query": {"A": 1}, "given": {"B": 1}}]},
            "probability 0",
        ),
    ],
)
def test_solve_refuses_impossible_data(fields, why):
    with pytest.raises(InputError, match=why):
        solve("bayes-net", fields)


def test_the_bypass_is_usually_false_without_the_effect_as_the_records_assume():
    for seed in range(40):
        case = draw(Order(TOPIC, seed))[1].draft.case
        site = case.scenario
        assert brute(case.network, {site.bypass: True}, {site.effect: False}) < Fraction(1, 2)
