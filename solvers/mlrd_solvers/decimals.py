"""The operations of working, on long decimals. They print irrational values and drive the marker."""

import decimal
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache, lru_cache, reduce

LONG = decimal.Context(prec=50, Emax=10**6, Emin=-(10**6))
MAX_BINOMIAL = 100_000


@cache
def _figures(count: int, rounding: str = decimal.ROUND_HALF_UP) -> decimal.Context:
    return decimal.Context(prec=count, rounding=rounding, Emax=LONG.Emax, Emin=LONG.Emin)


def to_figures(value: Decimal, count: int = 3) -> Decimal:
    """Round to significant figures as students do: halves go away from zero."""
    return _figures(count).plus(_figures(40).plus(value))


def roundings(value: Decimal, count: int = 3) -> tuple[Decimal, Decimal]:
    """The lower and the higher rounding, which differ at an exact half: some calculators take 0.6375 to 0.637."""
    near = _figures(40).plus(value)
    away, towards = _figures(count).plus(near), _figures(count, decimal.ROUND_HALF_DOWN).plus(near)
    return (towards, away) if towards < away else (away, towards)


def ratio(numerator: int, denominator: int) -> Decimal:
    return LONG.divide(Decimal(numerator), Decimal(denominator))


def _add(*terms: Decimal) -> Decimal:
    total = reduce(LONG.add, terms, Decimal(0))
    # What is left when large terms cancel is rounding error, not a value.
    if total and total.adjusted() < max(term.adjusted() for term in terms if term) - 42:
        return Decimal(0)
    return total


@lru_cache(maxsize=4096)
def _ln(value: Decimal) -> Decimal:
    if value <= 0:
        raise ArithmeticError("the log of a number that is not positive")
    return LONG.ln(value)


def _tanh(value: Decimal) -> Decimal:
    shrunk = LONG.exp(LONG.multiply(-2, value.copy_abs()))
    return LONG.divide(LONG.subtract(1, shrunk), LONG.add(1, shrunk)).copy_sign(value)


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    if not exponent:
        return Decimal(1)
    if exponent == exponent.to_integral_value() or base <= 0:
        return LONG.power(base, exponent)
    return LONG.exp(LONG.multiply(exponent, _ln(base)))


def _choose(n: Decimal, k: Decimal) -> Decimal:
    if not (0 <= n <= MAX_BINOMIAL and 0 <= k <= MAX_BINOMIAL and n == int(n) and k == int(k)):
        raise ArithmeticError("a binomial coefficient needs whole numbers")
    return LONG.create_decimal(math.comb(int(n), int(k)))


OPERATIONS: dict[str, Callable[..., Decimal]] = {
    "add": _add,
    "sub": lambda a, b: _add(a, b.copy_negate()),
    "mul": lambda *factors: reduce(LONG.multiply, factors, Decimal(1)),
    "div": LONG.divide,
    "neg": LONG.minus,
    "pow": _power,
    "sqrt": LONG.sqrt,
    "exp": LONG.exp,
    "ln": _ln,
    "log": lambda value, base: LONG.divide(_ln(value), _ln(base)),
    "tanh": _tanh,
    "abs": LONG.abs,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "floor": lambda value: to_figures(value, 40).to_integral_value(decimal.ROUND_FLOOR),
    "ceil": lambda value: to_figures(value, 40).to_integral_value(decimal.ROUND_CEILING),
    "choose": _choose,
}


def apply(operation: str, values: Sequence[Decimal]) -> Decimal:
    """Raises ArithmeticError where the result is undefined or infinite."""
    result = OPERATIONS[operation](*values)
    if not result.is_finite():
        raise ArithmeticError("an infinite result")
    return result
