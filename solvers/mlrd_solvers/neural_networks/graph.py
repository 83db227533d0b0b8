"""Computation graphs: values forwards, then derivatives backwards."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Step, exp, ln, maximum, minimum, num, quiet, sqrt, step, tex_word, total

from .units import ACTIVATIONS, indicator, partial

MOST_DIGITS = 1000  # Repeated squaring would otherwise fill the memory.
_LONGEST_FORMULA = 3  # Terms of the chain rule.


@dataclass(frozen=True)
class Rule:
    """`slopes` has a function for each input, of the gate's output and then its inputs. The strings are LaTeX."""

    sign: str
    formula: str
    apply: Callable[..., Node]
    slopes: tuple[Callable[..., Node], ...]


def _unit(name: str, sign: str) -> Rule:
    unit = ACTIVATIONS[name]
    return Rule(sign, unit.formula, unit.apply, (lambda out, a: unit.slope(a, out),))


def _power_slope(_: Node, base: Node, power: Node) -> Node:
    if power.result in (0, 1):
        return power
    return power * (base if power.result == 2 else base ** quiet(power - 1))


RULES = {
    "add": Rule("+", "{0} + {1}", operator.add, (lambda *_: num(1), lambda *_: num(1))),
    "sub": Rule("-", "{0} - {1}", operator.sub, (lambda *_: num(1), lambda *_: num(-1))),
    "mul": Rule(r"\times", r"{0} \times {1}", operator.mul, (lambda _, a, b: b, lambda _, a, b: a)),
    "div": Rule(r"\div", "{0} / {1}", operator.truediv, (lambda _, a, b: 1 / b, lambda _, a, b: -(a / b**2))),
    "pow": Rule("", "{{{0}}}^{{{1}}}", operator.pow, (_power_slope,)),
    "neg": Rule("-", "-{0}", operator.neg, (lambda *_: num(-1),)),
    "exp": Rule(r"\exp", r"\exp({0})", exp, (lambda out, _: out,)),
    "ln": Rule(r"\ln", r"\ln {0}", ln, (lambda _, a: 1 / a,)),
    "sqrt": Rule(r"\text{sqrt}", r"\sqrt{{{0}}}", sqrt, (lambda out, _: 1 / (2 * out),)),
    "tanh": _unit("tanh", r"\tanh"),
    "sigmoid": _unit("sigmoid", r"\sigma"),
    "relu": _unit("relu", r"\text{relu}"),
    "max": Rule(
        r"\max",
        r"\max({0}, {1})",
        lambda *pair: maximum(pair),
        (lambda _, a, b: indicator(a, ">=", b), lambda _, a, b: indicator(a, "<", b)),
    ),
    "min": Rule(
        r"\min",
        r"\min({0}, {1})",
        lambda *pair: minimum(pair),
        (lambda _, a, b: indicator(a, "<=", b), lambda _, a, b: indicator(a, ">", b)),
    ),
}


def symbol(name: str) -> str:
    """LaTeX for a name: x1 gets a subscript, and a word is set in italics."""
    if found := re.fullmatch(r"([A-Za-z])_?([0-9]*)", name):
        return f"{found[1]}_{{{found[2]}}}" if found[2] else found[1]
    return tex_word(name)


def entry_symbol(entry: str | Node) -> str:
    """LaTeX for one of a gate's inputs."""
    if isinstance(entry, str):
        return symbol(entry)
    digits = format(entry.approx, "f")
    return f"({digits})" if entry < 0 else digits


@dataclass(frozen=True)
class Gate:
    """One operation. An input is a constant, or the name of a variable or of an earlier gate."""

    name: str
    op: str
    inputs: tuple[str | Node, ...]

    @property
    def formula(self) -> str:
        return RULES[self.op].formula.format(*map(entry_symbol, self.inputs))

    def arguments(self, values: Mapping[str, Node]) -> list[Node]:
        return [values[entry] if isinstance(entry, str) else entry for entry in self.inputs]


@dataclass(frozen=True)
class Graph:
    """The gates are in an order in which they can be worked, and the last is the output."""

    variables: tuple[str, ...]
    gates: tuple[Gate, ...]


@dataclass(frozen=True)
class Trace:
    """By name. `flows` holds the terms of each derivative: one for each use of the value."""

    graph: Graph
    values: dict[str, Step]
    gradients: dict[str, Step]
    flows: dict[str, list[Node]]

    @property
    def kinks(self) -> list[str]:
        """The gates that have no derivative at this input."""
        found = []
        for gate in self.graph.gates:
            first, second, *_ = *gate.arguments(self.values), num(0)
            if gate.op in ("max", "min", "relu") and first.result == second.result:
                found.append(gate.name)
        return found


def _bounded(value: Step) -> Step:
    result = value.result
    digits = abs(result.adjusted()) if isinstance(result, Decimal) else max(abs(result.p), result.q).bit_length() * 0.3
    if digits > MOST_DIGITS:
        raise Unsolvable(f"a value in the working has more than {MOST_DIGITS} digits")
    return value


def differentiate(graph: Graph, inputs: Mapping[str, Node]) -> Trace:
    """The output's derivative for every value. A tied max or min sends it to the first input."""
    values = {name: step(symbol(name), inputs[name]) for name in graph.variables}
    for gate in graph.gates:
        value = RULES[gate.op].apply(*gate.arguments(values))
        values[gate.name] = _bounded(step(symbol(gate.name), value, gate.formula))
    output = graph.gates[-1].name
    top = symbol(output)
    gradients = {output: step(partial(top, top), 1)}
    flows: dict[str, list[Node]] = {name: [] for name in values}

    def gather(name: str) -> None:
        users = [symbol(gate.name) for gate in reversed(graph.gates) if name in gate.inputs]
        terms = [rf"{partial(top, user)}\, {partial(user, symbol(name))}" for user in users]
        formula = " + ".join(terms) if users != [top] and len(terms) <= _LONGEST_FORMULA else ""
        gradients[name] = _bounded(step(partial(top, symbol(name)), total(flows[name]), formula))

    for gate in reversed(graph.gates):
        if gate.name != output:
            gather(gate.name)
        arriving, arguments = gradients[gate.name], gate.arguments(values)
        for entry, slope in zip(gate.inputs, RULES[gate.op].slopes, strict=False):
            if isinstance(entry, str):
                local = slope(values[gate.name], *arguments)
                flows[entry].append(local if gate.name == output else arriving * local)
    for name in graph.variables:
        gather(name)
    return Trace(graph, values, gradients, flows)
