"""Decision theory's solvers, derivations and questions, against scikit-learn, scipy, sympy and brute force."""

from fractions import Fraction
from itertools import compress, islice, product

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import linprog
from sklearn.metrics import roc_auc_score, roc_curve

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_solvers.decision import algebra

FEW = settings(max_examples=30)
LOSSES = "loss_rows_true_columns_decided"
CELL = {"classes": ["a", "b"], "prior": ["1/2", "1/2"], "likelihood": ["1/4", "1/2"]}
SCORES = {"labels": [0, 1, 0, 1], "scores": [1, 2, 3, 4]}
scored = st.lists(st.tuples(st.integers(0, 1), st.integers(-4, 6)), min_size=2, max_size=30).filter(
    lambda items: len({label for label, _ in items}) == 2
)


def floats(value):
    return [floats(entry) for entry in value] if isinstance(value, list) else float(Fraction(value))


def solve_roc(items, **more):
    labels, scores = map(list, zip(*items, strict=True))
    found = solve("roc", {"labels": labels, "scores": scores, **more}).as_json()
    return found, *roc_curve(labels, scores, drop_intermediate=False)[:2]


@FEW
@given(scored)
def test_the_curve_and_its_area_match_scikit_learn(items):
    found, fpr, tpr = solve_roc(items)
    assert floats(found["fpr"]) == pytest.approx(fpr)
    assert floats(found["tpr"]) == pytest.approx(tpr)
    assert floats(found["auc"]) == pytest.approx(roc_auc_score(*zip(*items, strict=True)))


@FEW
@given(scored, st.integers(0, 12))
def test_the_best_rule_under_a_cap_matches_a_linear_program(items, twelfths):
    found, fpr, tpr = solve_roc(items, max_fpr=f"{twelfths}/12")
    mixed = linprog(-tpr, [fpr], [twelfths / 12], [np.ones(len(fpr))], [1])
    assert floats(found["under_cap"]["tpr"]) == pytest.approx(tpr[fpr <= twelfths / 12 + 1e-12].max())
    assert floats(found["under_cap"]["randomised_tpr"]) == pytest.approx(-mixed.fun)


@FEW
@given(scored, st.integers(1, 9), st.integers(1, 9))
def test_the_least_risk_is_the_least_mean_loss_of_any_threshold(items, alarm, miss):
    def mean_loss(cut):
        return np.mean([miss * (score < cut) if label else alarm * (score >= cut) for label, score in items])

    best = solve_roc(items, false_alarm_loss=alarm, miss_loss=miss)[0]["least_risk"]
    assert floats(best["risk"]) == pytest.approx(min(map(mean_loss, range(-4, 8))))
    assert floats(best["risk"]) == pytest.approx(mean_loss(floats(best["threshold"] or "7")))


@FEW
@given(st.data(), st.integers(2, 4))
def test_the_bayes_decision_matches_matrix_arithmetic(data, size):
    row = st.lists(st.integers(0, 9), min_size=size, max_size=size)
    weights, likelihood, *losses = (data.draw(row) for _ in range(size + 2))
    joint = np.multiply(weights, likelihood)
    assume(joint.any())
    fields = {"classes": list("abcd"[:size]), "prior": [f"{w}/{sum(weights)}" for w in weights]}
    found = solve("bayes-decision", fields | {"likelihood": likelihood, LOSSES: losses}).as_json()
    assert floats(found["posterior"]) == pytest.approx(joint / joint.sum())
    assert floats(found["risk"]) == pytest.approx(joint @ losses / joint.sum())
    assert found["decision"] == "abcd"[(joint @ losses).argmin()]
    if "threshold" in found:
        assert (Fraction(found["likelihood_ratio"]) > Fraction(found["threshold"])) == (found["decision"] == "b")


def test_every_line_of_each_derivation_follows_from_the_joint_distribution():
    prior, alarm, miss, fpr, tpr, p = (
        getattr(algebra, name).value for name in ("PRIOR", "ALARM", "MISS", "FPR", "TPR", "BELIEF")
    )
    loss, priors = sympy.Matrix([[0, alarm], [miss, 0]]), sympy.diag(1 - prior, prior)
    risk = sum((priors * sympy.Matrix([[1 - fpr, fpr], [1 - tpr, tpr]])).multiply_elementwise(loss))
    joint = priors * sympy.Matrix([algebra.IF_NEGATIVE.value, algebra.IF_POSITIVE.value])
    saving = loss[:, 0] - loss[:, 1]
    for derivation, truth in [
        (algebra.RISK_IN_RATES, risk),
        (algebra.RISK_IN_PRIOR, risk),
        (algebra.SAVING_BY_BELIEF, saving.dot([1 - p, p])),
        (algebra.SAVING_BY_RATIO, saving.dot(joint) / algebra.EVIDENCE.value),
    ]:
        for line, _ in derivation.lines:
            assert sympy.cancel(line.value - truth) == 0


def drills(skill, part):
    orders = product(range(150), ("easy", "standard", "hard"))
    topic = catalogue.topic("decision")
    stage = next(spec.stage for spec in topic.family.parts if spec.name == part)
    drafts = (draw(Order(topic, *order, f"decision.{skill}", stage=stage))[1].draft for order in orders)
    found = list(islice((draft for draft in drafts if draft.plan.slots[0].spec.name == part), 6))
    assert found
    return found


def likelihoods(case):
    return (np.array([float(row[x]) for x in case.listed]) for row in (case.if_negative, case.if_positive))


def best_rule(case, **changes):
    """The readings flagged by the best of all rules, and its risk."""
    prior, alarm, miss = (float(value) for value in (vars(case.stakes) | changes).values())
    negative, positive = likelihoods(case)
    risk, rule = min(
        ((1 - prior) * alarm * negative @ rule + prior * miss * (1 - positive @ rule), rule)
        for rule in product((0, 1), repeat=len(case.listed))
    )
    return set(compress(case.listed, rule)), risk


def test_the_threshold_and_the_tangent_both_find_the_best_of_all_rules():
    for draft in drills("likelihood-ratio", "threshold_rule"):
        assert set(draft.answers[1].result) == best_rule(draft.case)[0]
    for draft in drills("risk", "best_corner"):
        assert float(draft.answers[-1]) == pytest.approx(best_rule(draft.case)[1])


def test_the_area_from_likelihoods_matches_scikit_learn():
    for draft in drills("roc", "roc_curve"):
        negative, positive = likelihoods(draft.case)
        labels = [0] * len(negative) + [1] * len(positive)
        oracle = roc_auc_score(labels, [*positive / negative] * 2, sample_weight=[*negative, *positive])
        assert float(draft.answers[-1]) == pytest.approx(oracle)


def test_the_capped_rule_is_the_best_of_all_randomised_rules():
    for draft in drills("neyman-pearson", "capped"):
        edge, share, power = draft.answers
        negative, positive = likelihoods(draft.case)
        cap = float(share.expression.args[0].args[0])
        oracle = linprog(-positive, [negative], [cap], bounds=(0, 1))
        assert float(power) == pytest.approx(-oracle.fun)
        assert float(share) == pytest.approx(oracle.x[draft.case.listed.index(edge.result)])


def test_the_rule_for_an_unknown_prior_is_minimax():
    for draft in drills("risk", "unknown_prior"):
        negative, positive = likelihoods(draft.case)
        alarm, miss = float(draft.case.stakes.alarm), float(draft.case.stakes.miss)
        worst_cases = [[*alarm * negative, -1], [*-miss * positive, -1]]
        bounds = [(0, 1)] * len(negative) + [(0, None)]
        oracle = linprog([0] * len(negative) + [1], worst_cases, [0, -miss], bounds=bounds)
        assert float(draft.answers[-1]) == pytest.approx(oracle.fun)
        assert all(100 % rate.q == 0 for rate in draft.answers[0].result)


def test_a_printed_curve_never_ranks_the_readings_for_a_part_that_asks_for_their_ratios():
    plans = [draw(Order(catalogue.topic("decision"), seed))[1].draft.plan for seed in range(60)]
    ranked = [plan for plan in plans if any(each.name == "curve" for slot in plan.slots for each in slot.givens)]
    assert ranked
    assert all(plan.names.isdisjoint({"likelihood_ratios", "threshold_rule"}) for plan in ranked)


def test_the_larger_area_has_the_greater_risk_and_may_be_either_make():
    found = [draft.answers for draft in drills("roc", "larger_area")]
    assert all((a > b) == (risk_a > risk_b) for a, b, risk_a, risk_b in found)
    assert {a > b for a, b, *_ in found} == {True, False}


def test_the_most_accurate_rule_is_not_the_rule_of_least_risk():
    for draft in drills("bayes-rule", "fewest_errors"):
        flagged, risk = draft.answers
        assert set(flagged.result) == best_rule(draft.case, alarm=1, miss=1)[0]
        assert float(risk) > best_rule(draft.case)[1] + 1e-9


def test_the_rule_changes_exactly_at_the_ends_of_the_range_of_losses():
    for draft in drills("likelihood-ratio", "doubtful_loss"):
        low, high = map(float, draft.answers)
        rules = [best_rule(draft.case, miss=miss)[0] for miss in (low - 0.01, low + 0.01, high - 0.01, high + 0.01)]
        assert [rule == best_rule(draft.case)[0] for rule in rules] == [False, True, True, False]


def test_the_reading_stops_mattering_at_the_stated_prior():
    for draft in drills("likelihood-ratio", "new_prior"):
        case, limit = draft.case, float(draft.answers[-1])
        sizes = [len(best_rule(case, prior=limit + nudge)[0]) for nudge in (-1e-6, 1e-6)]
        assert sizes == ([len(case.listed) - 1, len(case.listed)] if case.scenario.shift_up else [0, 1])


def test_the_continuous_threshold_spends_the_whole_cap():
    for draft in drills("neyman-pearson", "continuous_score"):
        cut, tpr = draft.answers[:2]
        cap, power = float(cut.expression.args[1].args[0]), int(tpr.expression.args[1].args[1])
        assert quad(lambda s: 2 * (1 - s), float(cut), 1)[0] == pytest.approx(cap)
        assert quad(lambda s, k: k * s ** (k - 1), float(cut), 1, (power,))[0] == pytest.approx(float(tpr))


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("bayes-decision", {"classes": [], "prior": [], "likelihood": []}, "classes: is empty"),
        ("bayes-decision", CELL | {"classes": ["a", "a"]}, "twice"),
        ("bayes-decision", CELL | {"prior": [1, 1]}, "adds up to 2"),
        ("bayes-decision", CELL | {"likelihood": [1]}, "likelihood: has 1"),
        ("bayes-decision", CELL | {"likelihood": [-1, 1]}, "negative"),
        ("bayes-decision", CELL | {"likelihood": [0, 0]}, "probability 0"),
        ("bayes-decision", CELL | {LOSSES: [[0, 1], [1]]}, "row 2"),
        ("bayes-decision", CELL | {"actions": ["wait"]}, "table of losses"),
        ("roc", {"labels": [], "scores": []}, "both classes"),
        ("roc", SCORES | {"labels": [1] * 4}, "both classes"),
        ("roc", SCORES | {"scores": [1]}, "scores: has 1"),
        ("roc", SCORES | {"labels": list("abab")}, "positive: is needed"),
        ("roc", SCORES | {"positive": "c"}, "not among"),
        ("roc", SCORES | {"max_fpr": 2}, "max_fpr"),
        ("roc", SCORES | {"prior": 1}, "prior"),
        ("roc", SCORES | {"miss_loss": 0}, "miss_loss"),
        ("roc", {"labels": [0, 1] * 25_001, "scores": [1]}, "limit"),
    ],
)
def test_impossible_data_is_refused(name, fields, message):
    with pytest.raises(InputError, match=message):
        solve(name, fields)


@pytest.mark.parametrize(
    ("name", "fields", "remark"),
    [
        ("bayes-decision", CELL | {LOSSES: [[0, 2], [1, 0]]}, "tied between a and b"),
        ("bayes-decision", CELL | {LOSSES: [[0, 9], [1, 0]]}, "overturn"),
        ("bayes-decision", CELL | {"likelihood": [0, 1]}, "No ratio test"),
        ("roc", SCORES | {"scores": [1] * 4}, "tied across"),
        ("roc", SCORES | {"positive": 0}, "reversed"),
        ("roc", SCORES | {"miss_loss": 1}, "risk is tied"),
    ],
)
def test_oddities_are_remarked_on(name, fields, remark):
    assert remark in solve(name, fields).script.remarks[0]


def test_a_threshold_is_printed_with_all_its_digits():
    found = solve("roc", {"labels": [0, 1, 0], "scores": ["0.12345678", "0.12345679", "0.9"], "max_fpr": "1/2"})
    assert "0.12345679" in repr(found.document())


def solve_csv(name, path, text):
    path.write_text(text)
    return solve(name, read_fields(find_method(name)[0], path)).as_json()


def test_a_table_can_offer_a_third_action(tmp_path):
    text = "class,prior,likelihood,keep,scrap,retest\nsound,0.8,0.1,0,10,2\ncracked,0.2,0.4,30,0,2\n"
    found = solve_csv("bayes-decision", tmp_path / "losses.csv", text)
    assert (found["risk"], found["decision"]) == (["15", "5", "2"], "retest")


def test_a_large_table_of_scores_is_read(tmp_path):
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 3000)
    scores = (labels + random.normal(size=3000)).round(3)
    text = "label,score\n" + "".join(f"{y},{s:.3f}\n" for y, s in zip(labels, scores, strict=True))
    assert floats(solve_csv("roc", tmp_path / "scores.csv", text)["auc"]) == pytest.approx(
        roc_auc_score(labels, scores)
    )
