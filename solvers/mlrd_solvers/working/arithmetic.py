"""Building numeric working: named steps, functions, sums and vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from mlrd_solvers.working.nodes import Domain, Node, Operand, Step, dec, num, operate

PI = Node("pi", (), Decimal("3.1415926535897932384626433832795028841971693993751"))


def step(symbol: str, expression: Operand, formula: str = "", *, domain: Domain = "real") -> Step:
    """Name a result. `symbol` and `formula` are LaTeX; later working prints the step as its value."""
    return Step(symbol, num(expression), formula, domain=domain)


def probability(symbol: str, expression: Operand, formula: str = "") -> Step:
    """A step that lies between 0 and 1. The marker follows nothing through from a value outside."""
    return step(symbol, expression, formula, domain="probability")


def count(symbol: str, expression: Operand, formula: str = "") -> Step:
    """A step that is a whole number, zero or more."""
    return step(symbol, expression, formula, domain="count")


def quiet(expression: Operand) -> Node:
    """Prints as its value alone, for arithmetic that is too small to show."""
    node = num(expression)
    return Node("quiet", (node,), node.result)


def hundredths(count: int) -> Node:
    """A given number that prints as a decimal: 35 is 0.35."""
    return dec(Fraction(count, 100))


def _gather(op: str, operands: Iterable[Operand], empty: int) -> Node:
    nodes = [num(operand) for operand in operands] or [num(empty)]
    return operate(op, *nodes) if len(nodes) > 1 else nodes[0]


def total(terms: Iterable[Operand]) -> Node:
    return _gather("add", terms, 0)


def product(factors: Iterable[Operand]) -> Node:
    return _gather("mul", factors, 1)


def maximum(values: Iterable[Operand]) -> Node:
    return _gather("max", values, 0)


def minimum(values: Iterable[Operand]) -> Node:
    return _gather("min", values, 0)


def mean(values: Sequence[Operand]) -> Node:
    return total(values) / len(values)


def frac(numerator: Operand, denominator: Operand) -> Node:
    """A quotient that prints as written, without cancelling."""
    return operate("div", numerator, denominator)


def dot(first: Iterable[Operand], second: Iterable[Operand]) -> Node:
    return total(num(a) * b for a, b in zip(first, second, strict=True))


def sqrt(value: Operand) -> Node:
    return operate("sqrt", value)


def exp(value: Operand) -> Node:
    return operate("exp", value)


def ln(value: Operand) -> Node:
    return operate("ln", value)


def log(value: Operand, base: int) -> Node:
    return operate("log", value, base)


def tanh(value: Operand) -> Node:
    return operate("tanh", value)


def sigmoid(value: Operand) -> Node:
    return 1 / (1 + exp(-num(value)))


def floor(value: Operand) -> Node:
    return operate("floor", value)


def ceil(value: Operand) -> Node:
    return operate("ceil", value)


def choose(n: Operand, k: Operand) -> Node:
    return operate("choose", n, k)


def vector(symbol: str, entries: Iterable[Operand], formula: str = "") -> Step:
    """Several numbers that a candidate gives as one answer, such as a centroid."""
    nodes = tuple(num(entry) for entry in entries)
    return Step(symbol, Node("vector", nodes, tuple(node.result for node in nodes)), formula, kind="vector")


def components(of: Step) -> tuple[Node, ...]:
    """A vector's entries. Working built on these follows through from the candidate's vector."""
    return tuple(Node("component", (of,), entry, (str(index),)) for index, entry in enumerate(of.result))


def variable(symbol: str, *, positive: bool = False) -> Node:
    """An unknown, for derivations. `symbol` is LaTeX."""
    return Node("variable", (), None, (symbol, "positive") if positive else (symbol,))


@dataclass(frozen=True)
class Derivation:
    """`subject` (LaTeX) equals each line in turn. A line is an expression and the reason for it."""

    subject: str
    lines: Sequence[tuple[Node, str]]
