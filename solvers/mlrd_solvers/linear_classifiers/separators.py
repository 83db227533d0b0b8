"""A linear score, the margins that it gives, and the hinge loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlrd_solvers.working import Node, Operand, Step, dot, maximum, num, step, tex, total, vector, when
from mlrd_solvers.working.choices import contains

W = r"\mathbf{w}"


@dataclass(frozen=True)
class Example:
    """A named point whose label is +1 or −1."""

    name: str
    x: tuple[int, ...]
    y: int


@dataclass(frozen=True)
class Separator:
    """f(x) = w·x − b."""

    w: tuple[Node, ...]
    b: Node

    @classmethod
    def of(cls, w: Sequence[Operand], b: Operand) -> "Separator":
        return cls(tuple(map(num, w)), num(b))

    def score(self, x: Sequence[Operand]) -> Node:
        return dot(self.w, x) - self.b

    def margin(self, example: Example) -> Node:
        """The functional margin y f(x), which is positive on the right side of the boundary."""
        return signed(example.y, self.score(example.x))

    @cached_property
    def norm_squared(self) -> Step:
        return step(rf"\|{W}\|^2", total(weight**2 for weight in self.w), domain="positive")


def signed(label: int, value: Node) -> Node:
    return value if label > 0 else -value


def score_step(separator: Separator, example: Example) -> Step:
    return step(f"f({tex(example.name)})", separator.score(example.x))


def hinge(margin: Operand) -> Node:
    return maximum([0, 1 - num(margin)])


def objective(total_loss: Node, n: int, penalty: Node, norm_squared: Node) -> Step:
    """The mean hinge loss plus (λ/2)‖w‖²."""
    value = total_loss / n + penalty / 2 * norm_squared
    return step("J", value, rf"\frac{{H}}{{n}} + \frac{{\lambda}}{{2}} \|{W}\|^2", domain="positive")


def objective_gradient(separator: Separator, examples: Sequence[Example], active: Node, penalty: Node) -> Step:
    """The objective's gradient in w. `active` is the set of the examples with y f(x) < 1."""

    def pull(axis: int) -> Node:
        terms = (when(contains(active, each.name), "yes", each.y * each.x[axis]) for each in examples)
        return total(terms) / len(examples)

    return vector(
        rf"\nabla_{{{W}}} J",
        (penalty * weight - pull(axis) for axis, weight in enumerate(separator.w)),
        rf"\lambda {W} - \frac{{1}}{{n}} \sum_{{i \in A}} y_i \mathbf{{x}}_i",
    )
