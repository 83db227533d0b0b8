"""Regression's solvers, derivations and questions, against scikit-learn, numpy and sympy."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_solvers.regression import algebra
from mlrd_solvers.regression.descent import update
from mlrd_solvers.regression.fitting import residuals

FEW = settings(max_examples=30)
LINE = {"x": [[1], [2], [3]], "y": [1, 3, 4]}


@st.composite
def records(draw):
    n, size = draw(st.integers(2, 14)), draw(st.integers(1, 4))
    rows = draw(st.lists(st.lists(st.integers(-3, 3), min_size=size + 1, max_size=size + 1), min_size=n, max_size=n))
    return {"x": [row[:-1] for row in rows], "y": [row[-1] for row in rows], "intercept": draw(st.booleans())}


def floats(value):
    return [floats(entry) for entry in value] if isinstance(value, list) else float(Fraction(value))


def design(data):
    return np.array([row + [1] * data["intercept"] for row in data["x"]])


def assert_same_fit(found, oracle):
    assert floats([*found["w"], found["intercept"]]) == pytest.approx([*oracle.coef_, oracle.intercept_], abs=1e-8)


@FEW
@given(records())
def test_least_squares_matches_scikit_learn_or_says_it_is_singular(data):
    if np.linalg.matrix_rank(design(data)) < design(data).shape[1]:
        with pytest.raises(InputError, match="singular"):
            solve("least-squares", data)
        return
    found = solve("least-squares", data).as_json()
    oracle = LinearRegression(fit_intercept=data["intercept"]).fit(data["x"], data["y"])
    assert_same_fit(found, oracle)
    assert floats(found["loss"]) == pytest.approx(np.mean((oracle.predict(data["x"]) - data["y"]) ** 2), abs=1e-9)


@FEW
@given(records(), st.integers(1, 9))
def test_ridge_matches_scikit_learn(data, alpha):
    oracle = Ridge(alpha, fit_intercept=data["intercept"]).fit(data["x"], data["y"])
    assert_same_fit(solve("ridge", data | {"alpha": alpha}).as_json(), oracle)
    assert_same_fit(solve("ridge", data | {"lambda": f"{alpha}/{len(data['y'])}"}).as_json(), oracle)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@settings(max_examples=80)
@given(records(), st.sampled_from([0.01, 0.1, 0.5, 2]))
def test_the_lasso_reaches_the_objective_of_scikit_learn(data, alpha):
    found, x = solve("lasso", data | {"alphas": [alpha]}).as_json(), np.array(data["x"])
    oracle = Lasso(alpha, fit_intercept=data["intercept"], tol=1e-12, max_iter=100_000).fit(x, data["y"])

    def objective(w, intercept):
        return np.mean((data["y"] - x @ w - intercept) ** 2) / 2 + alpha * abs(w).sum()

    ours = objective(np.atleast_1d(floats(found["w"][0])), floats(found["intercept"][0]))
    assert ours == pytest.approx(objective(oracle.coef_, oracle.intercept_), abs=1e-8)


@FEW
@given(records())
def test_the_best_step_matches_a_numerical_search(data):
    x = design(data)
    assume(np.linalg.matrix_rank(x) == x.shape[1])
    start = np.ones(x.shape[1])
    found = solve("least-squares", data | {"start": [1] * len(start)}).as_json()

    def loss(w):
        return np.mean((data["y"] - x @ w) ** 2)

    slope = np.array([(loss(start + unit) - loss(start - unit)) / 2 for unit in np.eye(len(start))])
    assert floats(found["gradient"]) == pytest.approx(slope, abs=1e-9)
    assume("best_step" in found)
    best = minimize_scalar(lambda rate: loss(start - rate * slope))
    assert floats([found["best_step"], found["loss_after"]]) == pytest.approx([best.x, best.fun], rel=1e-4, abs=1e-7)


@FEW
@given(records())
def test_an_update_descends_the_mean_squared_error(data):
    x, start = np.array(data["x"]), [1] * len(data["x"][0])
    slope = [
        (np.mean((data["y"] - x @ (start + unit)) ** 2) - np.mean((data["y"] - x @ (start - unit)) ** 2)) / 2
        for unit in np.eye(len(start))
    ]
    found = update(start, data["x"], residuals(data["x"], data["y"], start), Fraction(1, 10))
    assert list(map(float, found)) == pytest.approx(start - np.array(slope) / 10)


def test_aberdeens_exercise():
    """The exercise is from Doug Aberdeen's course GSAC6017."""
    data = {"x": [[1, 1], [1, 0], [0, 1], [0, 0]], "y": ["0.7", "0.5", "0.2", "0.1"]}
    found = solve("least-squares", data | {"intercept": False, "loss": "half-sum", "start": [0, 0]}).as_json()
    assert (found["gradient"], found["best_step"]) == (["-6/5", "-9/10"], "25/74")
    assert (found["w_after"], found["loss_after"]) == (["15/37", "45/148"], "221/14800")
    assert (found["w"], found["loss"]) == (["1/2", "1/5"], "1/200")


X, Y = sympy.Matrix(3, 2, sympy.symbols("x:6")), sympy.Matrix(sympy.symbols("y:3"))
W, G = sympy.Matrix(sympy.symbols("w:2")), sympy.Matrix(sympy.symbols("g:2"))
A, C = X.T * X, X.T * Y


def mean_loss(w):
    return (Y - X * w).dot(Y - X * w) / 3


def assert_lines_equal(derivation, expected, meanings):
    """Every printed line, with its unknowns spelt out, is the expression that sympy found."""
    spelt = {unknown.value: sympy.sympify(meaning) for unknown, meaning in meanings.items()}
    for line, _ in derivation.lines:
        assert sympy.expand(sympy.numer(sympy.together(line.value.xreplace(spelt) - expected))) == 0


def test_the_ridge_derivation_follows_from_the_objective():
    objective = mean_loss(W) + algebra.PENALTY.value * W.dot(W)
    products = {algebra.YY: Y.dot(Y), algebra.WC: W.dot(C), algebra.WAW: W.dot(A * W), algebra.WW: W.dot(W)}
    assert_lines_equal(algebra.RIDGE_OBJECTIVE, objective, {algebra.N: 3} | products)
    for j in range(2):
        entries = {algebra.N: 3, algebra.W: W[j], algebra.AW: (A * W)[j], algebra.C: C[j]}
        assert_lines_equal(algebra.RIDGE_GRADIENT, objective.diff(W[j]), entries)


def test_the_best_step_derivation_follows_from_the_loss():
    rate = algebra.RATE.value
    along = mean_loss(W - rate * G)
    products = {algebra.N: 3, algebra.GC: G.dot(C), algebra.GAW: G.dot(A * W), algebra.GAG: G.dot(A * G)}
    assert_lines_equal(algebra.LOSS_ALONG_LINE, along, products | {algebra.LOSS: mean_loss(W)})
    # One factor of gᵀg is spelt as the gradient that it is.
    assert_lines_equal(algebra.SLOPE_ALONG_LINE, along.diff(rate), products | {algebra.GG: G.dot(mean_loss(W).diff(W))})


def test_the_best_penalty_derivation_follows_from_the_estimator():
    v, sigma, k = algebra.TRUTH.value, algebra.NOISE.value, algebra.SHIFT.value
    x = W
    # Noise of ±σ has the stated mean and variance, which are all that the error depends on.
    noises = [sympy.Matrix([a, b]) for a in (-sigma, sigma) for b in (-sigma, sigma)]
    error = sum((x.dot(v * x + noise) / (x.dot(x) + k) - v) ** 2 for noise in noises) / 4
    assert_lines_equal(algebra.RIDGE_ERROR, error, {algebra.SPREAD: x.dot(x)})
    assert_lines_equal(algebra.RIDGE_ERROR_SLOPE, error.diff(k), {algebra.SPREAD: x.dot(x)})


def drills(skill, part, difficulty="standard"):
    topic = catalogue.topic("regression")
    stage = next(spec.stage for spec in topic.family.parts if spec.name == part)
    orders = (Order(topic, seed, difficulty=difficulty, skill=f"regression.{skill}", stage=stage) for seed in range(24))
    drafts = [draw(order)[1].draft for order in orders]
    found = [draft for draft in drafts if draft.plan.slots[0].spec.name == part]
    assert found
    return found


def test_the_lasso_verdict_says_whether_scikit_learn_removes_the_weight():
    verdicts = set()
    for draft in drills("lasso", "lasso"):
        weight, _, verdict = draft.answers[:3]
        penalty = float(verdict.expression.args[1])
        oracle = Lasso(penalty / 2, tol=1e-12).fit(draft.case.x, list(map(float, draft.case.y))).coef_
        kept = int(weight.symbol[-1]) - 1
        assert (verdict.result == "yes") == (oracle[1 - kept] == 0)
        assert (verdict.result == "yes") == (oracle[kept] == pytest.approx(float(weight)))
        verdicts.add(verdict.result)
    assert verdicts == {"yes", "no"}


def test_the_first_lasso_weight_vanishes_at_the_stated_penalty():
    drafts = [draft for draft in drills("lasso", "lasso", "hard") if len(draft.answers) == 4]
    assert drafts
    for draft in drafts:
        held, alpha = 2 - int(draft.answers[0].symbol[-1]), float(draft.answers[3]) / 2
        x, y = draft.case.x, list(map(float, draft.case.y))
        below, above = (Lasso(alpha * scale, tol=1e-12).fit(x, y).coef_[held] for scale in (0.999, 1.001))
        assert below != 0 == above


def test_descent_on_both_weights_diverges_just_above_the_stated_rate():
    for draft in drills("sgd", "learning_rate", "hard"):
        x, limit = np.array(draft.case.x), float(draft.answers[0])
        below, above = (np.eye(2) - limit * scale * 2 / len(x) * x.T @ x for scale in (0.999, 1.001))
        assert np.linalg.norm(below, 2) < 1 < np.linalg.norm(above, 2)


def test_the_left_out_residual_is_that_of_a_real_refit():
    for draft in drills("choose-lambda", "leave_one_out", "hard"):
        x, y = np.array(draft.case.x), np.array(list(map(float, draft.case.y)))
        leverages = np.diag(x @ np.linalg.pinv(x))
        fits = (LinearRegression(fit_intercept=False).fit(np.delete(x, i, 0), np.delete(y, i)) for i in range(len(y)))
        pairs = [(leverages[i], y[i] - x[i] @ fit.coef_) for i, fit in enumerate(fits)]
        assert pytest.approx(tuple(map(float, draft.answers))) in pairs


def test_the_features_correlation_is_pearsons():
    drafts = [draft for draft in drills("least-squares", "moments") if len(draft.answers) == 6]
    assert drafts
    for draft in drafts:
        assert float(draft.answers[-1]) == pytest.approx(np.corrcoef(draft.case.x, rowvar=False)[0, 1])


def test_the_records_are_centred_and_noisy_with_round_weights():
    for draft in drills("line-search", "best_step"):
        case = draft.case
        y = list(map(float, case.y))
        oracle = LinearRegression().fit(case.x, y)
        assert [*oracle.coef_, oracle.intercept_] == pytest.approx([*map(float, case.w), 0])
        assert oracle.score(case.x, y) < 1
        assert all(w.result.q <= 2 for w in case.w)
        assert draft.answers[-1].result != tuple(w.result for w in case.w)


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("least-squares", {"x": [], "y": []}, "x: is empty"),
        ("least-squares", {"x": [[1], [1, 2]], "y": [1, 2]}, "row 2"),
        ("least-squares", LINE | {"y": [1]}, "y: has 1"),
        ("least-squares", LINE | {"start": [0]}, "then the intercept"),
        ("least-squares", {"x": [[1] * 21], "y": [1]}, "limit"),
        ("ridge", LINE, "either lambda"),
        ("ridge", LINE | {"alpha": -1}, "negative"),
        ("ridge", {"x": [[1], [1]], "y": [1, 2], "lambda": 0}, "singular"),
        ("lasso", LINE | {"lambdas": []}, "at least one"),
        ("lasso", LINE | {"lambdas": [1], "alphas": [1]}, "either lambdas"),
    ],
)
def test_impossible_data_is_refused(name, fields, message):
    with pytest.raises(InputError, match=message):
        solve(name, fields)


def test_oddities_are_remarked_on():
    twins = solve("lasso", {"x": [[1, 1], [2, 2], [4, 4]], "y": [1, 2, 5], "lambdas": ["0.1"]})
    assert "tied" in twins.script.remarks[0]
    assert "already a minimum" in solve("least-squares", LINE | {"start": ["3/2", "-1/3"]}).script.remarks[0]


def test_a_large_table_is_read_and_fitted(tmp_path):
    rows = np.random.default_rng(0).normal(size=(400, 9)).round(3)
    np.savetxt(tmp_path / "data.csv", rows, "%.3f", ",", header=",".join("abcdefghy"), comments="")
    found = solve("least-squares", read_fields(find_method("least-squares")[0], tmp_path / "data.csv")).as_json()
    assert_same_fit(found, LinearRegression().fit(rows[:, :-1], rows[:, -1]))
