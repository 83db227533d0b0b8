"""Naive Bayes against scikit-learn, the cases that parts promise, and `solve` on awkward input."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, MultinomialNB

from mlrd_author import catalogue
from mlrd_author.errors import InputError
from mlrd_author.family import Brief, Rejected
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_author.streams import Stream
from mlrd_bank.naive_bayes.case import wordings, words_of
from mlrd_solvers.naive_bayes import Classifier, from_attributes, from_documents

FAMILY = catalogue.topic("naive-bayes").family
WORDS = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6)
CORPORA = st.lists(st.tuples(st.sampled_from("XYZ"), WORDS), min_size=2, max_size=8).filter(
    lambda documents: len({label for label, _ in documents}) > 1
)
OMEGAS = st.sampled_from([Fraction(1), Fraction(1, 10), Fraction(5, 2)])
TRAIN = [["X", ["a", "b"]], ["Y", ["b", "c"]]]
COUNTS = {"documents": {"X": 2, "Y": 3}, "counts": {"X": {"a": 2, "b": 1}, "Y": {"a": 1, "c": 3}}}


def solved(**fields):
    return solve("naive-bayes", fields).as_json()


def assert_agrees(verdict, oracle, row):
    logs = verdict.log_scores()
    assert [float(logs[c]) for c in oracle.classes_] == pytest.approx(oracle.predict_joint_log_proba([row])[0])
    assert [float(verdict.posteriors[c]) for c in oracle.classes_] == pytest.approx(oracle.predict_proba([row])[0])
    assert float(verdict.posteriors[verdict.decision.result]) == pytest.approx(oracle.predict_proba([row]).max())


@pytest.mark.parametrize(("model", "kind"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)])
@given(documents=CORPORA, test=WORDS, omega=OMEGAS)
def test_text_models_agree_with_scikit_learn(model, kind, documents, test, omega):
    vocabulary = sorted({word for _, words in documents for word in words})
    rows = [[words.count(word) for word in vocabulary] for _, words in documents]
    oracle = kind(alpha=float(omega)).fit(rows, [label for label, _ in documents])
    training = from_documents(documents, model)
    assert_agrees(Classifier(training, omega).classify(test), oracle, [test.count(word) for word in vocabulary])
    estimates = [[float(training.fraction(word, c, omega)) for word in vocabulary] for c in oracle.classes_]
    assert estimates == pytest.approx(np.exp(oracle.feature_log_prob_))


@given(st.lists(st.tuples(st.sampled_from("XY"), st.integers(0, 2), st.integers(0, 1)), max_size=12), OMEGAS)
def test_categorical_features_agree_with_scikit_learn(records, omega):
    records = [("X", 2, 1), ("Y", 0, 0), *records]
    oracle = CategoricalNB(alpha=float(omega)).fit([row for _, *row in records], [label for label, *_ in records])
    values = {c: [v for label, a, b in records if label == c for v in ("abc"[a], "de"[b])] for c in "XY"}
    counts = {c: {value: values[c].count(value) for value in "abcde"} for c in "XY"}
    training = from_attributes({c: len(values[c]) // 2 for c in "XY"}, counts, ["abc", "de"])
    assert_agrees(Classifier(training, omega).classify("be"), oracle, [1, 1])


def cases(name, difficulty="standard"):
    """Cases drawn for a part, in every scenario that it suits."""
    spec = next(spec for spec in FAMILY.parts if spec.name == name)
    for scenario in filter(spec.when, FAMILY.scenarios):
        found = []
        for seed in range(6):
            brief = Brief(scenario, difficulty, frozenset(spec.gives), Stream(seed), Stream(seed, "data"))
            try:
                found.append(FAMILY.draw(brief))
            except Rejected:
                continue
        assert found, scenario.id
        yield from found


def scores(case, features, omega):
    data = case.training
    return {
        c: size
        * math.prod(
            (data.counts[c].get(f, 0) + omega) / (data.totals[c] + omega * data.outcomes[f])
            for f in features
            if f in data.outcomes
        )
        for c, size in data.sizes.items()
    }


def winner(case, features, omega=1):
    return max(scores(case, features, omega).items(), key=lambda pair: pair[1])[0]


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_smoothing_overturns_a_decision_that_a_zero_made(difficulty):
    for case in cases("zero_count", difficulty):
        unsmoothed = scores(case, case.sample.test, 0)
        assert unsmoothed[winner(case, case.sample.test)] == 0 < max(unsmoothed.values())


def test_omega_changes_the_decision():
    for case in cases("add_omega"):
        assert winner(case, case.sample.test) != winner(case, case.sample.test, float(case.omega))


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_a_deadlock_leaves_every_class_at_zero(difficulty):
    for case in cases("deadlock", difficulty):
        assert not any(scores(case, case.sample.test, 0).values())


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_a_lexicon_has_words_of_rival_classes_to_weigh(difficulty):
    for case in cases("lexicon", difficulty):
        assert sum(bool(set(words) & set(case.sample.test)) for words in case.scenario.cues.values()) > 1


def test_twins_differ_only_in_the_protected_attribute_and_in_their_decision():
    for case in cases("prove_bias"):
        first, second = case.twins
        changed = [case.attribute_of(a).name for a, b in zip(first, second, strict=True) if a != b]
        assert changed == [case.scenario.protected]
        assert winner(case, first) != winner(case, second)


def test_the_favoured_group_succeeded_more_often_in_training():
    for case in cases("audit"):
        counts = case.training.counts
        rates = {g: counts[case.scenario.alarm][g] / sum(row[g] for row in counts.values()) for g in case.groups}
        assert rates[case.favoured] == max(rates.values())


def test_a_count_of_zero_never_empties_one_of_only_two_values():
    for case in cases("zero_count"):
        pairs = [each.values for each in case.scenario.attributes if len(each.values) == 2]
        assert all(case.training.counts[c][value] for pair in pairs for value in pair for c in case.classes)


def test_each_attribute_accounts_for_every_item():
    for case in cases("zero_count"):
        for attribute in case.scenario.attributes:
            for c, size in case.training.sizes.items():
                assert sum(case.training.counts[c][value] for value in attribute.values) == size


@pytest.mark.parametrize("task", [task for task in FAMILY.scenarios if task.tests], ids=lambda task: task.id)
def test_a_text_scenario_keeps_its_promises(task):
    first, second = map(words_of, task.reversal)
    assert sorted(first) == sorted(second)
    assert {task.alarm, task.forms_class} <= set(task.classes) == set(task.cues)
    cues = {word for words in task.cues.values() for word in words}
    for words in (words_of(phrase) for pattern in task.tests for phrase in wordings(pattern)):
        assert task.form == "documents" or (len(cues.intersection(words)) == 3 and set(words) - cues)


def test_a_tie_is_reported():
    assert "tie" in solved(train=TRAIN, test=["b"])["remarks"][0]


def test_all_zero_scores_give_no_decision():
    results = solved(train=TRAIN, test=["a", "c"], alpha=0)
    assert (results["prediction"], results["score"]) == (None, {"X": "0", "Y": "0"})


def test_the_conventions_change_the_results():
    assert solved(**COUNTS, test=["z"])["score"] == {"X": "2/5", "Y": "3/5"}
    assert solved(**COUNTS, test=["z"], unseen="smooth")["score"] == {"X": "1/15", "Y": "3/35"}
    assert solved(**COUNTS, prior="smoothed")["prior"] == {"X": "3/7", "Y": "4/7"}
    assert solved(**COUNTS, test=["z"], prior="uniform", log_base=2)["log_score"] == {"X": "-1", "Y": "-1"}
    assert solved(**COUNTS, tokens={"X": 30, "Y": 40}, vocabulary_size=20)["likelihood"]["X"]["a"] == "3/50"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, "exactly one"),
        ({"train": TRAIN, **COUNTS}, "exactly one"),
        ({"train": TRAIN[:1]}, "two classes"),
        ({"train": TRAIN, "alpha": -1}, "alpha"),
        ({"train": TRAIN, "log_base": 1}, "log_base"),
        ({"train": [["X", []], ["Y", []]]}, "no words"),
        ({"train": [["X", []], ["Y", ["a"]]], "alpha": 0}, "nothing was counted"),
        ({"train": TRAIN, "test": ["a"] * 2001}, "limit"),
        ({**COUNTS, "documents": {"X": 2}}, "documents"),
        ({**COUNTS, "counts": {"X": {"a": -1}, "Y": {}}}, "counts.X.a"),
        ({**COUNTS, "documents": {"X": 1, "Y": 3}, "model": "bernoulli"}, "counts documents"),
        ({**COUNTS, "tokens": {"X": 1, "Y": 9}}, "tokens.X"),
        ({**COUNTS, "vocabulary_size": 2}, "vocabulary_size"),
    ],
)
def test_impossible_data_is_refused(fields, complaint):
    with pytest.raises(InputError, match=complaint):
        solved(**fields)


@pytest.mark.parametrize(
    "text",
    [
        'class,text\nX,A a\nX,b\nY,"a, c"\nY,C\nY,c!\n?,a c\n',
        "text;label\nA a;X\nb;X\na c;Y\nC;Y\nc!;Y\na c;?\n",
        "word,X,Y,test\n(documents),2,3,\na,2,1,1\nb,1,,\nc,0,3,1\n",
    ],
)
def test_a_table_means_the_same_as_its_fields(text, tmp_path):
    (path := tmp_path / "data.csv").write_text(text)
    fields = read_fields(find_method("naive-bayes")[0], path)
    assert solved(**fields)["score"] == solved(**COUNTS, test=["a", "c"])["score"]


@pytest.mark.parametrize(("model", "kind"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)])
def test_a_long_text_does_not_underflow(model, kind):
    rows = np.random.default_rng(0).poisson(0.6, (41, 600))
    labels = ["X", "Y"] * 20
    texts = [[f"w{index}" for index, times in enumerate(row) for _ in range(times)] for row in rows]
    results = solved(model=model, train=list(zip(labels, texts, strict=False)), test=texts[-1])
    expected = kind().fit(rows[:-1], labels).predict_joint_log_proba(rows[-1:])[0]
    assert list(results["log_score"].values()) == pytest.approx(expected)
