"""A network with one hidden layer: its forward pass, its gradients, and a step of descent."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from mlrd_solvers.matrices import Matrix, Vector, transpose
from mlrd_solvers.working import Node, Step, count, dot, frac, ln, step, total

from .units import ACTIVATIONS, partial, softmax

Loss = Literal["half-sum", "sum", "mean", "log-loss"]
Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Layer:
    """Each row of `weights` feeds one unit. `activation` is one of `ACTIVATIONS`, or "softmax" for an output."""

    weights: Matrix
    biases: Vector
    activation: str

    def sums(self, inputs: Sequence[Node]) -> Vector:
        return tuple(dot(row, inputs) + bias for row, bias in zip(self.weights, self.biases, strict=True))


@dataclass(frozen=True)
class Network:
    """The log-loss goes with a softmax or a sigmoid output, and a softmax with no other loss."""

    hidden: Layer
    output: Layer
    loss: Loss = "half-sum"

    def index(self, k: int) -> str:
        """The subscript of an output unit, which a lone one goes without."""
        return f"_{{{k}}}" if len(self.output.weights) > 1 else ""

    def output_weight(self, k: int, j: int) -> str:
        return f"V_{{{k},{j}}}" if self.index(k) else f"v_{{{j}}}"


@dataclass(frozen=True)
class Forward:
    """A linear output is its own `z`. `normaliser` holds a softmax's sum, and is otherwise empty."""

    x: Vector
    target: Vector
    a: Steps
    h: Steps
    z: Steps
    normaliser: Steps
    output: Steps
    loss: Step

    @property
    def steps(self) -> Steps:
        return tuple(dict.fromkeys((*self.a, *self.h, *self.z, *self.normaliser, *self.output, self.loss)))


@dataclass(frozen=True)
class Gradients:
    """The loss's derivatives. Those for a layer's sums, `z` and `a`, are also those for its biases."""

    z: Steps
    output_weights: tuple[Steps, ...]
    a: Steps
    hidden_weights: tuple[Steps, ...]


def _loss(network: Network, output: Steps, target: Vector) -> Step:
    pairs = list(zip(output, target, strict=True))
    each, k = (r"\sum_k ", "_k") if len(pairs) > 1 else ("", "")
    guess, truth = r"\hat{y}" + k, "y" + k
    if network.loss == "log-loss":
        formula = rf"{truth} \ln {guess}"
        if network.output.activation == "sigmoid":
            pairs += [(step(f"1 - {p.symbol}", 1 - p), 1 - y) for p, y in pairs]
            formula = rf"({formula} + (1 - {truth}) \ln(1 - {guess}))"
        return step("L", -total(y * ln(p) for p, y in pairs if y.result), f"-{each}{formula}")
    squares, formula = total((p - y) ** 2 for p, y in pairs), f"{each}({guess} - {truth})^2"
    divisor = {"half-sum": 2, "sum": 1, "mean": len(pairs)}[network.loss]
    if divisor == 1:
        return step("L", squares, formula)
    return step("L", frac(1, divisor) * squares, rf"\frac{{1}}{{{divisor}}} {formula}")


def forward(network: Network, x: Vector, target: Vector) -> Forward:
    """Every value from the input to the loss."""
    unit, kind = ACTIVATIONS[network.hidden.activation], network.output.activation
    a = tuple(
        step(f"a_{{{j}}}", value, rf"\sum_i W_{{{j},i}}\, x_i + b_{{{j}}}")
        for j, value in enumerate(network.hidden.sums(x), 1)
    )
    h = tuple(step(f"h_{{{j}}}", unit.apply(a_j), unit.formula.format(a_j.symbol)) for j, a_j in enumerate(a, 1))
    z = tuple(
        step(
            (r"\hat{y}" if kind == "linear" else "z") + network.index(k),
            value,
            rf"\sum_j V_{{{k},j}}\, h_j + c_{{{k}}}" if network.index(k) else r"\sum_j v_j h_j + c",
        )
        for k, value in enumerate(network.output.sums(h), 1)
    )
    normaliser: Steps = ()
    output = z
    if kind == "softmax":
        whole, output = softmax(z, r"\hat{y}")
        normaliser = (whole,)
    elif kind != "linear":
        last = ACTIVATIONS[kind]
        output = tuple(
            step(r"\hat{y}" + network.index(k), last.apply(z_k), last.formula.format(z_k.symbol))
            for k, z_k in enumerate(z, 1)
        )
    return Forward(x, target, a, h, z, normaliser, output, _loss(network, output, target))


def _output_error(network: Network, z: Step, output: Step, target: Node, index: str) -> Step:
    error, formula = output - target, f"{output.symbol} - y{index}"
    if network.loss in ("sum", "mean"):
        outputs = len(network.output.weights) if network.loss == "mean" else 1
        error = (frac(2, outputs) if outputs > 1 else 2) * error
        formula = (rf"\frac{{2}}{{{outputs}}}" if outputs > 1 else "2") + f"({formula})"
    # The log-loss cancels the slope of its output unit.
    if network.loss != "log-loss" and output is not z:
        unit = ACTIVATIONS[network.output.activation]
        error = error * unit.slope(z, output)
        formula = f"({formula})" if network.loss == "half-sum" else formula
        formula += r"\, " + unit.slope_formula.format(z.symbol, output.symbol)
    return step(partial("L", z.symbol), error, formula)


def backward(network: Network, values: Forward) -> Gradients:
    """The chain rule, from the loss back to the first weights. A ReLU's slope at 0 is taken as 0."""
    unit = ACTIVATIONS[network.hidden.activation]
    z = tuple(
        _output_error(network, *entries, network.index(k))
        for k, entries in enumerate(zip(values.z, values.output, values.target, strict=True), 1)
    )
    output_weights = tuple(
        tuple(
            step(partial("L", network.output_weight(k, j)), error * h, rf"{error.symbol}\, {h.symbol}")
            for j, h in enumerate(values.h, 1)
        )
        for k, error in enumerate(z, 1)
    )
    a = []
    for j, (a_j, h_j, column) in enumerate(zip(values.a, values.h, transpose(network.output.weights), strict=True), 1):
        arriving = rf"\left(\sum_k {partial('L', values.z[0].symbol.replace('_{1}', '_k'))}\, V_{{k,{j}}}\right)"
        formula = (arriving if len(z) > 1 else rf"{z[0].symbol}\, v_{{{j}}}") + r"\, "
        formula += unit.slope_formula.format(a_j.symbol, h_j.symbol)
        a.append(step(partial("L", a_j.symbol), dot(z, column) * unit.slope(a_j, h_j), formula))
    hidden_weights = tuple(
        tuple(
            step(partial("L", f"W_{{{j},{i}}}"), error * x, rf"{error.symbol}\, x_{{{i}}}")
            for i, x in enumerate(values.x, 1)
        )
        for j, error in enumerate(a, 1)
    )
    return Gradients(z, output_weights, tuple(a), hidden_weights)


def descend(values: Sequence[Node], slopes: Sequence[Node], rate: Node) -> Vector:
    """Each value less the rate times its slope."""
    return tuple(value - rate * slope for value, slope in zip(values, slopes, strict=True))


def update(network: Network, slopes: Gradients, rate: Node, *, hidden_biases: bool, output_biases: bool) -> Network:
    """The network after one step of descent. The flags say which biases are trained."""

    def moved(values: Vector, gradient: Steps, name: Callable[[int], str]) -> Vector:
        return tuple(step(f"{{{name(n)}}}'", new) for n, new in enumerate(descend(values, gradient, rate), 1))

    def rows(layer: Layer, gradient: Sequence[Steps], name: Callable[[int, int], str]) -> Matrix:
        pairs = enumerate(zip(layer.weights, gradient, strict=True), 1)
        return tuple(moved(*pair, functools.partial(name, unit)) for unit, pair in pairs)

    hidden, output = network.hidden, network.output
    b = moved(hidden.biases, slopes.a, "b_{{{}}}".format) if hidden_biases else hidden.biases
    c = moved(output.biases, slopes.z, lambda k: "c" + network.index(k)) if output_biases else output.biases
    return Network(
        Layer(rows(hidden, slopes.hidden_weights, "W_{{{},{}}}".format), b, hidden.activation),
        Layer(rows(output, slopes.output_weights, network.output_weight), c, output.activation),
        network.loss,
    )


def parameter_count(widths: Sequence[int]) -> Step:
    """The weights and biases of fully connected layers. `widths` starts with the number of inputs."""
    terms = (total([inputs, 1]) * units for inputs, units in pairwise(widths))
    return count("N", total(terms), r"\sum (\text{inputs} + 1) \times \text{units}")
