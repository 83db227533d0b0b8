"""The graph of working: nodes that keep the shape of a calculation, and their exact values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, Literal, TypeAlias

import sympy
from sympy import Rational

from mlrd_solvers import decimals
from mlrd_solvers.discrete import Kind
from mlrd_solvers.errors import Unsolvable

Operand: TypeAlias = "Node | int | Fraction | Rational"
Domain = Literal["real", "positive", "probability", "count"]
MAX_POWER_BITS = 2_000_000

_EXACT: dict[str, Callable[..., Any]] = {
    "add": lambda *terms: reduce(add, terms),
    "sub": lambda a, b: a - b,
    "mul": lambda *factors: reduce(mul, factors),
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "pow": lambda a, b: a**b,
    "sqrt": sympy.sqrt,
    "exp": sympy.exp,
    "ln": sympy.log,
    "log": sympy.log,
    "tanh": sympy.tanh,
    "abs": abs,
    "max": sympy.Max,
    "min": sympy.Min,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "choose": sympy.binomial,
}
_KEEP_RATIONALS = {op: _EXACT[op] for op in ("add", "sub", "mul", "div", "neg", "abs", "floor", "ceil", "choose")}
_KEEP_RATIONALS |= {"max": lambda *values: max(values), "min": lambda *values: min(values)}


class Node:
    """One operation and its arguments. Nodes are compared and hashed by identity.

    `result` is a sympy Rational, a 50-digit Decimal when the value is irrational, a name or a tuple
    when it is discrete, and None when it holds a variable. `value` is always exact.
    """

    __slots__ = ("_exact", "args", "in_decimals", "names", "op", "result")

    def __init__(self, op: str, args: tuple[Node, ...], result: Any, names: tuple[str, ...] = ()) -> None:
        self.op, self.args, self.result, self.names = op, args, result, names
        self.in_decimals: bool = True in [arg.in_decimals for arg in args]
        self._exact: Any = None

    @property
    def value(self) -> Any:
        """A sympy expression, a name, or a tuple of those."""
        if self.op == "vector":
            return tuple(arg.value for arg in self.args)
        if isinstance(self.result, Rational | str):
            return self.result
        if self._exact is None:
            self._exact = self._expression()
        return self._exact

    def _expression(self) -> Any:
        if self.op in _EXACT:
            return _EXACT[self.op](*(arg.value for arg in self.args))
        if self.op == "variable":
            return sympy.Symbol(self.names[0], positive=True) if self.names[1:] else sympy.Symbol(self.names[0])
        if self.op == "pi":
            return sympy.pi
        if self.op == "component":
            return self.args[0].value[int(self.names[0])]
        return self.source.value if self.source is not self else self.result

    @property
    def source(self) -> Node:
        """The node whose value a step, a `quiet` or a `switch` passes on; otherwise this one."""
        if self.op == "switch":
            choice = self.args[0].result
            return self.args[1 + self.names.index(choice)] if choice in self.names else self.args[-1]
        return self.args[0] if self.op in ("step", "quiet") else self

    @property
    def approx(self) -> Decimal:
        return approximate(self.result)

    def __float__(self) -> float:
        return float(self.approx)

    def __int__(self) -> int:
        return int(self.result)

    def __add__(self, other: Operand) -> Node:
        return operate("add", *(self.args if self.op == "add" else (self,)), other)

    def __radd__(self, other: Operand) -> Node:
        return operate("add", other, self)

    def __sub__(self, other: Operand) -> Node:
        return operate("sub", self, other)

    def __rsub__(self, other: Operand) -> Node:
        return operate("sub", other, self)

    def __mul__(self, other: Operand) -> Node:
        return operate("mul", self, other)

    def __rmul__(self, other: Operand) -> Node:
        return operate("mul", other, self)

    def __truediv__(self, other: Operand) -> Node:
        return operate("div", self, other)

    def __rtruediv__(self, other: Operand) -> Node:
        return operate("div", other, self)

    def __pow__(self, other: Operand) -> Node:
        return operate("pow", self, other)

    def __rpow__(self, other: Operand) -> Node:
        return operate("pow", other, self)

    def __neg__(self) -> Node:
        return operate("neg", self)

    def __abs__(self) -> Node:
        return operate("abs", self)

    def __lt__(self, other: Operand) -> bool:
        return compare(self, num(other)) < 0

    def __le__(self, other: Operand) -> bool:
        return compare(self, num(other)) <= 0

    def __gt__(self, other: Operand) -> bool:
        return compare(self, num(other)) > 0

    def __ge__(self, other: Operand) -> bool:
        return compare(self, num(other)) >= 0

    def __repr__(self) -> str:
        return f"<{self.op} {self.result}>"

    # Makes `Rational * node` come here, where sympy would otherwise turn the node into a float.
    _op_priority = 100.0

    def _sympy_(self) -> Any:
        raise sympy.SympifyError(self)


class Step(Node):
    """A named result: a line of working, and something that a candidate can be asked for."""

    __slots__ = ("domain", "formula", "kind", "options", "symbol")

    def __init__(
        self,
        symbol: str,
        expression: Node,
        formula: str = "",
        *,
        kind: Kind = "number",
        domain: Domain = "real",
        options: Iterable[str] = (),
    ) -> None:
        super().__init__("step", (expression,), expression.result)
        self.symbol, self.formula, self.kind, self.domain = symbol, formula, kind, domain
        self.options = tuple(options)

    @property
    def expression(self) -> Node:
        return self.args[0]


def approximate(result: Any) -> Decimal:
    return result if isinstance(result, Decimal) else decimals.ratio(result.p, result.q)


def compare(first: Node, second: Node) -> int:
    a, b = first.result, second.result
    if isinstance(a, Decimal) or isinstance(b, Decimal):
        gap: Decimal | int = decimals.apply("sub", (first.approx, second.approx))
    else:
        gap = a.p * b.q - b.p * a.q
    return (gap > 0) - (gap < 0)


@lru_cache(maxsize=1024)
def _whole(value: int) -> Node:
    return Node("num", (), sympy.Integer(value))


def num(value: Operand | str) -> Node:
    """A given number. A string such as "0.35" is read exactly, and prints as a decimal."""
    if isinstance(value, Node):
        return value
    if type(value) is int:
        return _whole(value)
    if isinstance(value, str):
        return dec(Fraction(value)) if "." in value else num(Fraction(value))
    if isinstance(value, Rational):
        return Node("num", (), value)
    if isinstance(value, int | Fraction):
        return Node("num", (), Rational(value.numerator, value.denominator))
    raise TypeError(f"{value!r} is not exact: use an int, a Fraction, a Rational or a decimal in a string")


def dec(value: Operand | str) -> Node:
    """The same number, printed (with all that is computed from it) as a decimal where that is short."""
    node = Node("quiet", (value,), value.result) if isinstance(value, Node) else Node("num", (), num(value).result)
    node.in_decimals = True
    return node


def operate(op: str, *operands: Operand) -> Node:
    args = tuple([operand if isinstance(operand, Node) else num(operand) for operand in operands])
    return Node(op, args, _evaluate(op, [arg.result for arg in args]))


def _evaluate(op: str, results: list[Any]) -> Any:
    if all(isinstance(result, Rational) for result in results):
        if op == "div" and not results[1].p:
            raise Unsolvable("the working divides by zero")
        if op in _KEEP_RATIONALS:
            return _KEEP_RATIONALS[op](*results)
        base = results[0]
        if op == "pow" and results[1].q == 1 and base.p:
            if abs(results[1].p) * max(base.p.bit_length(), base.q.bit_length()) > MAX_POWER_BITS:
                raise Unsolvable("a power in the working is too large to compute exactly")
            return base ** results[1]
    elif any(result is None for result in results):
        return None
    try:
        long = decimals.apply(op, [approximate(result) for result in results])
    except ArithmeticError:
        raise Unsolvable(f"the working takes '{op}' of a number for which it is undefined") from None
    if op in ("max", "min"):
        return next(result for result in results if approximate(result) == long)
    return _recognise(long)


def _recognise(long: Decimal) -> Any:
    """Logs and roots often cancel: log 10 / log 100 is 1/2. Forty matching digits identify that."""
    if not long:
        return Rational(0)
    if abs(long.adjusted()) > 15:
        return long
    near = Fraction(long).limit_denominator(10**9)
    if near and decimals.to_figures(decimals.ratio(near.numerator, near.denominator), 40) == (
        decimals.to_figures(long, 40)
    ):
        return Rational(near.numerator, near.denominator)
    return long


def walk(roots: Iterable[Node], below: Callable[[Node], Iterable[Node]] = lambda node: node.args) -> Iterator[Node]:
    """Each node once, after everything that it depends on."""
    seen: set[Node] = set()
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        parent, waiting = stack[-1]
        for node in waiting:
            if node not in seen:
                seen.add(node)
                if node.args:
                    stack.append((node, iter(below(node))))
                    break
                yield node
        else:
            stack.pop()
            if parent is not None:
                yield parent
