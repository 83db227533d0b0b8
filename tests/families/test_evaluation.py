"""The evaluation solvers against independent oracles, and the claims that the questions make of their data."""

import itertools
import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.figures.folds import Dealt, Rounds
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_bank.evaluation.family import FAMILY
from mlrd_solvers.evaluation import metrics, permutation, sign
from mlrd_solvers.working import num

LABELLED = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1, max_size=30)
COUNTS = st.integers(0, 25)


def solved(method, **fields):
    return json.loads(json.dumps(solve(method, fields).as_json()))


def drawn(skill, part, seeds=40, difficulty="standard"):
    """The case and the answers of each drill that uses the part."""
    topic = catalogue.topics()["evaluation"]
    stage = next((spec.stage for spec in FAMILY.parts if spec.name == part), "calculate")
    orders = (Order(topic, seed, difficulty, f"evaluation.{skill}", stage=stage) for seed in range(seeds))
    drafts = [draw(order)[1].draft for order in orders]
    found = [(draft.case, draft.answers) for draft in drafts if part in draft.plan.names]
    assert found
    return found


@given(LABELLED)
def test_scores_match_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    classes = metrics.per_class(metrics.tabulate("abc", gold, predicted), "abc")
    precision, recall, f2, _ = sk.precision_recall_fscore_support(
        gold, predicted, labels=list("abc"), beta=2, zero_division=0
    )
    assert [float(each.precision) for each in classes] == pytest.approx(precision)
    assert [float(each.recall) for each in classes] == pytest.approx(recall)
    assert [float(metrics.f_measure("F", each.precision, each.recall, 2)) for each in classes] == pytest.approx(f2)
    assert [each.f1.result for each in classes] == [each.f1_from_counts.result for each in classes]
    macro = sk.f1_score(gold, predicted, labels=list("abc"), average="macro", zero_division=0)
    assert float(metrics.macro("F", [each.f1 for each in classes])) == pytest.approx(macro)
    assert float(metrics.pooled(classes, "").f1) == pytest.approx(sk.accuracy_score(gold, predicted))


@given(st.tuples(*[st.integers(1, 40)] * 4), st.integers(1, 9))
def test_precision_at_a_prevalence_is_that_of_a_test_set_with_more_negatives(cells, copies):
    tp, fp, fn, tn = cells
    prevalence = Fraction(tp + fn, tp + fn + copies * (fp + tn))
    found = metrics.Outcomes("", *map(num, cells)).precision_at(num(prevalence))
    assert found.result == Fraction(tp, tp + copies * fp)


@given(st.lists(st.integers(0, 100), min_size=1, max_size=10))
def test_spread_matches_numpy(scores):
    found = metrics.spread(scores, "A")
    assert (float(found.mean), float(found.variance)) == pytest.approx((np.mean(scores), np.var(scores)))


@given(st.integers(1, 25), COUNTS, COUNTS)
def test_the_sign_test_matches_scipy(plus, minus, ties):
    half = -(-ties // 2)
    for rule, wins, losses in (("drop", plus, minus), ("share", plus + half, minus + half)):
        test = sign.sign_test(plus, minus, ties, rule)
        assert float(test.two_tailed) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
        assert float(test.one_tailed) == pytest.approx(stats.binom.cdf(min(wins, losses), wins + losses, 0.5))


@given(st.integers(1, 15), st.integers(0, 3), st.integers(1, 99))
def test_power_matches_scipy(least, spare, percent):
    found = sign.chance_of_winning(least + spare, least, num(Fraction(percent, 100)))
    assert float(found) == pytest.approx(stats.binom.sf(least - 1, least + spare, percent / 100))


@given(st.integers(1, 60))
def test_repeated_tests_match_scipy(tries):
    level = num("0.05")
    assert float(sign.any_false_positive(level, tries)) == pytest.approx(stats.binom.sf(0, tries, 0.05))
    assert sign.any_false_positive(sign.bonferroni(level, tries), tries) <= level


@given(st.lists(st.fractions(-4, 4, max_denominator=3), min_size=1, max_size=7))
def test_the_permutation_test_matches_trying_every_swap(differences):
    sums = [sum(signed) for signed in itertools.product(*((d, -d) for d in differences))]
    seen = sum(differences)
    test = permutation.permutation_test([num(d) for d in differences])
    assert {side: int(number) for side, number in test.extreme.items()} == {
        "greater": sum(each >= seen for each in sums),
        "less": sum(each <= seen for each in sums),
        "two-sided": sum(abs(each) >= abs(seen) for each in sums),
    }
    listed = permutation.light_subsets([abs(d) for d in differences], -sum(d for d in differences if d < 0))
    assert len(listed) == sum(each >= seen for each in sums)


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_sign_test_verdicts_and_winners_vary_and_the_tables_agree(difficulty):
    cases = [case for case, _ in drawn("sign-test", "signs", difficulty=difficulty)]
    assert len({(case.leader, case.p <= case.level) for case in cases}) == 4
    for case in cases:
        assert case.signs[0].result != case.signs[1].result
        assert tuple(int(system.fp + system.fn) for system in case.systems) == case.errors
        assert {int(system.tp + system.fn) for system in case.systems} == {case.positives}


def test_a_one_tailed_p_value_follows_the_prediction_even_when_it_fails():
    cases = [case for case, _ in drawn("sign-test", "signs", 120, "hard") if case.tails == 1]
    assert {case.predicted == case.leader for case in cases} == {True, False}
    for case in cases:
        plus, minus, ties = map(int, case.signs)
        half = -(-ties // 2)
        wins = (plus if case.predicted == "A" else minus) + half
        expected = stats.binomtest(wins, plus + minus + 2 * half, alternative="greater").pvalue
        assert float(case.p) == pytest.approx(expected)


def test_a_significant_sign_test_is_seldom_a_clean_sweep():
    cases = [case for case, _ in drawn("sign-test", "signs") if case.p <= case.level]
    assert sum(0 in map(int, case.signs) for case in cases) < len(cases) / 4


@pytest.mark.parametrize(
    ("skill", "part"),
    [
        ("permutation-test", "permutation"),
        ("permutation-test", "devise_permutation"),
        ("multiple-comparisons", "many_tries"),
    ],
)
def test_other_verdicts_vary(skill, part):
    assert {answers[-1].result for _, answers in drawn(skill, part)} == {"yes", "no"}


def test_the_commoner_error_is_named_in_the_plural_as_the_question_names_it():
    for _, (hits, false_alarms, misses, _, commoner) in drawn("confusion", "pilot_matrix"):
        assert hits >= 2
        assert commoner.result == ("false positives" if false_alarms > misses else "false negatives")


def test_the_baseline_beats_a_system():
    beaten = [answers[-1].result for _, answers in drawn("imbalance", "baseline")]
    assert set(beaten) == {("A",), ("B",), ("A", "B")}


def test_dropping_ties_turns_a_verdict():
    levels = [answers[-1].result for _, answers in drawn("ties", "dropped_ties")]
    assert all(levels)
    assert len(set(levels)) > 2


def test_the_averages_rank_the_systems_differently():
    for _, (macro_a, macro_b, micro_a, micro_b, _) in drawn("averaging", "averaging", 20):
        assert (macro_a - macro_b) * (micro_a - micro_b) < 0


def test_the_three_rules_for_an_odd_tie():
    found = solved("sign-test", plus=8, minus=1, ties=3, tie_rule="fixed-n")
    assert found["ties_split_course"]["p_two_sided"] == "189/2048"
    assert found["p"] == found["ties_fixed_n"]["p_two_sided"] == "79/2048"
    assert found["remarks"] == ["The verdict depends on the rule for ties."]


@pytest.mark.parametrize("rule", ["share", "drop", "fixed-n"])
def test_all_ties_is_explained(rule):
    found = solved("sign-test", a=[1, 2, 3], b=[1, 2, 3], tie_rule=rule)
    assert (found["p"], found["significant"]) == ("1", False)
    assert "Every pair is tied" in found["remarks"][0]


def test_two_thousand_items():
    a, b = [1] * 330 + [0] * 270 + [1] * 1400, [0] * 330 + [1] * 270 + [1] * 1400
    assert float(Fraction(solved("sign-test", a=a, b=b)["p"])) == pytest.approx(stats.binomtest(970, 2000).pvalue)
    swapped = solved("permutation-test", a=a, b=b)["p"]
    assert float(Fraction(swapped)) == pytest.approx(stats.binomtest(270, 600).pvalue)


def test_a_class_that_is_never_predicted_is_remarked_on():
    found = solved("confusion-metrics", gold=["50%", "$x_1"], predicted=["50%", "50%"])
    assert sorted(found["precision"]) == ["0", "1/2"]
    assert "never predicted" in found["remarks"][0]


@pytest.mark.parametrize(
    ("method", "fields", "message"),
    [
        ("confusion-metrics", {}, "exactly one"),
        ("confusion-metrics", {"matrix_rows_predicted": [[1, 2], [3]]}, "row 2"),
        ("confusion-metrics", {"matrix_rows_gold": [[1, -2], [3, 4]]}, "counts must"),
        ("confusion-metrics", {"matrix_rows_gold": [[0, 0], [0, 0]]}, "no items"),
        ("confusion-metrics", {"labels": ["a"], "gold": ["a"], "predicted": ["b"]}, "not among"),
        ("sign-test", {"a": [1, 2], "b": [1]}, "b: has 1"),
        ("sign-test", {"plus": -1, "minus": 2}, "negative"),
        ("sign-test", {"plus": 0, "minus": 0}, "no trials"),
        ("sign-test", {"plus": 10**9, "minus": 2}, "limit"),
        ("sign-test", {"plus": 3, "minus": 2, "level": 5}, "level"),
        ("permutation-test", {"differences": []}, "empty"),
        ("permutation-test", {"differences": [1], "paired": False}, "only the paired"),
        ("permutation-test", {"differences": [3**power for power in range(60)]}, "limit"),
    ],
)
def test_impossible_input_is_refused(method, fields, message):
    with pytest.raises(InputError, match=message):
        solve(method, fields)


@pytest.mark.parametrize(
    ("method", "text", "name", "value"),
    [
        ("confusion-metrics", ",x,y\nx,3,1\ny,0,4\n", "precision", ["3/4", "1"]),
        ("confusion-metrics", "gold,x,y\nx,3,1\ny,0,4\n", "recall", ["3/4", "1"]),
        ("confusion-metrics", "gold,0,1\n0,3,1\n1,0,4\n", "recall", ["3/4", "1"]),
        ("confusion-metrics", "id,Predicted,Gold\n1,x,x\n2,x,y\n3,y,y\n", "recall", ["1", "1/2"]),
        ("sign-test", "item,A,B\n1,0.5,0.4\n2,0.3,0.3\n3,0.9,0.1\n", "plus", 2),
        ("sign-test", "plus,minus,ties\n8,1,3\n", "p", "189/2048"),
        ("permutation-test", "difference\n1\n2\n3\n", "p_greater", "1/8"),
        ("permutation-test", "fold,A,B\n1,3,1\n2,5,4\n", "mean_difference", "3/2"),
    ],
)
def test_tables_are_read(tmp_path, method, text, name, value):
    path = tmp_path / "data.csv"
    path.write_text(text)
    assert solved(method, **read_fields(find_method(method)[0], path))[name] == value


def test_fold_diagrams_are_clean_and_described():
    dealt = Dealt(["PQ", "QR"], [(0, 1)]).layout()
    assert dealt.alt == "Fold 1: P, Q (marked). Fold 2: Q, R."
    assert [figure.faults for figure in (dealt, Rounds(2).layout(), Rounds(10).layout())] == [(), (), ()]
