from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mlrd_author.errors import FamilyError
from mlrd_author.marking.expressions import read_number
from mlrd_author.maths import notation, numbers, typed
from mlrd_author.maths.parse import parse
from mlrd_author.maths.to_text import formula_text, text_of
from mlrd_author.prose import say
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import argmax, choice, frac, ln, log, maximum, num, sqrt, step, tied, total, when

fractions = st.fractions(min_value=-50, max_value=50, max_denominator=30)
expressions = st.recursive(
    fractions.map(lambda value: (num(value), value)),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda pair: (pair[0][0] + pair[1][0], pair[0][1] + pair[1][1])),
        st.tuples(inner, inner).map(lambda pair: (pair[0][0] - pair[1][0], pair[0][1] - pair[1][1])),
        st.tuples(inner, inner).map(lambda pair: (pair[0][0] * pair[1][0], pair[0][1] * pair[1][1])),
        inner.map(lambda one: (one[0] ** 2, one[1] ** 2)),
        inner.map(lambda one: (-one[0], -one[1])),
    ),
    max_leaves=6,
)


@given(expressions)
def test_a_graph_has_the_value_of_its_arithmetic_and_prints_as_that(pair):
    node, expected = pair
    assert node.value == sympy.Rational(expected)
    assert float(read_number(formula_text(notation.substitution(node)))) == pytest.approx(float(expected), abs=1e-9)


def test_working_keeps_its_shape():
    estimate = step("p", frac(num(2) + 1, num(7) + 2), r"\frac{c + 1}{n + |V|}")
    assert formula_text(notation.line(estimate, box=True)) == "p = (c + 1)/(n + |V|) = (2 + 1)/(7 + 2) = ⟦1/3 ≈ 0.333⟧"
    assert formula_text(notation.substitution(estimate * num("0.25"))) == "1/3 × 0.25"


def test_logs_and_roots_stay_exact():
    assert (ln(10) / ln(100)).value == sympy.Rational(1, 2)
    assert (sqrt(13) ** 2).value == 13
    entropy = step("H", -log(frac(1, 3), 2) + sqrt(2))
    assert sympy.simplify(entropy.value - sympy.log(3, 2) - sympy.sqrt(2)) == 0
    assert typed.exact(entropy, "number") == "((-log2((1/3))) + sqrt(2))"


def test_undefined_and_inexact_numbers_are_refused():
    for undefined in (lambda: frac(1, 0), lambda: ln(0), lambda: sqrt(-1), lambda: num(9) ** (num(9) ** 9)):
        with pytest.raises(Unsolvable):
            undefined()
    with pytest.raises(TypeError):
        num(1) * 0.1
    assert (sympy.Rational(1, 3) * maximum([2, 3])).op == "mul"


def test_ties_are_reported_and_inactive_terms_are_not_printed():
    assert tied(argmax({"a": 2, "b": 1, "c": frac(4, 2)})) == ("a", "c")
    side = choice("s", "left", ["left", "right"])
    assert notation.substitution(total([when(side, "left", 3), when(side, "right", 5), 4])) == "3 + 4"


@pytest.mark.parametrize(
    ("value", "text"), [(Fraction(1, 8), "0.13"), (Fraction(107, 40), "2.68"), (Fraction(-1, 1000), "0.00")]
)
def test_halves_round_as_students_round_them(value, text):
    assert numbers.to_places(value, 2) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("189/12500", "0.0151"),
        ("4999/10000", "0.500"),
        ("1/2", "0.5"),
        ("-1/3", "-0.333"),
        ("1237", "1237"),
        ("1/312400000", "3.20e-9"),
    ],
)
def test_three_significant_figures(value, text):
    assert numbers.rounded(Fraction(value)) == text


def test_a_placeholder_stays_text():
    prose = say(
        "{Item:a} costs {price}, so $@n < @name$ for {n:words} day{n:s}.",
        item="egg",
        price="$5 *each*",
        n=3,
        name="50%",
    )
    assert text_of(prose) == "An egg costs $5 *each*, so 3 < 50% for three days."
    assert [run.kind for run in prose.runs].count("maths") == 1


@pytest.mark.parametrize(
    "latex", [r"\input{x}", r"\text{\input{x}}", "x^^5cinput", "a $ b", "{a", "a % b", r"\begin{document}"]
)
def test_a_formula_holds_no_raw_latex(latex):
    with pytest.raises(FamilyError):
        parse(latex)
