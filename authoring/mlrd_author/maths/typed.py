"""Prints values as text that a student could type, and that `check` reads back."""

from decimal import Decimal
from typing import Any

from mlrd_author.maths import numbers
from mlrd_solvers.discrete import Kind
from mlrd_solvers.working import Node

_INFIX = {"add": " + ", "sub": " - ", "mul": "*", "div": "/", "pow": "^"}


def fraction(number: Any) -> str:
    return str(number.p) if number.q == 1 else f"{number.p}/{number.q}"


def _entry(vector: Node, index: int) -> Node:
    while vector.op != "vector":
        vector = vector.source
    return vector.args[index]


def _closed_form(node: Node) -> str:
    """An irrational value as an expression, with all that is rational in it worked out."""
    if not isinstance(node.result, Decimal):
        text = fraction(node.result)
        return text if text.isdigit() else f"({text})"
    if node.op == "component":
        return _closed_form(_entry(node.args[0], int(node.names[0])))
    if node.source is not node:
        return _closed_form(node.source)
    if node.op in ("max", "min"):
        return _closed_form(next(arg for arg in node.args if arg.result == node.result))
    args = [_closed_form(arg) for arg in node.args]
    if node.op in _INFIX:
        return "(" + _INFIX[node.op].join(args) + ")"
    if node.op == "log":
        return f"log{args[1]}({args[0]})" if args[1] in ("2", "10") else f"(ln({args[0]})/ln({args[1]}))"
    return {"pi": "pi", "neg": "(-{0})"}.get(node.op, node.op + "({0})").format(*args)


def discrete_text(value: Any, kind: Kind) -> str:
    if isinstance(value, str):
        return value
    if kind == "partition":
        return ", ".join("{" + ", ".join(block) + "}" for block in value)
    return ", ".join(value) or "none"


def exact(node: Node, kind: Kind) -> str:
    if kind == "vector":
        return "(" + ", ".join(exact(_entry(node, index), "number") for index in range(len(node.result))) + ")"
    if kind != "number":
        return discrete_text(node.result, kind)
    return _closed_form(node) if isinstance(node.result, Decimal) else fraction(node.result)


def shown(node: Node, kind: Kind) -> str:
    if kind == "vector":
        return "(" + ", ".join(map(numbers.rounded, node.result)) + ")"
    return numbers.rounded(node.result) if kind == "number" else discrete_text(node.result, kind)
