"""The discriminants' solvers, derivations and questions, against scikit-learn, scipy, numpy and sympy."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.linalg import eigh
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from mlrd_author import catalogue
from mlrd_author.blocks import figures
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.figures.plot import Axis
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_bank.discriminants.figures import Boundary
from mlrd_solvers.discriminants import algebra

FEW = settings(max_examples=20)
SQUARES = [[[0, 0], [2, 0], [0, 2], [2, 2]], [[4, 0], [6, 0], [4, 2], [6, 2]]]
METHODS = ["fisher-lda", "gaussian-discriminant"]


def floats(value):
    return np.array([floats(entry) for entry in value]) if isinstance(value, list) else float(Fraction(value))


def covariance(points, ddof=0):
    return np.atleast_2d(np.cov(np.array(points).T, ddof=ddof))


@st.composite
def labelled(draw, most_classes=3):
    size = draw(st.integers(1, 4))
    point = st.lists(st.integers(-6, 6), min_size=size, max_size=size)
    points = st.lists(point, min_size=size + 2, max_size=15, unique_by=tuple)
    classes = draw(st.lists(points, min_size=2, max_size=most_classes))
    assume(all(np.linalg.det(covariance(each)) > 1e-3 for each in classes))
    return {"classes": classes, "point": draw(point)}


def fitted(model, classes):
    return model.fit(np.vstack(classes), np.repeat(range(len(classes)), list(map(len, classes))))


@FEW
@given(labelled())
def test_lda_and_naive_bayes_match_scikit_learn(data):
    for model, oracle in (("lda", LinearDiscriminantAnalysis(solver="lsqr")), ("naive", GaussianNB(var_smoothing=0))):
        found = solve("gaussian-discriminant", data | {"model": model}).as_json()
        expected = fitted(oracle, data["classes"]).predict_proba([data["point"]])[0]
        assert floats(found["posteriors"]) == pytest.approx(expected, abs=1e-7)
        if "w" in found:
            assert [*floats(found["w"]), -floats(found["b"])] == pytest.approx([*oracle.coef_[0], *oracle.intercept_])


@FEW
@given(labelled(), st.booleans())
def test_qda_matches_scipys_densities(data, unbiased):
    found = solve("gaussian-discriminant", data | {"model": "qda", "unbiased": unbiased}).as_json()
    logs = [
        np.log(len(each)) + multivariate_normal(np.mean(each, 0), covariance(each, unbiased)).logpdf(data["point"])
        for each in data["classes"]
    ]
    assert floats(found["posteriors"]) == pytest.approx(softmax(logs), abs=1e-7)
    assert logs[int(found["class"]) - 1] == pytest.approx(max(logs))


@FEW
@given(labelled(most_classes=2))
def test_fishers_direction_is_the_top_generalised_eigenvector(data):
    gap = np.mean(data["classes"][1], 0) - np.mean(data["classes"][0], 0)
    assume(np.abs(gap).max() > 1e-9)
    values, vectors = eigh(np.outer(gap, gap), sum(len(each) * covariance(each) for each in data["classes"]))
    found = solve("fisher-lda", data).as_json()
    best = vectors[:, -1] * np.sign(vectors[:, -1] @ gap)
    assert floats(found["j"]) == pytest.approx(values[-1])
    assert floats(found["unit_w"]) == pytest.approx(best / np.linalg.norm(best), abs=1e-7)


def test_fishers_discriminant_for_and():
    """An exercise from Doug Aberdeen's course GSAC6017."""
    found = solve("fisher-lda", {"classes": [[[0, 0], [0, 1], [1, 0]], [[1, 1]]]}).as_json()
    assert found["s_w"] == [["2/3", "-1/3"], ["-1/3", "2/3"]]
    assert found["w"] == ["2", "2"]
    assert found["separating_thresholds"] == ["2", "4"]


def test_a_repeated_point_makes_the_scatter_for_and_singular():
    """The same exercise from Doug Aberdeen's course GSAC6017, with (1, 0) listed twice in place of (0, 1)."""
    data = {"classes": [[[0, 0], [1, 0], [1, 0]], [[1, 1]]]}
    with pytest.raises(InputError, match="within-class scatter is singular"):
        solve("fisher-lda", data)
    assert solve("fisher-lda", data | {"ridge": 1}).as_json()["w"] == ["1/5", "1"]


@pytest.mark.parametrize("derivation", [algebra.LOG_ODDS, algebra.FISHER_SPREAD, algebra.LOG_LOSS])
def test_each_line_of_a_derivation_follows(derivation):
    assert len(derivation.lines) > 1
    for (before, _), (after, _) in pairwise(derivation.lines):
        assert sympy.expand(sympy.expand_log(before.value - after.value)) == 0


def test_the_derivations_start_from_gaussian_densities():
    values = {"x_1": 1, "x_2": 2, "a_1": 0, "a_2": 3, "b_1": 2, "b_2": -1, "p_0": 2, "p_1": 1, "p_2": 3, "v": 3}
    values |= {r"\ln(\pi_B / \pi_A)": 0, r"(z - \mu)^2": 4}

    def first_line(derivation):
        line = derivation.lines[0][0].value
        return float(line.subs({symbol: values[symbol.name] for symbol in line.free_symbols}))

    a, b = (multivariate_normal(mean, np.linalg.inv([[2, 1], [1, 3]])).logpdf([1, 2]) for mean in ([0, 3], [2, -1]))
    assert first_line(algebra.LOG_ODDS) == pytest.approx(b - a)
    assert first_line(algebra.LOG_LOSS) == pytest.approx(-norm(0, 3**0.5).logpdf(2))


def test_a_traced_boundary_is_one_closed_curve_where_the_scores_are_equal():
    axis = Axis("", -3, 3)
    (curve,) = Boundary("", [lambda x, y: 4.1 - x * x, lambda x, y: y * y]).curves(axis, axis)
    assert curve[0] == curve[-1]
    assert [x * x + y * y for x, y in curve] == pytest.approx([4.1] * len(curve), abs=0.01)


@pytest.mark.parametrize("name", METHODS)
def test_a_point_on_the_boundary_is_reported_as_a_tie(name):
    found = solve(name, {"classes": SQUARES, "point": [3, 7], "names": ["50%", "$x_"]}).as_json()
    assert found["class"] == "50%"
    assert "tie" in found["remarks"][0]


def test_a_distant_point_does_not_underflow():
    found = solve("gaussian-discriminant", {"classes": SQUARES, "point": [10**8, 0]}).as_json()
    assert list(floats(found["posteriors"])) == [0, 1]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("fisher-lda", {"classes": [SQUARES[0]] * 2}, "means are equal"),
        ("fisher-lda", {"classes": [*SQUARES, [[9, 9]]]}, "exactly two"),
        ("fisher-lda", {"classes": [[], [[1]]]}, "is empty"),
        ("fisher-lda", {"classes": [[[1, 2]], [[1]]]}, "needs 2"),
        ("fisher-lda", {"classes": [[[1] * 31], [[2] * 31]]}, "past the limit"),
        ("fisher-lda", {"point": [1]}, "point"),
        ("fisher-lda", {"ridge": -1}, "negative"),
        ("fisher-lda", {"names": ["a", "a"]}, "twice"),
        ("gaussian-discriminant", {"classes": []}, "two classes"),
        ("gaussian-discriminant", {"priors": [1, 0]}, "above 0"),
        ("gaussian-discriminant", {"priors": [1]}, "one prior for each"),
        ("gaussian-discriminant", {"classes": [[[1]], [[2]]], "unbiased": True}, "two points"),
        ("gaussian-discriminant", {"classes": [SQUARES[0], [[1, 1], [2, 2]]], "model": "qda"}, "class 2 is singular"),
        ("gaussian-discriminant", {"classes": [[[1, 2, 3], [2, 4, 6]], [[0, 0, 1], [1, 1, 1]]]}, "singular"),
    ],
)
def test_impossible_data_is_refused(name, change, message):
    with pytest.raises(InputError, match=message):
        solve(name, {"classes": SQUARES} | change)


@pytest.mark.parametrize("name", METHODS)
def test_a_csv_file_gives_the_same_answer_with_a_clean_figure(name, tmp_path):
    rows = [f"{x},{y},{label}" for label, points in zip("ab", SQUARES, strict=True) for x, y in points]
    path = tmp_path / "points.csv"
    path.write_text("\n".join(["length,width,kind", *rows, "5,1,?"]))
    found = solve(name, read_fields(find_method(name)[0], path))
    assert (
        found.as_json() | {"remarks": []}
        == solve(name, {"classes": SQUARES, "names": ["a", "b"], "point": [5, 1]}).as_json()
    )
    assert [list(figure.faults) for figure in figures(found.document().blocks)] == [[]]


def test_a_large_table_matches_scikit_learn():
    source = np.random.default_rng(0)
    classes = [(source.integers(-50, 50, (300, 12)) + shift).tolist() for shift in (0, 9)]
    found = solve("gaussian-discriminant", {"classes": classes}).as_json()
    assert floats(found["w"]) == pytest.approx(fitted(LinearDiscriminantAnalysis(solver="lsqr"), classes).coef_[0])


def drills(skill, part, seeds=range(24)):
    topic = catalogue.topics()["discriminants"]
    stage = next(spec.stage for spec in topic.family.parts if spec.name == part)
    drafts = [draw(Order(topic, seed, skill=f"discriminants.{skill}", stage=stage))[1].draft for seed in seeds]
    found = [draft for draft in drafts if draft.plan.slots[0].spec.name == part]
    assert found
    return [(draft.case, draft.answers) for draft in found]


def test_the_lda_question_matches_scikit_learn_and_its_covariances_are_whole():
    for case, answers in drills("lda", "lda_rule", range(12)):
        pooled = np.mean([covariance(each) for each in case.points], 0)
        assert pooled == pytest.approx(pooled.round())
        assert np.sign(pooled[0, 1]) == case.scenario.sign
        oracle = fitted(LinearDiscriminantAnalysis(solver="lsqr"), case.points)
        assert float(answers[4]) == pytest.approx(oracle.decision_function([case.query])[0] + np.log(float(case.odds)))


def test_independence_really_changes_the_decision():
    for case, (naive,) in drills("naive", "ignored_correlation"):
        from_middle = [float(term.args[1]) for term in naive.expression.args]
        oracle = fitted(LinearDiscriminantAnalysis(solver="lsqr"), case.points)
        assert float(naive) * (oracle.coef_[0] @ from_middle) < 0


def test_the_two_classes_correlations_differ():
    for case, answers in drills("qda", "shared_or_separate"):
        expected = [np.corrcoef(np.transpose(each))[0, 1] for each in case.points]
        assert list(map(float, answers)) == pytest.approx(expected)
        assert expected[0] != pytest.approx(expected[1])


def test_the_trials_scatter_really_is_singular():
    for _, answers in drills("fisher", "singular_scatter"):
        a, b, c = (answer.result for answer in answers[:3])
        assert a * c == b * b != 0
        assert all(weight.q in (1, 2, 4, 5, 10) for weight in answers[3].result)


def test_fishers_direction_is_clearly_better_than_the_line_of_the_means():
    for case, (plain, best) in drills("fisher", "line_of_means"):
        assert float(best) / float(plain) == pytest.approx(case.layout.fisher_gain)
        assert float(best) > 1.1 * float(plain)
