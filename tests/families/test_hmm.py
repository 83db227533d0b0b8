"""Hidden Markov models against enumeration of every path, the cases that parts promise, and awkward input."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlrd_author import catalogue
from mlrd_author.blocks import figures
from mlrd_author.drawing import Order, draw
from mlrd_author.engines.choice import typeset
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_solvers.hmm import inference
from mlrd_solvers.hmm.estimation import split_by_duration, successors
from mlrd_solvers.hmm.model import END

COIN = {
    "states": ["F", "L"],
    "symbols": ["h", "t"],
    "initial": ["0.5", "0.5"],
    "transition": [["0.9", "0.1"], ["0.2", "0.8"]],
    "emission": [["0.5", "0.5"], ["0.9", "0.1"]],
    "observations": ["h", "h", "t"],
}
STEPS = st.lists(st.tuples(st.sampled_from("AB"), st.sampled_from("xyz")), min_size=1, max_size=6)


def solved(method, **fields):
    return solve(method, fields).as_json()


@st.composite
def models(draw):
    def row(size):
        weights = draw(st.lists(st.integers(0, 4), min_size=size, max_size=size).filter(any))
        return [str(Fraction(weight, sum(weights))) for weight in weights]

    size, has_end = draw(st.integers(1, 3)), draw(st.booleans())
    moves = [row(size + has_end) for _ in range(size)]
    return {
        "states": list("ABC"[:size]),
        "symbols": ["x", "y"],
        "initial": row(size),
        "transition": [each[:size] for each in moves],
        "end": [each[-1] for each in moves] if has_end else None,
        "emission": [row(2) for _ in range(size)],
        "observations": draw(st.lists(st.sampled_from("xy"), min_size=1, max_size=4)),
    }


def every_path(fields):
    seen = [fields["symbols"].index(symbol) for symbol in fields["observations"]]
    scores = {}
    for route in itertools.product(range(len(fields["states"])), repeat=len(seen)):
        factors = [fields["initial"][route[0]], fields["end"][route[-1]] if fields["end"] else 1]
        factors += [fields["transition"][i][j] for i, j in itertools.pairwise(route)]
        factors += [fields["emission"][i][k] for i, k in zip(route, seen, strict=True)]
        scores[tuple(fields["states"][i] for i in route)] = math.prod(map(Fraction, factors))
    return scores


def fields_of(case):
    model = case.model

    def listed(row, keys):
        return [str(row[key].result) for key in keys]

    return {
        "states": case.states,
        "symbols": case.symbols,
        "initial": listed(model.initial, case.states),
        "transition": [listed(row, case.states) for row in model.transition.values()],
        "end": [str(row[END].result) for row in model.transition.values()] if case.has_end else None,
        "emission": [listed(row, case.symbols) for row in model.emission.values()],
        "observations": case.observations,
    }


def drills(skill, count=15):
    return [draw(Order(catalogue.topic("hmm"), seed, skill=skill))[1].draft for seed in range(count)]


@given(models())
def test_viterbi_and_forward_agree_with_enumeration(fields):
    scores, found = every_path(fields), solved("viterbi", **fields)
    best = max(scores.values())
    assert Fraction(solved("forward", **fields)["probability"]) == sum(scores.values())
    assert Fraction(found["probability"]) == best
    if best:
        assert scores[tuple(found["path"])] == best
        says_tied = any("several paths" in remark or "just as probable" in remark for remark in found["remarks"])
        assert says_tied == (list(scores.values()).count(best) > 1)
    else:
        assert found["path"] is None


@given(st.lists(STEPS, min_size=1, max_size=3), st.booleans(), st.integers(0, 2))
def test_estimates_are_smoothed_relative_frequencies(record, has_end, added):
    sequences = [{"states": [s for s, _ in steps], "observations": [o for _, o in steps]} for steps in record]
    found = solved(
        "hmm-estimate", sequences=sequences, states=["A", "B"], symbols=list("xyz"), end_state=has_end, smoothing=added
    )
    pairs = Counter(itertools.pairwise("".join("^" + "".join(each["states"]) + "$" for each in sequences)))
    pairs.update(step for steps in record for step in steps)

    def row(source, targets):
        counts = [pairs[source, target] + added for target in targets]
        return [str(Fraction(count, sum(counts))) for count in counts] if any(counts) else None

    assert found["initial"] == row("^", "AB")
    assert found["transition"] == [row(state, "AB" + "$" * has_end) for state in "AB"]
    assert found["emission"] == [row(state, "xyz") for state in "AB"]


def test_the_other_conventions_of_estimation():
    sequences = [{"states": list("AABA"), "observations": list("xxyx")}]
    assert solved("hmm-estimate", sequences=sequences, count_last=True)["transition"][0] == ["1/3", "1/3"]
    assert solved("hmm-estimate", sequences=sequences, smoothing=1, smooth_initial=False)["initial"] == ["1", "0"]


def test_histories_and_durations():
    assert successors(["AABAA", "AAA"], "AA") == ["B", "A"]
    assert successors(["AABAA"], "A", range(1, 3)) == ["A", "B"]
    assert split_by_duration("ABBAB", "B") == ("A", "B1", "B2", "A", "B1")


def test_the_short_cuts_really_miss_the_one_best_path():
    for draft in drills("hmm.greedy"):
        case, scores = draft.case, every_path(fields_of(draft.case))
        route = case.decoding.column_maxima()
        if "greedy" in draft.plan.names:
            route, _ = inference.greedy(case.model, case.observations)
        found = inference.joint(case.model, route, case.observations).probability
        assert Fraction(str(found.result)) == scores[route.result] < scores[case.decoding.path.result]
        assert sorted(scores.values())[-2] < scores[case.decoding.path.result]


def test_a_forecast_is_a_ratio_of_likelihoods():
    cases = [draft.case for draft in drills("hmm.forward") if not draft.case.has_end]
    assert cases
    for case in cases:
        fields = fields_of(case)
        longer = every_path(fields | {"observations": [*case.observations, case.arrival]})
        ahead = inference.predicted(case.model, inference.filtered(case.likelihood), case.length + 1)
        found = sum(ahead[state].result * case.model.emission[state][case.arrival].result for state in ahead)
        assert Fraction(str(found)) == sum(longer.values()) / sum(every_path(fields).values())


def test_an_emission_said_to_be_unseen_is_unseen():
    cases = [draft.case for draft in drills("hmm.smoothing") if draft.case.gap]
    assert cases
    for case in cases:
        assert all(case.gap not in zip(each.states, each.observations, strict=True) for each in case.record)


@pytest.fixture(scope="module")
def questions():
    topic = catalogue.topic("hmm")
    return [draw(Order(topic, seed))[1].draft for seed in range(80)]


def staying(paths, history):
    size = len(history)
    after = [path[t] for path in paths for t in range(size, len(path)) if path[t - size : t] == history]
    return Fraction(after.count(history[-1]), len(after))


def test_second_order_estimates_bear_out_the_story():
    drafts = [draft for draft in drills("hmm.second-order") if draft.case.record]
    assert drafts
    for draft in drafts:
        case, setting = draft.case, draft.plan.scenario
        state = setting.memory_state
        assert {state, setting.late_state} <= {case.first, case.last}
        assert (staying(case.paths, (state, state)) > staying(case.paths, (case.other, state))) == setting.settles


def test_a_guess_is_not_a_path_that_a_shortcut_finds():
    for seed in range(25):
        question, drawn = draw(Order(catalogue.topic("hmm"), seed, skill="hmm.joint"))
        case = drawn.draft.case
        guessed = {answer.formula.partition(" = ")[2] for answer in question.parts[0].answers}
        for route in (inference.greedy(case.model, case.observations)[0], case.decoding.column_maxima()):
            emitted = [
                rf"b_{{\text{{{state[0].upper()}}}}}(\text{{{symbol}}})"
                for state, symbol in zip(route.result, case.observations, strict=True)
            ]
            assert not any(emitted == [f for f in formula.split(r" \cdot ") if f[:2] == "b_"] for formula in guessed)


def test_models_have_distinct_rows_and_friendly_fractions(questions):
    cases = [draft.case for draft in questions if draft.case.observations]
    assert any(case.tabulated for case in cases)
    for case in cases:
        moves = [[row[state].result for state in case.states] for row in case.model.transition.values()]
        assert len({tuple(entry / sum(row) for entry in row) for row in moves}) == len(moves)
        rows = (*case.model.transition.values(), *case.model.emission.values())
        assert all(720 % entry.result.q == 0 for row in rows for entry in row.values())


def test_smoothing_is_a_staple(questions):
    assert sum(not draft.plan.names.isdisjoint({"fit", "smoothing", "zeros"}) for draft in questions) >= 16


def test_a_record_obeys_the_limit_on_spells():
    cases = [draft.case for draft in drills("hmm.compound-states") if "durations" in draft.plan.names]
    assert cases
    for case in cases:
        assert case.last not in successors(case.paths, (case.last, case.last))


@pytest.mark.parametrize("method", ["viterbi", "forward"])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"emission": [["0.1", "0.2"], ["0.3", "0.01"]]}, "less than 1"),
        ({"emission": [[1, 0], [1, 0]]}, "no state emits t"),
        ({"initial": [0, 1], "transition": [[1, 0], [0, 1]], "emission": [[0, 1], [1, 0]]}, "can be reached"),
        ({"end": [0, 0]}, "can move to the end state"),
    ],
)
def test_odd_models_are_solved_with_a_remark(method, change, words):
    assert any(words in remark for remark in solved(method, **COIN | change)["remarks"])


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"transition": [["0.9", "0.2"], ["0.2", "0.8"]]}, "transition"),
        ({"end": ["0.1", "0.1"]}, "transition"),
        ({"emission": [["0.5"], ["0.9", "0.1"]]}, "emission"),
        ({"initial": ["-0.5", "0.5"]}, "initial"),
        ({"observations": ["edge"]}, "observations"),
        ({"observations": []}, "observations"),
        ({"observations": ["h"] * 1001}, "observations"),
        ({"states": ["F", "F"]}, "states"),
    ],
)
def test_impossible_models_are_refused(change, field):
    with pytest.raises(InputError, match=field):
        solve("viterbi", COIN | change)


@pytest.mark.parametrize("method", ["viterbi", "forward"])
def test_a_long_sequence_is_abridged_and_fits_the_page(method):
    solution = solve(method, COIN | {"observations": list("hhhtt" * 60)})
    assert -400 < solution.as_json()["log_probability"] < -150
    assert typeset([solution.document()], "latex").faults == []


@pytest.mark.parametrize("length", [10, 36])
def test_long_names_fit_the_page_and_come_back_in_the_results(length):
    own = {name: (name + " wide name" * 4)[: length - 1] + "s" for name in "FLht"}
    short = COIN | {"observations": list("hhttt")}
    fields = short | {key: [own[name] for name in short[key]] for key in ("states", "symbols", "observations")}
    record = [{"states": [own[name] for name in "FFLLF"], "observations": fields["observations"]}]
    solutions = [solve("viterbi", fields), solve("forward", fields), solve("hmm-estimate", {"sequences": record})]
    assert solutions[0].as_json()["path"] == [own[name] for name in solved("viterbi", **short)["path"]]
    assert solutions[2].as_json()["states"] == fields["states"]
    assert typeset([solution.document() for solution in solutions], "latex").faults == []


@pytest.mark.parametrize("has_end", [False, True])
def test_estimates_come_with_a_clean_diagram(has_end):
    sequences = [{"states": list(route), "observations": list("xxyxy")} for route in ("AABBA", "BAABB")]
    document = solve("hmm-estimate", {"sequences": sequences, "end_state": has_end}).document()
    assert [figure.faults for figure in figures(document.blocks)] == [()]


def test_csv_forms(tmp_path):
    def from_csv(method, text):
        (tmp_path / "data.csv").write_text(text)
        return solved(method, **read_fields(find_method(method)[0], tmp_path / "data.csv"))

    model = "state,initial,F,L,h,t\nF,0.5,0.9,0.1,0.5,0.5\nL,0.5,0.2,0.8,0.9,0.1\nobservations," + ",".join("hht" * 3)
    assert from_csv("viterbi", model) | {"remarks": []} == solved("viterbi", **COIN | {"observations": list("hht" * 3)})
    ended = "state,initial,F,end,h\nF,1,0.75,0.25,1\nobservations,h,h"
    assert from_csv("forward", ended)["probability"] == "3/16"
    record = "sequence,state,observation\n1,A,x\n1,B,y\n2,B,y\n2,B,x"
    assert from_csv("hmm-estimate", record)["transition"] == [["0", "1"], ["0", "1"]]


def test_the_first_backpointer_cannot_be_guessed():
    cases = [draft.case for draft in drills("hmm.viterbi", 60)]
    assert 0.3 < sum(case.decoding.pointers[2][case.first].result == case.first for case in cases) / len(cases) < 0.7
