"""What each step can come to when any step on the way may be rounded to three significant figures.

A number's bound is an interval, a vector's is a tuple of them, and a discrete value's is the set of
its possibilities. Rounding and the operations are monotonic between their turning points, so the
ends of an interval cover every mixture of rounded and exact working.
"""

import itertools
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from mlrd_author.model import Operation
from mlrd_solvers import decimals, discrete
from mlrd_solvers.decimals import roundings, to_figures

_MOST_POSSIBILITIES = 256
_ZERO = Decimal(0)
_INCREASING = frozenset({"add", "max", "min", "sqrt", "exp", "ln", "tanh", "floor", "ceil"})


class Span(NamedTuple):
    low: Decimal
    high: Decimal

    @property
    def is_whole(self) -> bool:
        return self.low == self.high == self.low.to_integral_value()

    def holds(self, value: Decimal) -> bool:
        """Whether the value agrees, to three figures, with something in the span. A count must be exact."""
        if self.is_whole:
            return to_figures(value, 12) in {near for figures in range(3, 13) for near in roundings(self.low, figures)}
        # 0.1235 is a true rounding of 0.12348, although it would itself round to 0.124.
        given = max(3, min(len(value.normalize().as_tuple().digits), 12))
        return any(roundings(self.low, n)[0] <= to_figures(value, n) <= roundings(self.high, n)[1] for n in {3, given})


def hull(bounds: Sequence[Any]) -> Any:
    """The smallest bound that covers all of these, which are of one kind. None stands for undefined."""
    known = [bound for bound in bounds if bound is not None]
    if len(known) < 2:
        return known[0] if known else None
    if isinstance(known[0], Span):
        return Span(min(bound.low for bound in known), max(bound.high for bound in known))
    if isinstance(known[0], frozenset):
        return frozenset().union(*known)
    return tuple(hull(entries) for entries in zip(*known, strict=True))


def accepts(bound: Any, value: Any) -> bool:
    """`value` is a Decimal, a tuple of them, or a discrete value."""
    if bound is None:
        return False
    if isinstance(bound, Span):
        return bound.holds(value)
    if isinstance(bound, frozenset):
        return value in bound
    return len(bound) == len(value) and all(map(Span.holds, bound, value))


def _rounding(low: Decimal, high: Decimal) -> Span:
    if low == high:
        # Fifty-digit working leaves 1/3 * 3 just short of 1.
        near = to_figures(low, 40)
        if near == near.to_integral_value() and near.adjusted() < 12:
            return Span(near, near)
    return Span(min(low, roundings(low)[0]), max(high, roundings(high)[1]))


def _corners(op: str, first: Span, second: Span) -> Span:
    values = [decimals.apply(op, (a, b)) for a in set(first) for b in set(second)]
    return Span(min(values), max(values))


def _arithmetic(op: str, spans: list[Span]) -> Span:
    first = spans[0]
    if op in _INCREASING:
        lows, highs = zip(*spans, strict=True)
        if op == "sqrt" and highs[0] >= 0:
            lows = (max(lows[0], _ZERO),)
        low = decimals.apply(op, lows)
        return _rounding(low, low if lows == highs else decimals.apply(op, highs))
    if op == "mul":
        for span in spans[1:]:
            first = _rounding(*_corners(op, first, span))
        return first
    if op in ("neg", "abs"):
        values = [decimals.apply(op, (end,)) for end in first]
        return Span(_ZERO if op == "abs" and first.low < 0 < first.high else min(values), max(values))
    if op == "div" and spans[1].low <= 0 <= spans[1].high:
        raise ZeroDivisionError
    span = _corners(op, first, spans[1])
    return _rounding(min(span.low, _ZERO) if op == "pow" and first.low < 0 < first.high else span.low, span.high)


def _winners(operation: Operation, spans: list[Span]) -> frozenset[str]:
    if operation.op == "argmin":
        spans = [Span(span.high.copy_negate(), span.low.copy_negate()) for span in spans]
    bar = max(span.low for span in spans)
    return frozenset(name for name, span in zip(operation.names, spans, strict=True) if span.high >= bar)


def _decisions(operation: Operation, left: Span, right: Span) -> frozenset[str]:
    relation, then, otherwise = operation.names
    if relation[0] == ">":
        left, right = right, left
    holds: Callable[[Decimal, Decimal], bool] = Decimal.__le__ if "=" in relation else Decimal.__lt__
    return frozenset(then if holds(a, b) else otherwise for a, b in ((left.low, right.high), (left.high, right.low)))


@lru_cache(maxsize=4096)
def _given(fraction: str) -> Span:
    numerator, _, denominator = fraction.partition("/")
    value = decimals.ratio(int(numerator), int(denominator or 1))
    return _rounding(value, value)


def _bound(operation: Operation, args: list[Any]) -> Any:
    op, names = operation.op, operation.names
    if op == "switch":
        cases = dict(zip(names, args[1:], strict=False))
        default = args[-1] if len(args) > len(names) + 1 else None
        return hull([cases.get(choice, default) for choice in args[0] or ()])
    if None in args:
        return None
    if op in decimals.OPERATIONS:
        return _arithmetic(op, args)
    match op:
        case "num":
            return _given(names[0])
        case "step" | "quiet":
            return args[0]
        case "vector":
            return tuple(args)
        case "component":
            return args[0][int(names[0])]
        case "argmax" | "argmin":
            return _winners(operation, args)
        case "decide":
            return _decisions(operation, *args)
    possibilities = itertools.islice(itertools.product(*(sorted(arg) for arg in args)), _MOST_POSSIBILITIES)
    return frozenset(discrete.OPERATIONS[op](values, names) for values in possibilities)


def bound_of(operation: Operation, bounds: Sequence[Any]) -> Any:
    """One node's bound from those of the nodes before it; None where it is undefined."""
    try:
        return _bound(operation, [bounds[index] for index in operation.args])
    except (ArithmeticError, IndexError):
        return None


@lru_cache(maxsize=16)
def evaluate(working: tuple[Operation, ...]) -> Sequence[Any]:
    bounds: list[Any] = []
    for operation in working:
        bounds.append(bound_of(operation, bounds))
    return bounds
