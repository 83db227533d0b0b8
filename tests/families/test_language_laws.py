"""The language laws against independent oracles, the questions' claims, and `solve` on awkward input."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats
from sklearn.feature_extraction.text import CountVectorizer

from mlrd_author import catalogue
from mlrd_author.blocks import figures
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_bank.language_laws.family import FAMILY
from mlrd_solvers import language_laws as laws
from mlrd_solvers.working import num

TOPIC = catalogue.topics()["language-laws"]
BASES = st.sampled_from(["10", "2", "e"])
EXPONENTS = st.integers(30, 95).map(lambda n: Fraction(n, 100))
FREQUENCIES = st.lists(st.integers(1, 10**6), min_size=2, max_size=40, unique=True).map(lambda fs: sorted(fs)[::-1])


def solved(**fields):
    solution = solve("zipf-heaps", fields)
    assert [fault for figure in figures(solution.document().blocks) for fault in figure.faults] == []
    return solution.as_json()


def value(result):
    return float(Fraction(result))


@given(st.lists(st.sampled_from(["The", "the", "cat,", "Cat.", "a", "naïve", "(dog)", "ran!", "42"]), min_size=1))
def test_a_tally_agrees_with_scikit_learn(words):
    text = " ".join(words)
    counter = CountVectorizer(token_pattern=r"\w+")
    counts = counter.fit_transform([text]).toarray()[0]
    tally = laws.tally(laws.tokenise(text))
    assert dict(tally.ranked) == dict(zip(counter.get_feature_names_out(), counts, strict=True))
    expected = [counts.sum(), len(counts), (counts == 1).sum()]
    assert [int(tally.tokens), int(tally.types), int(tally.hapaxes)] == expected
    spectrum = {int(f): int(n) for f, n in zip(*np.unique(counts, return_counts=True), strict=True)}
    assert [int(step) for step in laws.spectrum_totals(spectrum)] == expected[:2]


def test_words_keep_their_apostrophes_hyphens_and_vowel_signs():
    assert laws.tokenise("Don’t re-read -- 'हिन्दी' x_y") == ["don't", "re-read", "हिन्दी", "x", "y"]


def test_the_stemmer_takes_one_suffix_from_long_words_only():
    assert [laws.stem(word) for word in ("ships", "was", "ring", "sailings", "waited")] == [
        *("ship", "was", "ring", "sailing", "wait")
    ]


@given(FREQUENCIES, BASES)
def test_least_squares_agrees_with_scipy_in_every_base(frequencies, base):
    fit = stats.linregress(np.log(np.arange(1, len(frequencies) + 1)), np.log(frequencies))
    k, alpha = laws.fit_logs(list(enumerate(frequencies, 1)), base).zipf()
    assert (float(k), float(alpha)) == pytest.approx((math.exp(fit.intercept), -fit.slope), rel=1e-7)


@given(FREQUENCIES)
def test_the_likeliest_exponent_agrees_with_scipy(frequencies):
    logs, shares = np.log(np.arange(1, len(frequencies) + 1)), np.array(frequencies) / sum(frequencies)
    best = optimize.minimize_scalar(
        lambda a: a * shares @ logs + special.logsumexp(-a * logs), bounds=(0, 30), options={"xatol": 1e-9}
    )
    assert float(laws.zipf_likeliest(list(enumerate(frequencies, 1)))) == pytest.approx(best.x, abs=1e-3)


@given(st.integers(1, 500), st.integers(2, 500), st.integers(1, 500), st.integers(2, 90), BASES)
def test_two_point_fits_agree_with_numpy(x, wider, y, taller, base):
    slope, intercept = np.polyfit(np.log([x, x * wider]), np.log([y, y * taller]), 1)
    k, beta = laws.heaps_two_point((x, y), (x * wider, y * taller), base)
    assert (float(k), float(beta)) == pytest.approx((math.exp(intercept), slope))
    k, alpha = laws.zipf_two_point((x, y * taller), (x * wider, y), base)
    assert (float(k), float(alpha)) == pytest.approx((y * taller * x**slope, slope))
    line = laws.line_through((x, y), (x * wider, y * taller), base)
    expected = np.polyfit([x, x * wider], [y, y * taller], 1)
    assert [float(line.slope), float(line.intercept)] == pytest.approx(list(expected), abs=1e-6)


@given(st.integers(5, 90), EXPONENTS, st.integers(10**3, 10**8))
def test_heaps_predictions_agree_with_finite_differences_and_their_inverses(k, beta, size):
    def curve(n):
        return k * n ** float(beta)

    law = laws.Heaps(num(k), num(beta))
    assert float(law.types(size)) == pytest.approx(curve(size))
    assert curve(float(law.tokens(size))) == pytest.approx(size)
    assert curve(size * float(law.growth_needed(3))) == pytest.approx(3 * curve(size))
    assert float(law.new_word_rate(size)) == pytest.approx((curve(size + 1) - curve(size - 1)) / 2, rel=1e-5)
    meeting = float(law.crossing(laws.Heaps(num(2), num(beta + Fraction(1, 5)))))
    assert curve(meeting) == pytest.approx(2 * meeting ** (float(beta) + 0.2))


@given(st.integers(10**3, 10**6), EXPONENTS, st.integers(0, 9), st.integers(1, 5000))
def test_zipf_predictions_and_their_inverses(k, excess, shift, rank):
    alpha = excess + Fraction(1, 2)
    law = laws.Zipf(num(k), num(alpha), num(shift))
    assert float(law.frequency(rank)) == pytest.approx(k * (rank + shift) ** -float(alpha))
    assert float(law.rank(law.frequency(rank))) == pytest.approx(rank)
    assert float(law.shift_matching(law.frequency(1))) == pytest.approx(shift, abs=1e-9)


def test_the_harmonic_approximation_is_close_at_the_sizes_asked():
    assert float(laws.harmonic("H", 500)) == pytest.approx(sum(1 / r for r in range(1, 501)), rel=1e-3)


def drills(skill, part, seeds=40):
    stage = next(spec.stage for spec in FAMILY.parts if spec.name == part)
    drafts = [draw(Order(TOPIC, seed, skill=f"language-laws.{skill}", stage=stage))[1].draft for seed in range(seeds)]
    chosen = [draft for draft in drafts if draft.plan.slots[0].spec.name == part]
    assert chosen
    return chosen


def test_the_preprocessing_answers_follow_from_the_printed_rules():
    for draft in drills("preprocessing", "preprocess_passage"):
        stops = r"\b(?:an?|and|at|by|for|from|in|is|of|on|the|to|was|with)\b"
        kept = re.findall(r"[a-z]+", re.sub(stops, "", draft.case.passage.lower()))
        stems = [re.sub(r"(ing|ed|s)$", "", word) if len(word) > 4 else word for word in kept]
        once = sum(stems.count(stem) == 1 for stem in stems)
        assert [int(step) for step in draft.answers] == [len(kept), len(set(kept)), len(set(stems)), once]
        assert len(set(stems)) < len(set(kept))


def test_the_drawn_corpus_falls_below_its_line_at_both_ends_only():
    for draft in drills("fit-limits", "curve_shape"):
        corpus = draft.case.corpus
        first_hapax = corpus.types - corpus.hapaxes + 1
        assert corpus.frequency(1) == corpus.top_frequency < corpus.line(1) / 1.3
        assert corpus.frequency(100) == pytest.approx(corpus.line(100), rel=0.01)
        assert corpus.frequency(first_hapax) == 1 < corpus.line(first_hapax) / 2


def test_refitting_on_every_type_steepens_the_line_as_the_scheme_says():
    for draft in drills("fit-limits", "curve_shape", 20):
        corpus = draft.case.corpus
        ranks = np.arange(1, corpus.types + 1)
        refit = stats.linregress(np.log(ranks), np.log([corpus.frequency(int(rank)) for rank in ranks]))
        assert -refit.slope > corpus.alpha / 100
        assert math.exp(refit.intercept) > 2 * corpus.top_frequency


def test_small_predicted_counts_survive_rounding_to_a_whole_number():
    for draft in drills("fit-limits", "heaps_extremes"):
        assert draft.answers[0] >= 100
    for draft in drills("zipf", "zipf_rule_of_thumb"):
        assert all(float(answer).is_integer() for answer in draft.answers)


def test_the_ratio_of_types_to_tokens_sometimes_names_the_wrong_writer():
    verdicts = {
        max(draft.answers[1].expression.args) is draft.answers[0] for draft in drills("design", "richer_writer", 60)
    }
    assert verdicts == {True, False}


def test_solve_counts_a_text_with_each_option():
    text = "The ships passed the ship."
    assert solved(task="count", text=text)["frequencies"] == {"the": 2, "ships": 1, "passed": 1, "ship": 1}
    assert solved(task="count", text=text, keep_case=True)["types"] == 5
    assert solved(task="count", text=text, stop_words=["The"], stem=True)["frequencies"] == {"ship": 2, "pass": 1}


def test_solve_is_exact_where_the_answer_is_rational():
    assert solved(task="zipf-predict", k=900, alpha=2, beta=1, rank=2)["frequency"] == "100"
    found = solved(task="zipf-two-point", rank_frequency=[[100, 6], [10, 60]], predict_frequency=2, base="e")
    assert (found["alpha"], found["k"], found["rank"]) == ("1", "600", "300")
    assert solved(task="heaps-fit", tokens_types=[[100, 30], [400, 60], [10000, 300]])["beta"] == "1/2"


def test_solve_remarks_on_ties_and_on_impossible_predictions():
    flat = solved(task="zipf-fit", frequencies=[4, 4, 4])
    assert (flat["alpha_loglog"], flat["alpha_mle"]) == ("0", "0")
    assert "Tied" in flat["remarks"][0]
    assert "sorted" in solved(task="zipf-fit", frequencies=[2, 9, 4])["remarks"][0]
    assert "impossible" in solved(task="heaps-predict", k=44, beta="0.49", tokens=10)["remarks"][0]


def test_solve_fits_a_long_frequency_list():
    found = solved(task="zipf-fit", frequencies=[round(1e9 / rank**1.1) for rank in range(1, 5001)])
    assert (value(found["alpha_loglog"]), value(found["alpha_mle"])) == pytest.approx((1.1, 1.1), abs=1e-4)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"task": "count", "text": " ... "}, "text"),
        ({"task": "count", "text": "a", "alpha": 1}, "alpha"),
        ({"task": "zipf-fit"}, "frequencies"),
        ({"task": "zipf-fit", "frequencies": []}, "frequencies"),
        ({"task": "zipf-fit", "frequencies": [5, 0]}, "frequencies"),
        ({"task": "zipf-fit", "frequencies": [5, 2], "base": 7}, "base"),
        ({"task": "zipf-fit", "frequencies": [3, 3], "predict_frequency": 1}, "predict_frequency"),
        ({"task": "zipf-two-point", "rank_frequency": [[1, 5], [2, 9]]}, "rank_frequency"),
        ({"task": "zipf-predict", "k": 5, "alpha": 10**9, "rank": 2}, "alpha"),
        ({"task": "zipf-predict", "k": 5, "alpha": 1, "rank": "1/2"}, "rank"),
        ({"task": "heaps-predict", "k": -1, "beta": "1/2", "tokens": 9}, "k"),
        ({"task": "heaps-two-point", "tokens_types": [[10, 5], [10, 6]]}, "tokens_types"),
        ({"task": "heaps-two-point", "tokens_types": [[30, 100], [300, 10000]]}, "tokens_types"),
        ({"task": "heaps-fit", "tokens_types": [[10, 5], [100]]}, "tokens_types"),
        ({"task": "heaps-fit", "tokens_types": [[10, 5], [100, 3], [1000, 50]]}, "tokens_types"),
    ],
)
def test_solve_names_the_field_of_impossible_data(fields, field):
    with pytest.raises(InputError, match=f"^{field}: "):
        solve("zipf-heaps", fields)


@pytest.mark.parametrize(
    ("text", "result", "expected"),
    [
        ("60\n30\n20\n", "alpha_loglog", "1"),
        ("word,count\nthe,60\n1984,30\nof,20\n", "k_loglog", "60"),
        ("count;word;rank\n60;the;10\n6;cat;100\n", "k_loglog", "600"),
        ("10,60\n100,6\n", "alpha_loglog", "1"),
        ("Types,Tokens\n30,100\n300,10000\n", "beta", "1/2"),
        ("100,30\n10000,300\n", "k", "3"),
    ],
)
def test_solve_reads_each_form_of_table(tmp_path, text, result, expected):
    path = tmp_path / "counts.csv"
    path.write_text(text)
    assert solved(**read_fields(find_method("zipf-heaps")[0], path))[result] == expected
