"""Linear classifiers' solvers, derivations and questions, against scikit-learn, scipy, numpy and sympy."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, linprog
from scipy.special import expit, log_expit
from sklearn.linear_model import Perceptron
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_solvers.linear_classifiers import algebra, perceptron
from mlrd_solvers.linear_classifiers.separators import Example

FEW = settings(max_examples=40)
PAIR = {"points": [[0, 0], [2, 2]], "labels": [-1, 1]}
XOR = {"points": [[0, 0], [1, 1], [0, 1], [1, 0]], "labels": [0, 0, 1, 1]}
POINT = {"w": [1, 2], "b": 0, "x": [1, 1]}


@st.composite
def labelled(draw, sizes=(1, 2, 3, 4)):
    size, n = draw(st.sampled_from(sizes)), draw(st.integers(2, 9))
    points = draw(st.lists(st.lists(st.integers(-4, 4), min_size=size, max_size=size), min_size=n, max_size=n))
    others = draw(st.lists(st.sampled_from([1, -1]), min_size=n - 2, max_size=n - 2))
    return {"points": points, "labels": [1, -1, *others]}


def floats(value):
    return [floats(entry) for entry in value] if isinstance(value, list | tuple) else float(Fraction(str(value)))


def separable(points, labels):
    rows = -np.array(labels)[:, None] * np.c_[points, np.ones(len(labels))]
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(labels)), bounds=(None, None)).success


def fitted(points, labels, cost=1e6):
    """scikit-learn's w, then the b that is subtracted."""
    model = SVC(C=cost, kernel="linear", tol=1e-9).fit(points, labels)
    return np.array([*model.coef_[0], -model.intercept_[0]])


def near(expected):
    return pytest.approx(expected, rel=2e-3, abs=2e-3)


@FEW
@given(labelled())
def test_the_svm_is_optimal_or_proves_that_none_exists(data):
    found = solve("svm", data).as_json()
    x, y = np.array(data["points"], dtype=object), np.array(data["labels"], dtype=object)
    assert found["separable"] == separable(**data)
    if not found["separable"]:
        overlap = found["overlap"]
        for side in (1, -1):
            own = {i: Fraction(s) for i, s in zip(overlap["points"], overlap["shares"], strict=True) if y[i] == side}
            assert sum(own.values()) == 1
            assert min(own.values()) > 0
            assert list(sum(share * x[i] for i, share in own.items())) == list(map(Fraction, overlap["point"]))
        return
    # The Karush–Kuhn–Tucker conditions, exactly.
    w, alpha = (np.array(list(map(Fraction, found[key]))) for key in ("w", "alpha"))
    margins, support = y * (x @ w - Fraction(found["b"])), found["support"]
    assert list(margins) == list(map(Fraction, found["functional_margins"]))
    assert min(margins) == 1 == max(margins[support])
    assert min(alpha) > 0 == alpha @ y[support]
    assert list((alpha * y[support]) @ x[support]) == list(w)


@FEW
@given(labelled(), st.sampled_from(["1", "0.25", "2"]), st.integers(1, 6))
def test_the_perceptron_matches_scikit_learn(data, rate, epochs):
    found = solve("perceptron", data | {"learning_rate": rate, "epochs": epochs, "form": "w.x+b"}).as_json()
    oracle = Perceptron(eta0=float(rate), max_iter=epochs, tol=None, shuffle=False).fit(data["points"], data["labels"])
    assert floats([*found["w"], found["b"]]) == [*oracle.coef_[0], oracle.intercept_[0]]


@FEW
@given(labelled(sizes=(2,)), st.lists(st.integers(-5, 5), min_size=3, max_size=3))
def test_a_worked_pass_matches_scikit_learn(data, start):
    examples = [Example("P", tuple(x), y) for x, y in zip(data["points"], data["labels"], strict=True)]
    oracle = Perceptron(max_iter=1, tol=None, shuffle=False)
    oracle.fit(data["points"], data["labels"], np.array([start[:2]], float), np.array([-start[2]], float))
    assert floats(perceptron.trace(examples, start)[-1].after.result) == [*oracle.coef_[0], -oracle.intercept_[0]]


@FEW
@given(st.lists(st.integers(-20, 20), min_size=7, max_size=7), st.sampled_from([1, 0, -1]), st.sampled_from("+-"))
def test_a_logistic_step_matches_finite_differences(tenths, y, sign):
    *state, x1, x2, x3 = (str(entry / 10) for entry in tenths)
    fields = {"w": state[:3], "b": state[3], "x": [x1, x2, x3], "y": y, "learning_rate": "0.5", "form": f"w.x{sign}b"}
    found = solve("logistic-regression", fields).as_json()
    inputs, theta = np.array(floats([x1, x2, x3, sign + "1"])), np.array(floats(state))

    def loss(at):
        return -log_expit((1 if y > 0 else -1) * at @ inputs)

    slope = approx_fprime(theta, loss)
    assert floats([found["p1"], found["p0"]]) == pytest.approx(expit([theta @ inputs, -theta @ inputs]))
    assert floats(found["loss"]) == pytest.approx(loss(theta))
    assert floats(found["gradient"]) == pytest.approx(slope, abs=1e-5)
    assert floats(found["new_w1_w2_b"]) == pytest.approx(theta - slope / 2, abs=1e-5)


def test_each_derivation_follows_from_its_definition():
    y, f, t, n, penalty = (each.value for each in (algebra.Y, algebra.F, algebra.T, algebra.N, algebra.PENALTY))
    x, z = sympy.Matrix(sympy.symbols("x_1 x_2")), sympy.Matrix(sympy.symbols("z_1 z_2"))
    claims = [
        (algebra.LOG_LOSS_SLOPE, sympy.diff(-sympy.log(1 / (1 + sympy.exp(-y * f))), f)),
        (algebra.RESCALED_OBJECTIVE, (algebra.HINGES.value / n + penalty * algebra.NORM.value / 2) / penalty),
        *((algebra.quadratic_kernel(c), (x.dot(z) + c) ** 2) for c in (1, 2, 3)),
        *((algebra.band(3, 8, side), -side * (t - 3) * (t - 8)) for side in (1, -1)),
    ]
    for derivation, truth in claims:
        assert all(sympy.simplify(line.value - truth) == 0 for line, _ in derivation.lines), derivation.subject


@cache
def _drafts(skill, stage):
    topic = catalogue.topic("linear-classifiers")
    return [draw(Order(topic, seed, skill=f"linear-classifiers.{skill}", stage=stage))[1].draft for seed in range(36)]


def drills(skill, part):
    """Each drill of the part, with its training points and labels."""
    stage = next(spec.stage for spec in catalogue.topic("linear-classifiers").family.parts if spec.name == part)
    found = [draft for draft in _drafts(skill, stage) if draft.plan.slots[0].spec.name == part]
    assert found
    return [(d, np.array([e.x for e in d.case.examples]), np.array([e.y for e in d.case.examples])) for d in found]


def test_the_widest_margin_is_scikit_learns_and_no_other_point_is_near_it():
    sizes = set()
    for draft, x, y in drills("svm", "widest_margin"):
        support, w, b, width = draft.answers
        oracle = fitted(x, y)
        assert floats([*w.result, b.result]) == near(oracle)
        assert float(width) == near(2 / np.linalg.norm(oracle[:2]))
        beyond = (y * (x @ oracle[:2] - oracle[2]) - 1) / np.linalg.norm(oracle[:2])
        assert support.result == tuple(name for name, gap in zip(draft.case.names, beyond, strict=True) if gap < 0.7)
        sizes.add(len(support.result))
    assert sizes == {2, 3}


def test_the_least_cost_is_where_the_soft_margin_leaves_the_hard_one():
    for draft, x, y in drills("soft-margin", "multipliers"):
        cost, hard = float(draft.answers[1]), fitted(x, y)
        assert fitted(x, y, cost * 1.001) == near(hard)
        assert np.linalg.norm(fitted(x, y, cost * 0.9)[:2]) < np.linalg.norm(hard[:2]) * 0.999


def test_the_objective_and_its_gradient_match_scikit_learns_hinge_loss():
    for draft, x, y in drills("hinge", "objective_value"):
        rule, value = draft.case.rule, draft.answers[len(y) + 1]
        penalty = 2 * float(value.expression.args[1].args[0])

        def objective(w, x=x, y=y, b=float(rule.b), penalty=penalty):
            return hinge_loss(y, x @ w - b) + penalty / 2 * w @ w

        w = np.array(list(map(float, rule.w)))
        assert float(value) == pytest.approx(objective(w))
        assert float(draft.answers[len(y)]) == pytest.approx(len(y) * hinge_loss(y, x @ w - float(rule.b)))
        assert {0.5} < set(y * (x @ w - float(rule.b)))
        if draft.answers[-1] is not value:
            assert floats(draft.answers[-1].result) == pytest.approx(approx_fprime(w, objective), abs=1e-5)


def test_a_pass_meets_a_point_on_the_boundary_a_mistake_and_a_right_answer():
    for draft, _, _ in drills("perceptron", "perceptron_pass"):
        assert {np.sign(float(margin)) for margin in draft.answers[::2]} == {-1, 0, 1}


def test_a_new_point_upsets_the_svm_although_it_is_classified_correctly():
    for draft, _, _ in drills("svm", "which_matter"):
        margins = dict(zip("XYZ", map(float, draft.answers[:3]), strict=True))
        assert any(margins[name] > 0 for name in draft.answers[3].result)
        assert len(draft.answers[3].result) < 3


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("svm", {"points": [], "labels": []}, "points: is empty"),
        ("svm", {"points": [[1], [1, 2]], "labels": [1, -1]}, "row 2"),
        ("svm", PAIR | {"labels": [1]}, "labels: has 1"),
        ("svm", PAIR | {"labels": [1, 2]}, "must be 1 and -1"),
        ("svm", PAIR | {"labels": [1, 1]}, "both classes"),
        ("svm", {"points": [[1] * 13], "labels": [1]}, "limit"),
        ("perceptron", PAIR | {"start": [0, 0]}, "then b"),
        ("perceptron", PAIR | {"learning_rate": 0}, "positive"),
        ("perceptron", PAIR | {"epochs": 0}, "epochs"),
        ("logistic-regression", POINT | {"x": [1]}, "x: has 1"),
        ("logistic-regression", POINT | {"y": 2}, "y: must be"),
        ("logistic-regression", POINT | {"learning_rate": 1}, "y: is needed"),
        ("logistic-regression", POINT | {"b": 10**9}, "limit"),
    ],
)
def test_impossible_data_is_refused(name, fields, message):
    with pytest.raises(InputError, match=message):
        solve(name, fields)


@pytest.mark.parametrize(
    ("name", "fields", "remark"),
    [
        ("svm", XOR, "not linearly separable"),
        ("svm", {"points": [[1, 1], [1, 1]], "labels": [1, -1]}, "not linearly separable"),
        ("svm", XOR | {"labels": [0, 1, 0, 1]}, "tied"),
        ("svm", {"points": [[0, 0], [2, 0], [2, 1]], "labels": [-1, 1, 1]}, "1 more point,"),
        ("perceptron", XOR | {"epochs": 20}, "not linearly separable"),
        ("perceptron", PAIR | {"epochs": 1}, "stopped after 1 scan,"),
        ("logistic-regression", POINT | {"b": 3}, "tied"),
        ("logistic-regression", POINT | {"b": -900, "y": 0}, "saturated"),
    ],
)
def test_oddities_are_remarked_on(name, fields, remark):
    solution = solve(name, fields)
    assert remark in " ".join(solution.script.remarks)
    assert solution.document().blocks


def test_the_perceptrons_updates_are_steps_of_its_working():
    found = solve("perceptron", PAIR).as_json()
    working = {entry["step"]: entry["value"] for entry in found["working"]}
    assert [floats(value) for name, value in working.items() if "after update" in name] == found["updates_w1_w2_b"]
    assert [floats(value) for name, value in working.items() if "before update" in name] == [0, -1, 0]


def test_restarting_the_scan_changes_the_order_of_updates():
    data = {"points": [[1], [3], [2]], "labels": [-1, 1, 1]}
    cycled, restarted = (solve("perceptron", data | {"scan": scan}).as_json() for scan in ("cycle", "restart"))
    assert restarted["converged"]
    assert restarted["scans"] == len(restarted["updates_w1_w2_b"]) + 1 > cycled["scans"]


@pytest.mark.parametrize("text", ["0,0,-1\n2,2,1\n", "name,a,b,y\nP,0,0,0\nQ,2,2,1\n", "P,0,0,-1\nQ,2,2,+1\n"])
def test_a_table_may_have_headings_and_names(tmp_path, text):
    (tmp_path / "data.csv").write_text(text)
    found = solve("svm", read_fields(find_method("svm")[0], tmp_path / "data.csv")).as_json()
    assert (found["w"], found["b"]) == (["1/2", "1/2"], "1")


def test_a_large_table_is_read_and_separated(tmp_path):
    x = np.random.default_rng(0).normal(size=(400, 5)).round(2)
    y = np.sign(x @ [1, -2, 1, 0.5, 1] - 0.303)
    x[:, 0] += y / 2
    np.savetxt(tmp_path / "data.csv", np.c_[x, y], "%.2f", ",", header="a,b,c,d,e,label", comments="")
    fields = read_fields(find_method("svm")[0], tmp_path / "data.csv")
    found = solve("svm", fields).as_json()
    assert floats([*found["w"], found["b"]]) == near(fitted(x, y))
    assert solve("perceptron", fields).as_json()["converged"]
