"""Reinforcement learning's solvers and questions, against linear programming and plain simulation."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse.csgraph import connected_components

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_solvers.reinforcement import learning
from mlrd_solvers.working import dot, num

FEW = settings(max_examples=30)
GRID = {"rows": 2, "columns": 2, "terminals": [[0, 0]], "step_reward": -1, "gamma": 1}
EPISODE = {"states": ["A", "B", "end"], "rewards": [1, 2], "alpha": "0.5", "gamma": 1}
tenths = st.integers(1, 9).map(lambda n: Fraction(n, 10))
episodes = st.lists(
    st.tuples(st.sampled_from("ABC"), st.sampled_from("lr"), st.integers(-5, 5)), min_size=2, max_size=8
)


def results(name, fields):
    return solve(name, fields).as_json()


def floats(values):
    return [float(Fraction(value)) for value in values]


@FEW
@given(st.lists(st.lists(st.none() | st.integers(-9, 9), min_size=4, max_size=4), min_size=3, max_size=3), tenths)
def test_optimal_values_solve_the_linear_programme(rows, gamma):
    rewards, unit = [[0, 1, None, -2], *rows], np.eye(4)
    moves = [(s, t, r) for s, row in enumerate(rewards) for t, r in enumerate(row) if r is not None]
    bounds = [(None, None) if any(r is not None for r in row) else (0, 0) for row in rewards]
    left = [float(gamma) * unit[t] - unit[s] for s, t, _ in moves]
    oracle = linprog(np.ones(4), left, [-r for *_, r in moves], bounds=bounds).x
    assert floats(results("mdp", {"rewards": rewards, "gamma": gamma})["v"]) == pytest.approx(oracle, abs=1e-6)


@settings(max_examples=10)
@given(st.integers(2, 3), st.integers(2, 4), tenths, tenths | st.just(Fraction(1)))
def test_a_slippery_grid_matches_iterating_on_an_array(rows, columns, intended, gamma):
    fields = {"rows": rows, "columns": columns, "terminal_values": [5], "p_intended": intended, "gamma": gamma}
    v, p = np.zeros((rows, columns)), float(intended)
    for _ in range(500):
        v[0, 0] = 5
        padded = np.pad(v, 1, mode="edge")
        ways = np.array([padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]])
        v = -1 + float(gamma) * (p * ways + (1 - p) / 2 * (np.roll(ways, 1, 0) + np.roll(ways, -1, 0))).max(0)
    v[0, 0] = 5
    assert np.array([floats(row) for row in results("mdp", GRID | fields)["v"]]) == pytest.approx(v, abs=1e-6)


@FEW
@given(episodes, tenths, tenths, st.sampled_from(["td0", "q-learning", "sarsa"]))
def test_updates_match_a_simulation(episode, alpha, gamma, algorithm):
    states, actions, rewards = map(list, zip(*episode, strict=True))
    keys = states if algorithm == "td0" else list(zip(states, actions, strict=True))
    held, expected = {}, []
    for t, key in enumerate(keys):
        following = keys[t + 1 : t + 2]
        if following and algorithm == "q-learning":
            following = [(states[t + 1], action) for action in actions]
        ahead = max((held.get(other, 3) for other in following), default=0)
        held[key] = (1 - alpha) * held.get(key, 3) + alpha * (rewards[t] + gamma * ahead)
        expected.append(str(held[key]))
    fields = {"states": [*states, "end"], "actions": actions, "rewards": rewards, "alpha": alpha, "gamma": gamma}
    assert results("td-learning", fields | {"algorithm": algorithm, "initial": 3})["updates"] == expected


@FEW
@given(episodes, tenths, tenths)
def test_the_backward_and_forward_views_agree(episode, gamma, lam):
    states, values = ["S", *(state for state, _, _ in episode[1:]), None], {"S": 2, "A": 1, "B": -4, "C": 7}
    moves = [learning.Move(states[t], way, num(r), states[t + 1]) for t, (_, way, r) in enumerate(episode)]
    backward = dot(learning.traces(moves, "S", num(gamma * lam)), learning.td_errors(moves, values, num(gamma)))
    forward = learning.lambda_return(learning.n_step_returns(moves, values, num(gamma)), num(lam))
    assert backward.result == forward.result - 2


def drills(skill, part):
    orders = (Order(catalogue.topic("reinforcement"), seed, skill=f"reinforcement.{skill}") for seed in range(24))
    drafts = [draw(order)[1].draft for order in orders]
    found = [draft for draft in drafts if draft.plan.slots[0].spec.name == part]
    assert found
    return found


def test_no_square_is_cut_off_by_a_terminal_one():
    for seed in range(40):
        exits = draw(Order(catalogue.topic("reinforcement"), seed))[1].draft.case.world.exits
        links = [[to in ways.values() for to in exits] for ways in exits.values()]
        assert connected_components(np.array(links))[0] == 1


def test_the_optimal_value_is_never_printed_beside_the_sweeps_that_reach_it():
    for seed in range(140):
        slots = draw(Order(catalogue.topic("reinforcement"), seed))[1].draft.plan.slots
        assert not {"value_sweeps", "risky_shortcut"} <= {slot.spec.name for slot in slots}


def test_a_forced_move_is_certain_when_exploring_only_the_other_moves():
    forced = 0
    for seed in range(80):
        question, written = draw(Order(catalogue.topic("reinforcement"), seed, skill="reinforcement.exploration"))
        case = written.draft.case
        if written.draft.plan.slots[0].spec.name != "why_explore" or len(case.q[case.stops[0]]) > 1:
            continue
        epsilon, expected = case.epsilon.result, 1
        for move in case.moves[1:3]:
            row = {way: num(value).result for way, value in case.q[move.state].items()}
            others = len(row) - 1
            if others:
                expected *= 1 - epsilon if row[move.action] == max(row.values()) else epsilon / others
        assert [Fraction(slip.value) for slip in question.parts[0].answers[0].slips] == [expected]
        forced += 1
    assert forced


def test_sarsa_and_q_learning_differ_on_the_first_move():
    for draft in drills("q-learning", "q_against_sarsa"):
        first, *_, sarsa = draft.answers
        assert first.symbol == sarsa.symbol
        assert first > sarsa


def test_the_optimal_values_are_the_best_returns_over_all_routes():
    def best(world, state, seen):
        onward = [to for to in world.exits.get(state, {}).values() if to not in seen]
        returns = (world.rewards[to] + world.gamma * best(world, to, {*seen, to}) for to in onward)
        return max(returns, default=-1000 if state in world.exits else 0)

    for draft in drills("value-iteration", "optimal_route"):
        world = draft.case.world
        assert [value.result for value in draft.answers[:-1]] == [best(world, s, {s}) for s in sorted(world.exits)]


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("mdp", {"gamma": 1}, "rows"),
        ("mdp", GRID | {"gamma": 2}, "gamma"),
        ("mdp", GRID | {"terminals": [[2, 0]]}, "not an open square"),
        ("mdp", GRID | {"walls": [[0, 0]]}, "not an open square"),
        ("mdp", GRID | {"terminals": []}, "cannot reach"),
        ("mdp", GRID | {"step_reward": 1}, "for ever"),
        ("mdp", GRID | {"terminal_values": [1, 2]}, "one value"),
        ("mdp", GRID | {"rows": 51}, "limit"),
        ("mdp", {"gamma": 1, "rewards": [[1, 2], [3]]}, "row 2"),
        ("mdp", {"gamma": 1, "rewards": [[None]]}, "no state"),
        ("td-learning", EPISODE | {"rewards": []}, "empty"),
        ("td-learning", EPISODE | {"rewards": [1]}, "states: needs 2"),
        ("td-learning", EPISODE | {"alpha": 0}, "alpha"),
        ("td-learning", EPISODE | {"states": ["A", "B", "A"]}, "left earlier"),
        ("td-learning", EPISODE | {"algorithm": "sarsa", "actions": ["l", "l"], "terminal": False}, "needs 3"),
        ("td-learning", EPISODE | {"algorithm": "sarsa", "actions": ["l", "l"], "q": {"A": {"r": 1}}}, "without"),
    ],
)
def test_impossible_data_is_refused(name, fields, message):
    with pytest.raises(InputError, match=message):
        solve(name, fields)


def test_a_large_grid_is_solved_and_its_ties_reported():
    found = results("mdp", GRID | {"rows": 8, "columns": 8})
    assert found["v"][7][7] == "-14"
    assert found["policy"][7][7] == ["north", "west"]
    assert "tied in 49" in found["remarks"][0]


@pytest.mark.parametrize(
    ("name", "text", "fields", "expected"),
    [
        ("mdp", "from,a,b\na,-,4\nb,2,-\n", {"gamma": 0}, ["4", "2"]),
        ("mdp", ",0,1\n0,-,4\n1,2,-\n", {"gamma": 0}, ["4", "2"]),
        ("mdp", "-,4\n2,-\n", {"gamma": 0}, ["4", "2"]),
        ("td-learning", "state,reward\nA,2\nB,4\nend,-\n", {"gamma": 1, "alpha": 1}, {"A": "2", "B": "4"}),
        ("td-learning", "state,reward\nA,2\nB,4\nend,\n", {"gamma": 1, "alpha": 1}, {"A": "2", "B": "4"}),
    ],
)
def test_tables_are_read(tmp_path, name, text, fields, expected):
    (tmp_path / "data.csv").write_text(text)
    assert results(name, read_fields(find_method(name)[0], tmp_path / "data.csv") | fields)["v"] == expected


def test_a_grid_too_large_to_work_in_full_still_shows_a_sweep_beside_the_goal():
    grid = {"rows": 3, "columns": 4, "terminals": [[0, 3]], "terminal_values": [10], "step_reward": -1, "gamma": "0.5"}
    working = {entry["step"]: entry["value"] for entry in results("mdp", grid)["working"]}
    assert working["V₁((0, 2))"] == working["V₂((0, 2))"] == "4"
