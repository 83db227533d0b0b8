"""Kappa against scikit-learn, statsmodels and brute force; the claims that the parts make; and `solve`."""

from fractions import Fraction
from itertools import combinations, permutations
from statistics import mean

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.engines.choice import typeset
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_bank.agreement.critique import is_one_sided
from mlrd_solvers.agreement import PairTable, Panel, count_votes, cross_tabulate
from mlrd_solvers.errors import Unsolvable

LABELS = "abc"
label = st.sampled_from(LABELS)
pairs = st.lists(st.tuples(label, label), min_size=2, max_size=30).filter(
    lambda rows: "c" in {each for row in rows for each in row} != {"c"}
)
panels = st.integers(2, 6).flatmap(lambda n: st.lists(st.lists(label, min_size=n, max_size=n), min_size=2, max_size=12))
patchy = st.lists(st.lists(label | st.none(), min_size=4, max_size=4), min_size=1, max_size=10)


def table_of(rows):
    return PairTable(LABELS, cross_tabulate(rows, LABELS))


def brute_force(ratings):
    """P(A) and pooled P(E), by listing every pair."""
    rows = [[each for each in row if each] for row in ratings]
    every = [each for row in rows for each in row]
    observed = mean(mean(Fraction(a == b) for a, b in combinations(row, 2)) for row in rows if len(row) > 1)
    return observed, mean(Fraction(a == b) for a in every for b in every)


def merged(rows):
    return [["a" if each == "b" else each for each in row] for row in rows]


@given(pairs)
def test_cohens_kappa_matches_scikit_learn(rows):
    assert float(table_of(rows).cohen.value) == pytest.approx(cohen_kappa_score(*zip(*rows, strict=True)))


@given(pairs)
def test_pooling_two_annotators_is_fleiss_kappa_and_never_raises_it(rows):
    pair = table_of(rows)
    assert float(pair.pooled.value) == pytest.approx(inter_rater.fleiss_kappa(inter_rater.aggregate_raters(rows)[0]))
    assert pair.pooled.value <= pair.cohen.value


@given(panels)
def test_fleiss_kappa_matches_statsmodels(rows):
    assume(len({each for row in rows for each in row}) > 1)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(rows)[0])
    assert float(Panel(LABELS, count_votes(rows, LABELS)).fleiss.value) == pytest.approx(expected)


@given(patchy)
def test_partial_annotation_and_merging_match_brute_force(rows):
    assume(any(row.count(None) < 3 for row in rows))
    panel = Panel(LABELS, count_votes(rows, LABELS))
    for found, ratings in ((panel.fleiss, rows), (panel.confusion(0, 1).merged(panel.fleiss), merged(rows))):
        assert (found.observed.value, found.chance.value) == brute_force(ratings)


@given(pairs)
def test_merging_matches_relabelling_and_follows_the_rule_that_is_set(rows):
    pair = table_of(rows)
    confusion = pair.confusion(0, 1, pooled=False)
    after = confusion.merged(pair.cohen).value
    assert float(after) == pytest.approx(cohen_kappa_score(*zip(*merged(rows), strict=True)))
    assert (after > pair.cohen.value) == (confusion.observed > confusion.chance * (1 - pair.cohen.value))
    pooled = pair.confusion(0, 1, pooled=True).merged(pair.pooled)
    assert (pooled.observed.value, pooled.chance.value) == brute_force(merged(rows))


@given(pairs)
def test_half_credit_is_weighted_kappa(rows):
    pair = table_of(rows)
    penalties = np.array([[0, 0.5, 1], [0.5, 0, 1], [1, 1, 0]])
    with np.errstate(all="ignore"):
        expected = inter_rater.cohens_kappa(np.array(pair.cells), weights=penalties, return_results=False)
    assert float(pair.confusion(0, 1, pooled=False).half_credited(pair.cohen).value) == pytest.approx(expected)


@given(st.lists(st.tuples(label, label), min_size=1, max_size=6))
def test_the_ceiling_is_the_best_rearrangement(rows):
    first, second = zip(*rows, strict=True)
    best = max(sum(a == b for a, b in zip(first, order, strict=True)) for order in permutations(second))
    assert table_of(rows).ceiling.observed.value == Fraction(best, len(rows))


def test_kappa_is_undefined_when_chance_agreement_is_certain():
    with pytest.raises(Unsolvable, match="0/0"):
        _ = table_of([("a", "a")] * 3).cohen.value


def drills(skill, part, seeds=40):
    topic = catalogue.topic("agreement")
    stage = next(spec.stage for spec in topic.family.parts if spec.name == part)
    found = (draw(Order(topic, seed, skill=f"agreement.{skill}", stage=stage)) for seed in range(seeds))
    kept = [drawn.draft for _, drawn in found if drawn.draft.plan.slots[0].spec.name == part]
    assert kept
    return kept


def test_the_skewed_study_has_high_agreement_and_a_poor_kappa():
    for draft in drills("skew", "skew"):
        observed, _, kappa = map(float, draft.answers)
        assert observed > 0.8
        assert kappa < 0.6


def test_two_batches_with_one_raw_agreement_differ_widely_in_kappa():
    gaps = [float(first - second) for first, second in (draft.answers for draft in drills("skew", "two_batches"))]
    assert min(map(abs, gaps)) > 0.15
    assert min(gaps) < 0 < max(gaps)


def test_merging_sometimes_raises_kappa_and_sometimes_lowers_it():
    drafts = drills("merge-classes", "merge")
    assert {draft.answers[-1] > draft.case.result.value for draft in drafts} == {True, False}


def test_one_labels_kappa_is_that_of_the_table_collapsed_round_it():
    drafts = (draw(Order(catalogue.topic("agreement"), seed))[1].draft for seed in range(60))
    kept = [draft for draft in drafts if "one_label" in draft.plan.names and isinstance(draft.case.data, PairTable)]
    kept = [draft for draft in kept if not draft.case.is_pooled]
    assert kept
    for draft in kept:
        cells = np.array(draft.case.pair.cells)
        indicators = (np.array([np.arange(3) == kept, np.arange(3) != kept], int) for kept in draft.case.scenario.close)
        expected = [inter_rater.cohens_kappa(each @ cells @ each.T, return_results=False) for each in indicators]
        assert any(pytest.approx(float(each)) in expected for each in draft.answers if each.symbol == r"\kappa'")


def test_every_verdict_on_kappa_occurs():
    assert {draft.answers[0].result for draft in drills("interpret", "interpret")} == {"strong", "acceptable", "poor"}


def test_partial_annotation_has_one_lone_label_and_matches_the_printed_table():
    for draft in drills("partial", "partial", 10):
        case = draft.case
        assert [sum(map(bool, row)) for row in case.ratings].count(1) == 1
        assert (case.result.observed.value, case.result.chance.value) == brute_force(case.ratings)


def test_a_confusion_is_called_one_sided_only_on_good_evidence():
    assert not is_one_sided(30, 19)
    assert not is_one_sided(2, 0)
    assert is_one_sided(31, 15)
    for fewer, more in combinations(range(30), 2):
        chance = binomtest(fewer, fewer + more).pvalue
        assert chance < 0.08 if is_one_sided(more, fewer) else chance > 0.04


def test_each_scenarios_labels_have_distinct_initials():
    for scenario in catalogue.topic("agreement").family.scenarios:
        assert len({each[0] for each in scenario.labels}) == 3
        assert scenario.close in combinations(range(3), 2)


@pytest.mark.parametrize(
    ("method", "fields"),
    [("cohen-kappa", {"table": [[7, 0], [0, 0]]}), ("fleiss-kappa", {"ratings": [["x", "x"], ["x", "x", "x"]]})],
)
def test_solve_explains_certain_chance_agreement(method, fields):
    results = solve(method, fields).as_json()
    assert (results["p_e"], results["kappa"]) == ("1", None)
    assert "undefined" in results["remarks"][-1]


def test_solve_offers_the_other_conventions():
    assert solve("cohen-kappa", {"table": [[25, 35], [5, 35]], "chance": "pooled"}).as_json()["kappa"] == "19/99"
    ratings = [["a", "a", "a"], ["a", "b", None], ["-", "b", ""]]
    by_items, by_pairs = (solve("fleiss-kappa", {"ratings": ratings, "average": each}) for each in ("items", "pairs"))
    assert (by_items.as_json()["p_a"], by_pairs.as_json()["p_a"]) == ("1/2", "3/4")
    assert by_items.as_json()["item_agreement"] == ["1", "0", None]
    assert by_items.as_json()["p_e"] == "5/9"


def test_solve_remarks_on_a_negative_kappa():
    results = solve("cohen-kappa", {"table": [[0, 5], [5, 0]]}).as_json()
    assert results["kappa"] == "-1"
    assert "negative" in results["remarks"][0]


@pytest.mark.parametrize(
    ("method", "fields", "message"),
    [
        ("cohen-kappa", {}, "either"),
        ("cohen-kappa", {"table": []}, "empty"),
        ("cohen-kappa", {"table": [[1, 2], [3]]}, "row 2"),
        ("cohen-kappa", {"table": [[1, 2, 3], [4, 5, 6]]}, "needs 3"),
        ("cohen-kappa", {"table": [[1, -2], [3, 4]]}, "negative"),
        ("cohen-kappa", {"table": [[0, 0], [0, 0]]}, "no items"),
        ("cohen-kappa", {"ratings": [["a", "b", "c"]]}, "needs 2"),
        ("cohen-kappa", {"table": [[1, 2], [3, 4]], "categories": ["a", "a"]}, "twice"),
        ("fleiss-kappa", {"ratings": []}, "no labels"),
        ("fleiss-kappa", {"ratings": [["a"], ["b"]]}, "no item has two"),
        ("fleiss-kappa", {"ratings": [["a", "z"]], "categories": ["a", "b"]}, "'z'"),
        ("fleiss-kappa", {"counts": [[1, "2.5"]]}, "counts"),
        ("fleiss-kappa", {"counts": [[1, 2]], "categories": []}, "empty"),
        ("fleiss-kappa", {"counts": [[1, 2]] * 20_001}, "limit"),
    ],
)
def test_solve_refuses_impossible_data(method, fields, message):
    with pytest.raises(InputError, match=message):
        solve(method, fields)


@pytest.mark.parametrize(
    ("method", "text", "kappa"),
    [
        ("cohen-kappa", "20,5\n10,15", "2/5"),
        ("cohen-kappa", ",yes,no\nno,10,15\nyes,20,5", "2/5"),
        ("cohen-kappa", "Ann,Bo\ny,y\ny,n\nn,n\nn,n", "1/2"),
        ("cohen-kappa", "id,rater 1,rater 2\n1,1,1\n2,1,0\n3,0,0\n4,0,0\n5,1,", "1/2"),
        ("fleiss-kappa", "item,yes,no\n1,2,0\n2,1,1\n3,0,2\n4,0,2", "7/15"),
        ("fleiss-kappa", "tweet;Ann;Bo;Cy\nt1;y;y;\nt2;y;-;n\nt3;;n;n\nt4;n;n;NA", "7/15"),
    ],
)
def test_solve_reads_tables(method, text, kappa, tmp_path):
    (tmp_path / "data.csv").write_text(text)
    assert solve(method, read_fields(find_method(method)[0], tmp_path / "data.csv")).as_json()["kappa"] == kappa


def test_ratings_with_no_heading_are_refused(tmp_path):
    (tmp_path / "data.csv").write_text("y,y\ny,n\nn,n")
    with pytest.raises(InputError, match="names the annotators"):
        read_fields(find_method("cohen-kappa")[0], tmp_path / "data.csv")


@pytest.mark.parametrize("method", ["cohen-kappa", "fleiss-kappa"])
def test_large_input_with_awkward_names_is_abridged_and_set_cleanly(method):
    ratings = [[f"R&D_{item % 30}% $", f"R&D_{item * item % 30}% $"] for item in range(1500)]
    solution = solve(method, {"ratings": ratings})
    assert solution.as_json()["p_a"] == "4/15"
    assert typeset([solution.document()], "auto").faults == []
