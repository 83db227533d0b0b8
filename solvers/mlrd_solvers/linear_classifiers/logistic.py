"""Logistic regression, with labels of +1 and −1."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlrd_solvers.linear_classifiers.separators import Separator
from mlrd_solvers.working import Node, Operand, Step, components, ln, num, probability, quiet, step, vector


@dataclass(frozen=True)
class PowerModel:
    """Weights and bias that are whole multiples of ln(base), so that every probability is rational."""

    base: int
    multiples: Separator

    @property
    def parameters(self) -> list[Node]:
        return [quiet(multiple * ln(self.base)) for multiple in (*self.multiples.w, self.multiples.b)]

    def odds(self, x: Sequence[int]) -> Step:
        return step(r"e^{f(\mathbf{x})}", num(self.base) ** self.multiples.score(x), domain="positive")


def from_odds(odds: Node) -> Step:
    """P(y = +1)."""
    return probability("p", odds / (1 + odds), r"\frac{e^{f}}{1 + e^{f}}")


def cross_entropy(of_true_label: Node) -> Step:
    return step(r"\ell", -ln(of_true_label), r"-\ln P(y \mid \mathbf{x})", domain="positive")


def gradient(slope: Node, x: Sequence[Operand], *, bias_added: bool = False) -> Step:
    """Of the loss, in each weight and then in b, from its `slope` in the score."""
    sign = "" if bias_added else "-"
    entries = [*(slope * entry for entry in x), slope if bias_added else -slope]
    return vector(r"\nabla \ell", entries, rf"\frac{{d\ell}}{{df}}\, (\mathbf{{x}}, {sign}1)")


def descend(parameters: Sequence[Node], slopes: Step, rate: Node) -> Step:
    moved = (old - rate * slope for old, slope in zip(parameters, components(slopes), strict=True))
    return vector(r"(\mathbf{w}', b')", moved, r"(\mathbf{w}, b) - \eta \nabla \ell")
