"""A scenario's words, one question's networks, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mlrd_author.authoring import Scenario
from mlrd_solvers.matrices import Vector
from mlrd_solvers.neural_networks.layers import Forward, Gradients, Network, Steps, backward, forward
from mlrd_solvers.neural_networks.units import partial, softmax
from mlrd_solvers.working import Node, Step, ln, step

# A question follows one task. These parts belong to one or the other, and the rest suit both.
SMALL_NETWORK = ("forward_pass", "backward_pass", "without_relu", "equal_start", "long_step")
REGRESSION = (*SMALL_NETWORK, "computation_graph", "straight_pieces", "interaction")
CLASSIFICATION = (
    *("class_probabilities", "softmax_gradient", "whole_gradient", "overflow", "hidden_layer"),
    *("grouped_folds", "ensemble", "self_training"),
)


class Project(Scenario, frozen=True):
    story: str
    owner: str
    record: str
    records: str
    judged: str
    classes: tuple[str, str, str]
    target: str
    features: tuple[str, str]
    inputs: str
    sizes: tuple[int, int]
    group: str
    groups: str
    likeness: str
    scarcity: str
    discovery: str
    switches: tuple[str, str]
    pattern: Literal["both", "either", "one"]
    interplay: str
    action: str
    use: str
    device: str
    glitch: str
    borderline: str
    noise: str
    coupling: str
    variants: str


@dataclass(frozen=True)
class Case:
    """A ReLU network with its example, and a classifier whose logits are the logs of `odds`.

    `level` is 0, 1 or 2, from easy to hard. `truth` counts the classes from 0, and `d` is the classifier's inputs.
    The labelled data is `each` records from every one of `cohort` groups.
    """

    scenario: Project
    level: int
    classifies: bool  # Whether the question's task is the class, or else the target $y$.
    network: Network
    x: Vector
    y: Node
    d: int
    odds: tuple[int, ...]
    truth: int
    cohort: int
    each: int

    @property
    def labelled(self) -> int:
        return self.cohort * self.each

    @property
    def outputs(self) -> int:
        return len(self.scenario.classes) if self.classifies else 1

    @property
    def output_layer(self) -> str:
        return "one output for each class" if self.classifies else "a single output"

    @property
    def true_class(self) -> str:
        return self.scenario.classes[self.truth]

    @property
    def width(self) -> int:
        return len(self.network.hidden.weights)

    @property
    def v(self) -> Vector:
        return self.network.output.weights[0]

    @cached_property
    def values(self) -> Forward:
        return forward(self.network, self.x, (self.y,))

    @property
    def prediction(self) -> Step:
        return self.values.output[0]

    @cached_property
    def gradients(self) -> Gradients:
        return backward(self.network, self.values)

    @cached_property
    def logits(self) -> Vector:
        return tuple(map(ln, self.odds))

    @cached_property
    def softmax(self) -> tuple[Step, Steps]:
        return softmax(self.logits)

    @property
    def probabilities(self) -> Steps:
        return self.softmax[1]

    @cached_property
    def errors(self) -> Steps:
        """The log-loss's derivative for each logit."""
        return tuple(
            step(partial(r"\ell", f"z_{k + 1}"), p - 1, f"{p.symbol} - 1")
            if k == self.truth
            else step(partial(r"\ell", f"z_{k + 1}"), p, p.symbol)
            for k, p in enumerate(self.probabilities)
        )
