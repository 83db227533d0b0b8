"""Activation functions and their slopes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlrd_solvers.discrete import YES
from mlrd_solvers.working import Node, Operand, Step, decide, exp, maximum, num, probability, sigmoid, step, tanh, total
from mlrd_solvers.working.choices import Relation, when


def partial(above: str, below: str) -> str:
    """LaTeX for a partial derivative."""
    return rf"\frac{{\partial {above}}}{{\partial {below}}}"


def indicator(left: Operand, relation: Relation, right: Operand) -> Node:
    """1 if the relation holds, else 0."""
    return when(decide(left, relation, right), YES, 1)


@dataclass(frozen=True)
class Activation:
    """`slope` takes the unit's input and its output. So do the two LaTeX templates, as {0} and {1}."""

    apply: Callable[[Node], Node]
    slope: Callable[[Node, Node], Node]
    formula: str
    slope_formula: str


ACTIVATIONS = {
    "relu": Activation(lambda a: maximum([0, a]), lambda a, _: indicator(a, ">", 0), r"\max(0, {0})", "[{0} > 0]"),
    "sigmoid": Activation(sigmoid, lambda _, h: h * (1 - h), r"\sigma({0})", "{1} (1 - {1})"),
    "tanh": Activation(tanh, lambda _, h: 1 - h**2, r"\tanh {0}", "(1 - {1}^2)"),
    "linear": Activation(lambda a: a, lambda _, __: num(1), "{0}", ""),
}


def softmax(logits: Sequence[Node], letter: str = "p") -> tuple[Step, tuple[Step, ...]]:
    """The sum of the exponentials, and each class's probability."""
    whole = step("S", total(map(exp, logits)), r"\sum_k e^{z_k}", domain="positive")
    return whole, tuple(
        probability(f"{letter}_{{{k}}}", exp(z) / whole, f"e^{{z_{{{k}}}}} / S") for k, z in enumerate(logits, 1)
    )
