"""EM's solvers, derivations and questions, against scipy, scikit-learn and sympy."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import binom, norm
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_solvers.em import algebra

FEW = settings(max_examples=25)
COINS = {"heads": [1, 4, 5], "tosses": 5, "initial_a": "0.3", "initial_b": "0.6"}
BELLS = {"values": [0, 1, 2, 6, 7, 9], "initial_a": 1, "initial_b": 6, "initial_variance": 4}
TENTHS = st.integers(1, 9).map(lambda tenths: f"0.{tenths}")


def floats(value):
    return [floats(entry) for entry in value] if isinstance(value, list) else float(Fraction(value))


@FEW
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 9)), min_size=1, max_size=15), TENTHS, TENTHS, TENTHS)
def test_coins_match_scipy_and_the_likelihood_never_falls(rows, weight, a, b):
    heads, counts = map(list, zip(*rows, strict=True))
    fields = {"heads": heads, "frequencies": counts, "tosses": 6, "initial_a": a, "initial_b": b}
    found = solve("em", fields | {"initial_weight_a": weight, "iterations": 3}).as_json()
    x = np.repeat(heads, counts)
    weight, a, b = floats([weight, a, b])
    last = floats(found["initial_log_likelihood"])
    for result in (found[f"step{t}"] for t in (1, 2, 3)):
        r = 1 / (1 + (1 - weight) * binom.pmf(x, 6, b) / (weight * binom.pmf(x, 6, a)))
        assert np.repeat(floats(result["responsibility_a"]), counts) == pytest.approx(r)
        weight, a, b = r.mean(), np.average(x / 6, weights=r), np.average(x / 6, weights=1 - r)
        assert floats([result["weight_a"], result["theta_a"], result["theta_b"]]) == pytest.approx([weight, a, b])
        oracle = np.log(weight * binom.pmf(x, 6, a) + (1 - weight) * binom.pmf(x, 6, b)).sum()
        assert result["log_likelihood"] == pytest.approx(oracle, abs=1e-9)
        assert result["log_likelihood"] >= last - 1e-12
        last = result["log_likelihood"]
        if min(r.min(), 1 - r.max(), a, b, 1 - a, 1 - b) < 1e-7:
            break  # Floating point cannot follow any further.


@FEW
@given(st.lists(st.integers(-9, 9), min_size=6, max_size=25, unique=True), st.booleans())
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_gaussians_match_scikit_learn(values, shared):
    assume(min(values) < -2 < 2 < max(values))
    fields = {"values": values, "initial_a": -2, "initial_b": 3, "initial_variance": 25, "iterations": 2}
    found = solve("em", fields | {"variances": "shared" if shared else "separate"}).as_json()["step2"]
    x = np.array(values, float)[:, None]
    oracle = GaussianMixture(
        2,
        covariance_type="tied" if shared else "spherical",
        max_iter=2,
        tol=0,
        reg_covar=0,
        init_params="random",
        weights_init=[0.5, 0.5],
        means_init=[[-2], [3]],
        precisions_init=[[0.04]] if shared else [0.04, 0.04],
    ).fit(x)
    assert found["weight_a"] == pytest.approx(oracle.weights_[0])
    assert [found["mean_a"], found["mean_b"]] == pytest.approx(oracle.means_.ravel())
    assert [found["variance_a"], found["variance_b"]] == pytest.approx(np.resize(oracle.covariances_, 2))
    assert found["log_likelihood"] == pytest.approx(oracle.score(x) * len(x))


def test_what_is_fixed_stays_fixed():
    found = solve("em", BELLS | {"variances": "fixed", "update_weight": False, "iterations": 4}).as_json()["step4"]
    assert (found["weight_a"], found["variance_a"], found["variance_b"]) == (0.5, 4, 4)


def assert_lines_equal(derivation, expected, meanings):
    for line, _ in derivation.lines:
        stated = line.value.subs({node.value: meaning for node, meaning in meanings.items()})
        assert sympy.simplify(sympy.expand_log(stated - expected, force=True)) == 0


def test_each_line_of_each_slope_is_the_derivative_of_q():
    x, r = sympy.symbols("x:2"), sympy.symbols("r:2")
    weight, chance, mean, width, variance, m = (
        node.value
        for node in (algebra.WEIGHT, algebra.CHANCE, algebra.MEAN, algebra.WIDTH, algebra.VARIANCE, algebra.TRIALS)
    )

    def expected(term):
        return sum(share * sympy.expand_log(term(value), force=True) for share, value in zip(r, x, strict=True))

    meanings = {
        algebra.N: 2,
        algebra.SIZE: sum(r),
        algebra.SUM: expected(lambda value: value),
        algebra.DEVIATIONS: expected(lambda value: (value - mean) ** 2),
    }
    kinds = sum(share * sympy.log(weight) + (1 - share) * sympy.log(1 - weight) for share in r)
    coins = expected(lambda value: sympy.log(chance**value * (1 - chance) ** (m - value)))
    bells = expected(lambda value: sympy.log(sympy.exp(-((value - mean) ** 2) / (2 * variance)) / sympy.sqrt(variance)))
    assert_lines_equal(algebra.WEIGHT_SLOPE, kinds.diff(weight), meanings)
    assert_lines_equal(algebra.CHANCE_SLOPE, coins.diff(chance), meanings)
    assert_lines_equal(algebra.MEAN_SLOPE, bells.diff(mean).subs(variance, width**2), meanings)
    assert_lines_equal(algebra.VARIANCE_SLOPE, bells.diff(variance), meanings)


def test_each_line_of_the_bound_is_its_definition():
    a, b = sympy.symbols("a b", positive=True)
    bound = sum(q.value * sympy.log(joint / q.value) for q, joint in ((algebra.Q_A, a), (algebra.Q_B, b)))
    assert_lines_equal(
        algebra.BOUND, bound, {algebra.R_A: a / (a + b), algebra.R_B: b / (a + b), algebra.EVIDENCE: a + b}
    )


def drills(skill, part):
    orders = (Order(catalogue.topic("em"), seed, skill=f"em.{skill}") for seed in range(20))
    found = [draft for draft in (draw(order)[1].draft for order in orders) if draft.plan.slots[0].spec.name == part]
    assert found
    return found


def test_a_questions_iteration_is_short_and_matches_scipy():
    cases = [draft.case for draft in drills("e-step", "e_step")]
    assert {bool(case.m) for case in cases} == {case.a_is_high for case in cases} == {True, False}
    for case in cases:
        x, n, start = np.array(case.values), np.array(case.frequencies), case.start
        a, b = (
            binom.pmf(x, case.m, float(centre))
            if case.m
            else norm.pdf(x, float(centre), (start.spread / np.log(4)) ** 0.5)
            for centre in (start.a, start.b)
        )
        r = float(start.weight) * a / (float(start.weight) * a + (1 - float(start.weight)) * b)
        assert list(map(float, case.r)) == pytest.approx(r)
        assert all(10 % share.result.q == 0 for share in case.update.shares)
        means = [np.average(x, weights=n * own) / (case.m or 1) for own in (r, 1 - r)]
        assert list(map(float, case.update.parameters)) == pytest.approx(means)
        assert float(case.update.weight) == pytest.approx(np.average(r, weights=n))


def test_the_k_means_step_matches_scikit_learn():
    for draft in drills("k-means", "k_means"):
        x = np.repeat(draft.case.values, draft.case.frequencies)[:, None].astype(float)
        size, low, high = map(float, draft.answers)
        edge = (x[int(size) - 1, 0] + x[int(size), 0]) / 2
        oracle = KMeans(2, init=[[edge - 1], [edge + 1]], n_init=1, max_iter=1).fit(x)
        assert [low, high] == pytest.approx(oracle.cluster_centers_.ravel())


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (COINS | {"heads": []}, "heads: is empty"),
        (COINS | {"heads": [6]}, "from 0 to 5"),
        (COINS | {"values": [1]}, "either heads"),
        (COINS | {"tosses": 0}, "tosses"),
        (COINS | {"initial_a": 1}, "strictly between"),
        (COINS | {"initial_weight_a": 0}, "strictly between"),
        (COINS | {"frequencies": [1]}, "one for each"),
        (COINS | {"frequencies": [1, -1, 1]}, "positive"),
        (COINS | {"iterations": 0}, "at least 1"),
        (COINS | {"iterations": 501}, "limit"),
        (BELLS | {"initial_variance": 0}, "positive"),
        (BELLS | {"tosses": 3}, "goes with heads"),
        (BELLS | {"values": [3, 3]}, "collapses"),
        (BELLS | {"initial_b": 10**6}, "none of the data"),
        (BELLS | {"values": [1, 10**30]}, "too far"),
    ],
)
def test_impossible_data_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        solve("em", fields)


@pytest.mark.parametrize(
    ("fields", "remark"),
    [
        (COINS | {"initial_b": "0.3"}, "identical"),
        (COINS | {"heads": [0, 1, 1], "tosses": 1}, "not identifiable"),
        (COINS, "still rising"),
    ],
)
def test_oddities_are_remarked_on(fields, remark):
    assert remark in solve("em", fields).script.remarks[0]


def test_chances_may_reach_zero_and_one():
    solution = solve("em", COINS | {"heads": [0, 0, 5], "iterations": 40})
    found = solution.as_json()["step40"]
    assert [found["weight_a"], found["theta_a"], found["theta_b"]] == pytest.approx([2 / 3, 0, 1])
    assert solution.script.remarks == []


@pytest.mark.parametrize("heading", ["heads", "length"])
def test_a_large_table_is_read_and_fitted(tmp_path, heading):
    rng = np.random.default_rng(0)
    np.savetxt(tmp_path / "data.csv", rng.binomial(40, [0.2] * 100 + [0.7] * 200), "%d", header=heading, comments="")
    fields = read_fields(find_method("em")[0], tmp_path / "data.csv") | {"iterations": 8}
    start = COINS | {"tosses": 40} if heading == "heads" else BELLS | {"initial_a": 10, "initial_b": 25}
    assert solve("em", start | fields).as_json()["step8"]["weight_a"] == pytest.approx(1 / 3, abs=0.01)


def test_the_value_asked_about_is_not_equally_likely_under_both_kinds():
    orders = (Order(catalogue.topic("em"), seed, skill="em.mixture", stage="setup") for seed in range(60))
    drafts = [draw(order)[1].draft for order in orders]
    asked = [draft.answers for draft in drafts if draft.plan.slots[0].spec.name == "chance_of_value"]
    assert asked
    assert all(a.result != b.result for a, b, _ in asked)
