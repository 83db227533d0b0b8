"""How numbers are printed: exactly where that is short, and to significant figures."""

import decimal
from decimal import Decimal
from functools import lru_cache
from typing import Any

from mlrd_solvers import decimals

FIGURES = 3
_SHORT_DECIMAL = 6  # Significant figures that a decimal may have and still be printed whole.
_SHORT_FRACTION = 10**5
_PRINTABLE_FRACTION = 10**6
_FRACTION_AMONG_DECIMALS = 1000


def long_form(number: Any) -> Decimal:
    """A sympy Rational, a Fraction, an int or a Decimal, as a long Decimal."""
    return number if isinstance(number, Decimal) else decimals.ratio(number.numerator, number.denominator)


def is_whole(number: Any) -> bool:
    return not isinstance(number, Decimal) and number.denominator == 1 and abs(number.numerator) < 10**15


def ends_within(number: Any, figures: int) -> bool:
    """Whether the number is exactly a decimal of that many significant figures."""
    long = long_form(number)
    return not isinstance(number, Decimal) and decimals.to_figures(long, figures) == long


def rounded(number: Any, figures: int = FIGURES) -> str:
    """Text such as 0.0151, 0.500 for 0.4999, 0.5 for a half, or 3.20e-9. Whole numbers stay whole."""
    if is_whole(number):
        return str(number.numerator)
    value = decimals.to_figures(long_form(number), figures)
    if ends_within(number, figures):
        value = value.normalize()
    else:
        value = value.quantize(Decimal(1).scaleb(value.adjusted() - figures + 1, decimals.LONG), context=decimals.LONG)
    return format(value, "f") if -5 < value.adjusted() < 7 else format(value, "e").replace("e+", "e")


def to_places(number: Any, places: int) -> str:
    """Halves round away from zero, and nothing prints as minus zero."""
    long = decimals.to_figures(long_form(number), 40)
    value = long.quantize(Decimal(1).scaleb(-places), decimal.ROUND_HALF_UP, decimals.LONG)
    return format(value if value else value.copy_abs(), "f")


def decimal_latex(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return "-" * (text[0] == "-") + rf"{{{mantissa.lstrip('-')} \times 10^{{{exponent}}}}}"
    digits = mantissa.removeprefix("-")
    return f"{int(mantissa):,}".replace(",", r"\,") if digits.isdigit() and len(digits) > 4 else mantissa


def fraction_latex(number: Any) -> str:
    if is_whole(number):
        return decimal_latex(str(number.numerator))
    sign = "-" if number.numerator < 0 else ""
    return rf"{sign}\frac{{{abs(number.numerator)}}}{{{number.denominator}}}"


def _fits(number: Any, limit: int) -> bool:
    return not isinstance(number, Decimal) and max(abs(number.numerator), number.denominator) < limit


def exact_latex(number: Any, in_decimals: bool, limit: int = _PRINTABLE_FRACTION) -> str | None:
    """The exact value, or None when it is irrational or too long to help anyone."""
    if is_whole(number):
        return fraction_latex(number)
    short = ends_within(number, _SHORT_DECIMAL)
    if short and (in_decimals or not _fits(number, limit)):
        return decimal_latex(rounded(number, _SHORT_DECIMAL))
    if in_decimals and ends_within(number, 20):
        return None
    return fraction_latex(number) if _fits(number, _FRACTION_AMONG_DECIMALS if in_decimals else limit) else None


@lru_cache(maxsize=2048, typed=True)
def value_latex(number: Any, in_decimals: bool) -> str:
    """A value as later working uses it. A fourth figure keeps the printed arithmetic true to three."""
    return exact_latex(number, in_decimals, _SHORT_FRACTION) or decimal_latex(rounded(number, FIGURES + 1))


@lru_cache(maxsize=2048, typed=True)
def result_latex(number: Any, in_decimals: bool) -> str:
    """A final result: exact where it can be, then to three significant figures."""
    exact, short = exact_latex(number, in_decimals), decimal_latex(rounded(number))
    if exact is None or exact == short:
        return short
    return exact + (" = " if ends_within(number, FIGURES) else r" \approx ") + short
