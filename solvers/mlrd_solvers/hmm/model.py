"""A model's probabilities, and the symbols that its working is written in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mlrd_solvers.working import Node, tex

END = ""  # The end state's key in a row of transitions. No real state has an empty name.
Row = Mapping[str, Node]


@dataclass(frozen=True)
class Notation:
    """LaTeX for a model's quantities. With `has_end`, the model has start and end states in place of pi."""

    has_end: bool = False
    short: Mapping[str, str] = field(default_factory=dict)

    def state(self, state: str) -> str:
        return tex("end" if state == END else self.short.get(state, state))

    def initial(self, state: str) -> str:
        return rf"a_{{\text{{start}},{self.state(state)}}}" if self.has_end else rf"\pi_{{{self.state(state)}}}"

    def transition(self, source: str, target: str) -> str:
        return f"a_{{{self.state(source)},{self.state(target)}}}"

    def emission(self, state: str, symbol: str) -> str:
        return f"b_{{{self.state(state)}}}({tex(symbol)})"

    def cell(self, letter: str, state: str, time: int) -> str:
        return f"{letter}_{{{self.state(state)}}}({time})"


@dataclass(frozen=True)
class Model:
    """`transition[i][j]` is the probability of moving from i to j, where j may be END."""

    initial: Row
    transition: Mapping[str, Row]
    emission: Mapping[str, Row]
    notation: Notation = Notation()

    @property
    def states(self) -> tuple[str, ...]:
        return tuple(self.initial)

    @property
    def has_end(self) -> bool:
        return self.notation.has_end
