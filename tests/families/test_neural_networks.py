"""Neural networks' solvers, derivations and questions, against numpy, scikit-learn, scipy and sympy."""

import itertools
import re
import tomllib
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import expit, softmax
from scipy.stats import binom
from sklearn.neural_network import MLPRegressor

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.maths.to_text import text_of
from mlrd_author.quality.audit import audit
from mlrd_author.solving.solution import find_method, solve
from mlrd_bank.neural_networks.case import CLASSIFICATION, REGRESSION
from mlrd_solvers.neural_networks import algebra
from mlrd_solvers.neural_networks.layers import parameter_count

FEW = settings(max_examples=30)
UNITS = {"relu": lambda a: np.maximum(a, 0), "sigmoid": expit, "tanh": np.tanh, "linear": lambda a: a}
PARAMETERS = ("w_hidden", "b_hidden", "w_output", "b_output")
SMALL = {"x": [1, 2], "target": [1], "w_hidden": [[1, -1], [2, 1]], "w_output": [[2, 1]]}


def floats(value):
    return np.array([floats(entry) for entry in value]) if isinstance(value, list) else float(Fraction(value))


def loss_of(data):
    hidden = UNITS[data["activation"]](np.dot(data["w_hidden"], data["x"]) + data["b_hidden"])
    last, y = data["output_activation"], np.array(data["target"])
    output = (UNITS | {"softmax": softmax})[last](np.dot(data["w_output"], hidden) + data["b_output"])
    if data["loss"] == "log-loss":
        return -y @ np.log(output) - ((1 - y) @ np.log(1 - output) if last == "sigmoid" else 0)
    return np.sum((output - y) ** 2) / {"half-sum": 2, "sum": 1, "mean": len(y)}[data["loss"]]


def differences(data, field):
    """Central differences of the loss, for each entry of a field."""
    values = np.array(data[field], float)
    nudges = np.eye(values.size).reshape(-1, *values.shape) * 1e-6
    slopes = [(loss_of(data | {field: values + d}) - loss_of(data | {field: values - d})) / 2e-6 for d in nudges]
    return np.reshape(slopes, values.shape)


@st.composite
def networks(draw):
    def numbers(size):
        return [n / 4 for n in draw(st.lists(st.integers(-4, 4), min_size=size, max_size=size))]

    inputs, hidden, outputs = (draw(st.integers(1, 3)) for _ in range(3))
    squared = itertools.product(UNITS, ["half-sum", "sum", "mean"])
    last, loss = draw(st.sampled_from([("sigmoid", "log-loss"), *[("softmax", "log-loss")] * 3, *squared]))
    outputs += last == "softmax"
    return {
        "x": numbers(inputs),
        "target": draw(st.permutations([1] + [0] * (outputs - 1))),
        "w_hidden": [numbers(inputs) for _ in range(hidden)],
        "b_hidden": numbers(hidden),
        "w_output": [numbers(hidden) for _ in range(outputs)],
        "b_output": numbers(outputs),
        "activation": draw(st.sampled_from(list(UNITS))),
        "output_activation": last,
        "loss": loss,
        "learning_rate": 0.125,
    }


@settings(max_examples=60)
@given(networks())
def test_a_network_matches_finite_differences(data):
    solution = solve("backprop", data)
    assume(not any("exactly 0" in remark for remark in solution.script.remarks))
    found = solution.as_json()
    assert floats(found["error"]) == pytest.approx(loss_of(data))
    moved = {}
    for field in PARAMETERS:
        slopes = differences(data, field)
        moved[field] = data[field] - 0.125 * slopes
        assert floats(found[f"grad_{field}"]) == pytest.approx(slopes, abs=1e-5)
        assert floats(found[f"new_{field}"]) == pytest.approx(moved[field], abs=1e-5)
    assert floats(found["error_after"]) == pytest.approx(loss_of(data | moved), rel=1e-4, abs=1e-5)


def _compound(inner):
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / (2 + {}**2))", "tanh({} + {})", "sigmoid({} * {})"]
    forms += ["ln(1 + {}**2 + exp(-{}))", "sqrt(1 + ({} - {})**2)", "max({}, {})", "min({}, 0.3 - {})", "relu({} - {})"]
    return st.builds(str.format, st.sampled_from(forms), inner, inner)


@settings(max_examples=60)
@given(_compound(st.recursive(st.sampled_from(["x", "X", "w1"]), _compound, max_leaves=3)))
def test_an_expression_matches_finite_differences(text):
    point = {name: value for name, value in {"x": 0.7, "X": -0.4, "w1": 1.3}.items() if re.search(rf"\b{name}\b", text)}
    solution = solve("backprop", {"expression": text, **point})
    assume(not solution.script.remarks)
    functions = UNITS | {"ln": np.log, "exp": np.exp, "sqrt": np.sqrt}
    found = solution.as_json()
    assert floats(found["f"]) == pytest.approx(eval(text, functions, point))
    for name, value in point.items():
        above, below = (eval(text, functions, point | {name: value + nudge}) for nudge in (1e-6, -1e-6))
        assert floats(found[f"df_d{name}"]) == pytest.approx((above - below) / 2e-6, rel=1e-4, abs=1e-6)


@FEW
@given(st.lists(st.integers(1, 9), min_size=3, max_size=5))
def test_parameters_are_counted_as_scikit_learn_stores_them(widths):
    targets = np.zeros((2, widths[-1])).squeeze()
    model = MLPRegressor(hidden_layer_sizes=widths[1:-1]).partial_fit(np.ones((2, widths[0])), targets)
    assert int(parameter_count(widths)) == sum(array.size for array in model.coefs_ + model.intercepts_)


def assert_every_line_is(derivation, expected, meanings=None):
    for line, _ in derivation.lines:
        value = line.value.subs({each: (meanings or {}).get(each.name, each) for each in line.value.free_symbols})
        assert sympy.simplify(sympy.expand_log(value - expected)) == 0


def test_the_softmax_derivations_follow_from_the_loss():
    true, other, _ = logits = sympy.symbols("z_t z_k z_r", positive=True)
    whole = sum(map(sympy.exp, logits))
    loss = -sympy.log(sympy.exp(true) / whole)
    assert_every_line_is(algebra.LOG_LOSS, loss)
    assert_every_line_is(algebra.OTHER_LOGIT, loss.diff(other))
    assert_every_line_is(algebra.TRUE_LOGIT, loss.diff(true))
    shift = sympy.Symbol("m", positive=True)
    assert_every_line_is(algebra.SHIFTED_SOFTMAX, sympy.exp(other - shift) / sum(sympy.exp(z - shift) for z in logits))


def test_the_hidden_derivations_follow_from_the_loss():
    a, u, x, b = sympy.symbols("a u x b")
    assert_every_line_is(algebra.TANH_SLOPE, sympy.tanh(a).diff(a).rewrite(sympy.exp))
    logits, outgoing, h = sympy.symbols("z1:4"), sympy.symbols("V1:4"), sympy.tanh(u * x + b)
    loss = sympy.log(sum(map(sympy.exp, logits))) - logits[0]
    through = {z: v * h + sympy.Symbol(f"c_{z}") for z, v in zip(logits, outgoing, strict=True)}
    meanings = {"h": h}
    for k, (z, v) in enumerate(zip(logits, outgoing, strict=True), 1):
        meanings |= {rf"\frac{{\partial \ell}}{{\partial z_{k}}}": loss.diff(z).subs(through), f"V_{{{k}}}": v}
    expected = loss.subs(through).diff(u)
    for line, _ in algebra.HIDDEN_WEIGHT.lines:
        value = line.value.subs({each: meanings.get(each.name, each) for each in line.value.free_symbols})
        assert sympy.expand((value - expected).subs(h, sympy.Symbol("h"))) == 0


def drills(skill, name, wanted=6):
    """The case, the question's words and the answers, for some drills of one part."""
    topic, found = catalogue.topic("neural-networks"), []
    stage = next(spec.stage for spec in topic.family.parts if spec.name == name)
    for seed in range(200):
        difficulty = ("standard", "easy", "hard")[seed % 3]
        question, drawn = draw(Order(topic, seed, difficulty, f"neural-networks.{skill}", stage=stage))
        if drawn.draft.plan.slots[0].spec.name == name:
            assert audit(question, drawn) == []
            blocks = [block for part in question.parts for block in (*part.lead, *part.prompt)]
            text = " ".join(text_of(block.prose) for block in blocks if hasattr(block, "prose")).replace("−", "-")
            found.append((drawn.draft.case, text, drawn.draft.answers))
            if len(found) == wanted:
                return found
    raise AssertionError(f"{name} is seldom drilled")


def as_fields(case):
    hidden, output = case.network.hidden, case.network.output
    arrays = (hidden.weights, hidden.biases, output.weights, output.biases, case.x, [case.y])
    fields = {name: np.array(array, float) for name, array in zip((*PARAMETERS, "x", "target"), arrays, strict=True)}
    return fields | {"activation": "relu", "output_activation": "linear", "loss": "half-sum"}


def test_the_backward_pass_has_one_unit_off_and_the_true_gradients():
    for case, _, answers in drills("backprop", "backward_pass"):
        data = as_fields(case)
        assert sorted(np.sign(data["w_hidden"] @ data["x"] + data["b_hidden"])) == [-1] + [1] * (case.width - 1)
        fields = ("b_output", "w_output", "b_hidden", "w_hidden")
        expected = np.concatenate([differences(data, field).ravel() for field in fields])
        assert np.array(answers[: len(expected)], float) == pytest.approx(expected, abs=1e-5)


def test_a_step_on_the_last_layer_raises_the_loss_only_past_the_limit():
    verdicts = set()
    for case, text, (_, falls, limit) in drills("backprop", "long_step", 5):
        data = as_fields(case)

        def after(rate, data=data):
            return loss_of(data | {field: data[field] - rate * differences(data, field) for field in PARAMETERS[2:]})

        assert (falls.result == "yes") == (after(float(re.search(r"η = (\d+\.\d+)", text)[1])) < loss_of(data))
        assert after(float(limit)) == pytest.approx(loss_of(data), rel=1e-5)
        verdicts.add(falls.result)
    assert verdicts == {"yes", "no"}


def test_an_equal_start_gives_every_unit_the_same_gradient():
    for case, text, (_, slope) in drills("initialisation", "equal_start"):
        start, data = float(re.search(r"every weight (0\.\d)", text)[1]), as_fields(case)
        data |= {field: np.full_like(data[field], start * field.startswith("w")) for field in PARAMETERS}
        assert differences(data, "w_hidden")[:, 0] == pytest.approx([float(slope)] * case.width, abs=1e-5)


def test_the_printed_function_has_the_kinks_and_slopes_of_the_scheme():
    for _, text, (kinks, *rest) in drills("non-linearity", "straight_pieces"):
        formula = re.search(r"f\(x\) = (.*?)\.", text)[1].replace(" max", "*max")
        formula = re.sub(r"(\d)x", r"\1*x", formula)
        corners = list(map(int, kinks.result))
        starts = [corners[0] - 1, *corners]
        slopes = [eval(formula, {"x": x + 1}) - eval(formula, {"x": x}) for x in starts]
        assert slopes == list(map(int, rest[: len(starts)]))
        assert all(before != after for before, after in itertools.pairwise(slopes))


def test_a_computation_graph_misses_its_target_by_a_little():
    for _, _, answers in drills("backprop", "computation_graph", 16):
        assert 2 <= abs(next(answer for answer in answers if answer.symbol == "r").result) <= 5


def test_the_ensemble_is_binomial():
    for _, text, (vote,) in drills("validation", "ensemble", 3):
        size, right = 3 if "three networks" in text else 5, float(re.search(r"probability (0\.\d+)", text)[1])
        assert float(vote) == pytest.approx(binom.sf(size // 2, size, right))


def test_the_widths_are_the_greatest_that_fit():
    for case, text, widths in drills("parameters", "small_device"):
        room = int(re.search(r"at most (\d+)", text)[1])
        k = 3 if "for each class" in text else 1
        for depth, width in enumerate(widths, 1):
            fitting = [m for m in range(999) if (case.d + 1) * m + (depth - 1) * (m + 1) * m + k * (m + 1) <= room]
            assert int(width) == max(fitting)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "w_hidden: is needed"),
        (SMALL | {"w_hidden": []}, "w_hidden: is empty"),
        (SMALL | {"w_hidden": [[1, 2], [1]]}, "row 2"),
        (SMALL | {"w_output": [[1]]}, "w_output: row 1"),
        (SMALL | {"x": [1]}, "x: has 1"),
        (SMALL | {"x": [1, "a"]}, "x: "),
        (SMALL | {"b_hidden": [1, 2, 3]}, "b_hidden: has 3"),
        (SMALL | {"learning_rate": 0}, "positive"),
        (SMALL | {"learning_rat": 1}, "learning_rate"),
        (SMALL | {"activation": "relu", "loss": "log-loss"}, "softmax or a sigmoid"),
        (SMALL | {"output_activation": "softmax"}, "two or more"),
        (SMALL | {"output_activation": "softmax", "w_output": [[1, 1]] * 2, "target": [1, 1]}, "add up to 1"),
        (SMALL | {"w_hidden": [[1, 1]] * 1001}, "limit"),
        (SMALL | {"expression": "x * x"}, "is for a network"),
        ({"expression": "", "x": 1}, "no variables"),
        ({"expression": "x * y", "x": 1}, "y: is in the expression"),
        ({"expression": "x * x", "x": 1, "y": 1}, "y: is not an input"),
        ({"expression": "2 x", "x": 1}, "cannot be read"),
        ({"expression": "print(x)", "x": 1}, "not allowed"),
        ({"expression": "x.real + 1", "x": 1}, "not allowed"),
        ({"expression": "x + True", "x": 1}, "not a decimal"),
        ({"expression": "x + 1e999999", "x": 1}, "40 digits"),
        ({"expression": "max(x)", "x": 1}, "two arguments"),
        ({"expression": "x ^ 9 ^ 9 ^ 9", "x": 2}, "a power must"),
        ({"expression": "((x^64)^64)^64", "x": 9}, "1000 digits"),
        ({"expression": "-" * 900 + "x", "x": 1}, "limit|cannot be read"),
        ({"expression": "x+" * 600 + "x", "x": 1}, "limit"),
        ({"expression": "x = x + 1", "x": 1}, "defined twice"),
        ({"expression": "q = x + 1; f = x * 2", "x": 1}, "never used"),
        ({"expression": "working = x + 1", "x": 1}, "kept for the results"),
        ({"expression": "1 / x", "x": 0}, "divides by zero"),
        ({"expression": "ln(x)", "x": -1}, "undefined"),
    ],
)
def test_impossible_data_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        solve("backprop", fields)


def test_ties_and_overshoots_are_remarked_on():
    tie = solve("backprop", {"expression": "max(a, b)", "a": 2, "b": 2}).as_json()
    assert (tie["df_da"], tie["df_db"], len(tie["remarks"])) == (1, 0, 1)
    assert "exactly 0" in solve("backprop", SMALL | {"activation": "relu", "b_hidden": [1, 0]}).script.remarks[0]
    assert "raises" in solve("backprop", SMALL | {"activation": "linear", "learning_rate": 1}).script.remarks[0]


def test_gates_can_be_named_and_a_variable_can_share_a_fields_name():
    found = solve("backprop", {"expression": "e = w * x - loss\nE = e^2", "w": 2, "x": 3, "variables": {"loss": 1}})
    assert [found.as_json()[name] for name in ("e", "E", "dE_dw", "dE_dloss")] == [5, 25, 30, -10]


def test_a_lone_bias_is_fixed_unless_asked():
    data = SMALL | {"activation": "linear", "b_output": 1, "learning_rate": "1/100"}
    assert solve("backprop", data).as_json()["new_b_output"] == ["1"]
    assert solve("backprop", data | {"update_biases": True}).as_json()["new_b_output"] == ["49/50"]


def test_a_large_network_is_abridged_and_still_right():
    random = np.random.default_rng(0)
    shapes = {"x": 30, "target": 2, "w_hidden": (30, 30), "b_hidden": 30, "w_output": (2, 30), "b_output": 2}
    data = {name: (random.normal(size=shape) / 4).round(2).tolist() for name, shape in shapes.items()}
    data |= {"activation": "tanh", "output_activation": "linear", "loss": "mean"}
    solution = solve("backprop", data)
    assert len(solution.document().blocks) < 10
    assert floats(solution.as_json()["grad_b_hidden"]) == pytest.approx(differences(data, "b_hidden"), abs=1e-6)


def test_both_halves_of_the_example_solve():
    example = find_method("backprop")[0].example
    assert solve("backprop", tomllib.loads(example)).as_json()["error"] == "1/2"
    commented = re.findall(r"(?m)^# (\w+ = .*)", example)
    assert solve("backprop", tomllib.loads("\n".join(commented))).as_json()["df_dw"] == 30


def test_a_question_follows_one_task():
    tasks = set()
    for seed in range(60):
        draft = draw(Order(catalogue.topics()["neural-networks"], seed))[1].draft
        assert draft.plan.names.isdisjoint(REGRESSION if draft.case.classifies else CLASSIFICATION)
        tasks.add(draft.case.classifies)
    assert tasks == {True, False}
