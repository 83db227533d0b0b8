"""The marker, on small questions written here so that their numbers are known."""

from fractions import Fraction

import pytest

from mlrd_author import realise
from mlrd_author.drafts import Draft
from mlrd_author.family import CALCULATE, Rejected, Scenario, part
from mlrd_author.graph import Graph
from mlrd_author.marking.marker import mark_question
from mlrd_author.model import Question
from mlrd_author.planning import Plan, Slot
from mlrd_author.script import Script
from mlrd_solvers import working as w


def question_of(*steps, slips=(), marks=None):
    script = Script(marks=marks or len(steps))
    script.ask("Calculate.")
    script.answer(*steps, marks=script.marks)
    for step, wrong, why in slips:
        script.slip(step, wrong, why)
    spec = part("test.skill", CALCULATE, marks=script.marks)(question_of)
    draft = Draft(Plan(Scenario("test"), (Slot(spec, script.marks, ()),)), None, Script(), (Script(),), (script,))
    graph = Graph(draft)
    return Question(
        1, "test", "Test", "", "test", script.marks, 0, realise.parts_of(draft, graph, 1), (), tuple(graph.operations)
    )


def marked(question, *texts):
    return mark_question(question, {f"1a.{number}": text for number, text in enumerate(texts, 1)})[0]


def verdicts(question, *texts):
    return [each.verdict for each in marked(question, *texts).answers]


def verdict(value, text):
    return verdicts(question_of(value if isinstance(value, w.Step) else w.step("x", value)), text)[0]


@pytest.mark.parametrize(
    "text",
    [
        "0.0151",
        "0.01512",
        "378/25000",
        "1.51e-2",
        "1.51E-2",
        "1.51×10^-2",
        "1.51 x 10⁻²",
        ".0151",
        "0,0151",
        "1.512%",
        "189/12500 ≈ 0.0151",
        "p = 0.0151.",
    ],
)
def test_a_number_as_people_type_it(text):
    assert verdict(Fraction(189, 12500), text) == "correct"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(-1, 3), "−1/3"),
        (Fraction(1, 2), "50%"),
        (Fraction(3, 28), "3/4 * 1/7"),
        (w.sqrt(13), "sqrt(13)"),
        (w.sqrt(13), "√13"),
        (Fraction(3, 2), "1½"),
        (Fraction(3, 2), "1 1/2"),
        (1234567, "1,234,567"),
        (12500, "12 500"),
        (w.log(3, 2), "log2(3)"),
        (-4, "-2^2"),
        (110, "£110"),
        (Fraction(51, 80), "0.637"),
        (Fraction(51, 80), "0.638"),
        (Fraction(1174898, 10), "117500"),
        (Fraction(12348, 100000), "0.1235"),
    ],
)
def test_expressions_are_read_as_meant(value, text):
    assert verdict(value, text) == "correct"


@pytest.mark.parametrize(
    "text", ["1/0", "nan", "inf", "9^9^9", "abc", "1,234", "log(8)", "__import__('os')", "1/2(3)", "(" * 500, "1 2"]
)
def test_what_cannot_be_read_is_not_wrong(text):
    question = question_of(w.step("x", 3), w.step("y", 4))
    assert verdicts(question, text, "4") == ["unreadable", "correct"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(Fraction(32, 10**10), "0"), (Fraction(189, 12500), "0.0153"), (1237, "1238"), (12, "12.04"), (0, "0.001")],
)
def test_tolerance_is_relative_and_counts_are_exact(value, text):
    assert verdict(value, text) == "wrong"


def test_rounding_on_the_way_is_allowed_for():
    observed = w.probability("A", w.frac(31, 40))
    chance = w.probability("E", w.frac(35, 40) * w.frac(34, 40) + w.frac(5, 40) * w.frac(6, 40))
    question = question_of(observed, chance, w.step("k", (observed - chance) / (1 - chance)))
    assert [verdicts(question, "", "", kappa)[2] for kappa in ("0.0526", "0.0506", "0.045")] == [
        "correct",
        "correct",
        "wrong",
    ]


@pytest.fixture
def chain():
    first = w.probability("a", w.frac(2, 7))
    second = w.probability("b", first * w.num("0.4"))
    third = w.probability("c", second * w.num("0.3"))
    larger = w.choice("d", w.argmax({"mine": third, "theirs": w.num("0.04")}))
    return question_of(
        first,
        second,
        third,
        larger,
        slips=[(second, first + w.num("0.4"), "added"), (third, third * 1, "done nothing")],
    )


@pytest.mark.parametrize("later", [("6/35", "9/175"), ("0.171", "0.0513"), ("0.172", "0.0514"), ("", "0.0514")])
def test_an_error_is_paid_for_once_however_it_is_carried(chain, later):
    result = marked(chain, "0.429", *later, "mine")
    assert [each.verdict for each in result.answers[2:]] == ["follow-through"] * 2
    assert result.answers[0].verdict == "wrong"
    assert result.answers[3].origins == ("1a.1",)


@pytest.mark.parametrize(("first", "second"), [("", "0"), ("0", "0"), ("1", "0.4"), ("7", "2.8")])
def test_nothing_follows_from_a_trivial_or_impossible_value(chain, first, second):
    assert verdicts(chain, first, second)[1] == "wrong"


def test_a_slip_is_named_even_on_the_students_own_numbers(chain):
    assert marked(chain, "2/7", "0.686").answers[1].note == "You have added."
    assert verdicts(chain, "0.1", "0.5")[1] == "slip"
    assert chain.parts[0].answers[2].slips == ()


def test_a_group_earns_its_share_rounded_down():
    question = question_of(*(w.step(f"x_{n}", n + 10) for n in range(5)), marks=2)
    assert [marked(question, *map(str, range(10, 10 + right))).score for right in range(6)] == [0, 0, 0, 1, 1, 2]


def test_a_centroid_follows_the_students_own_cluster():
    cluster = w.name_set("C", "AB", "ABC")
    inside = {name: w.contains(cluster, name) for name in "ABC"}
    size = w.total(w.when(inside[name], "yes", 1) for name in "ABC")
    mean = w.total(w.when(inside[name], "yes", x) for name, x in zip("ABC", (1, 3, 8), strict=True)) / size
    assert verdicts(question_of(cluster, w.vector("m", [mean, 5])), "a, b and c", "(4, 5)") == [
        "wrong",
        "follow-through",
    ]


@pytest.mark.parametrize(
    ("step", "right", "wrong"),
    [
        (w.path("p", "AB", "ABC"), ["A->B", "a b", "AB", "A → B", "(A, B)", "A-B"], ["BA", "ABB"]),
        (w.path("p", ["wet", "very dry"], ["wet", "very dry"]), ["Wet, Very Dry", "WV"], ["wet wet"]),
        (w.choice("c", "not significant", ["significant", "not significant"]), ["Not Significant."], ["significant"]),
        (w.choice("c", w.decide(1, "<", 2)), ["YES", "y", "true"], ["no"]),
        (w.edge("e", "B-C", "ABC"), ["CB", "c–b", "(B, C)"], ["A-B"]),
        (w.edge_set("e", ["A-B", "C-D"], "ABCD"), ["DC, BA", "{A-B, C-D}", "ab and cd"], ["AB", "none"]),
        (w.edge_set("e", ["A->B"], "AB", directed=True), ["A→B", "AB"], ["B->A"]),
        (w.edge_set("e", [], "AB"), ["none", "∅"], ["AB"]),
        (w.partition("z", ["AB", "CDE"]), ["{E, D, C}, {B, A}", "AB | CDE", "cde, ab", "AB CDE"], ["ABC, DE"]),
        (w.partition("z", ["ABC"]), ["A, B, C", "{C, B, A}"], ["{A}, {B}, {C}", "A | B | C"]),
        (
            w.vector("v", [Fraction(3, 2), -2]),
            ["(1.5, -2)", "[3/2,−2]", "1,5; -2", "1.5 -2", "(1.5, -2)^T"],
            ["(-2, 1.5)"],
        ),
    ],
)
def test_every_kind_of_answer(step, right, wrong):
    assert {text: verdict(step, text) for text in right + wrong} == dict.fromkeys(right, "correct") | dict.fromkeys(
        wrong, "wrong"
    )


def test_a_decision_that_rounding_could_turn_is_never_set():
    with pytest.raises(Rejected):
        question_of(w.choice("c", w.argmax({"a": w.frac(1, 3) * 2, "b": w.num("0.6665")})))
