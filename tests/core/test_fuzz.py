"""The parsers that the project wrote accept their input or refuse it clearly, and never crash."""

import contextlib
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from support import answers_of

from mlrd_author import make_paper
from mlrd_author.errors import FamilyError, InputError
from mlrd_author.marking.expressions import Unreadable, read_number
from mlrd_author.marking.marker import mark_question
from mlrd_author.marking.sheet import read_sheet
from mlrd_author.maths.to_text import formula_text, text_of
from mlrd_author.maths.to_typst import formula_typst
from mlrd_author.prose import say
from mlrd_author.recipe import code_stem, parse_code

many = settings(max_examples=400)


def texts(pieces):
    return st.lists(st.sampled_from([*pieces.split(), " "]) | st.characters(codec="utf-8"), max_size=14).map("".join)


NUMBERS = texts(
    "0 1 9 99 999999 . , e e9999 e-9999 - + * / ^ ( ) % sqrt ln log2 exp tanh floor pi ² ½ √ = A B none { } |"
)


@many
@given(NUMBERS)
def test_numbers(text):
    with contextlib.suppress(Unreadable):
        value = read_number(text)
        assert isinstance(value, Decimal)
        assert value.is_finite()


@settings(max_examples=60)
@given(
    st.integers(0, 5), st.lists(NUMBERS | st.sampled_from(["1e9999", "-1e-9999", "0", "-3", "(1e999, 0)"]), min_size=9)
)
def test_whatever_is_typed_gets_a_verdict(seed, typed):
    for question in make_paper(seed, topics=["agreement", "clustering", "language-laws"]).questions:
        labels = [answer.label for answer in answers_of(question)]
        parts = mark_question(question, dict(zip(labels, typed * 9, strict=False)))
        assert [each.answer.label for part in parts for each in part.answers] == labels


@many
@given(texts("7 12 - -- w we hard easy hm nb hm6x3 hm99 hm0x999 . all K3QFA 1ABCDEF P"))
def test_codes(text):
    with contextlib.suppress(InputError):
        recipe, check = parse_code(text)
        if stem := code_stem(recipe):
            assert parse_code(f"{stem}-00000")[0] == recipe
        assert check


@many
@given(texts("7c.3 7c (ii) = : # Paper 7-K3QFA \n 0.5 , ;"))
def test_answer_files(text):
    with contextlib.suppress(InputError):
        assert all(label[0].isdigit() for label in read_sheet(text, "answers.txt").typed)


@many
@given(texts(r"$ * ** ` { } {x} {X:a} {x:s} {n:2dp} {x.y} {z} {x:nth} @x @{n:%} @z \ \frac ^ _ word ' ~"))
def test_prose(template):
    with contextlib.suppress(FamilyError):
        assert isinstance(text_of(say(template, x="$5*", n=3)), str)


@many
@given(texts(r"x 1 { } ^ _ \frac \left \right ( ) . \text{a} \sqrt \not \begin{cases} \end{cases} & \\ \, -"))
def test_formulas(latex):
    with contextlib.suppress(FamilyError):
        assert isinstance(formula_text(latex) + formula_typst(latex), str)
