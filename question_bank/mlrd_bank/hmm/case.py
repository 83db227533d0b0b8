"""A scenario's words, one question's numbers, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_solvers.hmm import inference
from mlrd_solvers.hmm.estimation import Counts, Estimator, Labelled, tally
from mlrd_solvers.hmm.model import Model, Notation

EARLY = 3  # The steps of a sequence that count as its early phase.


class Setting(Scenario, frozen=True):
    story: str
    during: str
    hidden: str
    observed: str
    states: tuple[str, str, str]
    symbols: tuple[str, str, str, str]
    step: str
    run: str
    runs: str
    expert: str
    labelling: str
    ban: str
    reason: str
    memory: str
    memory_state: str
    settles: bool
    echo: str
    drift: str
    late_state: str
    coarse: str
    costly: str
    urgent: str


@dataclass(frozen=True)
class Frame:
    """What a whole class shares. `focus` is the state that parts ask about; `gap` an emission never recorded."""

    states: tuple[str, ...]
    symbols: tuple[str, ...]
    has_end: bool
    length: int
    focus: str
    gap: tuple[str, str] | None

    @property
    def first(self) -> str:
        return self.states[0]

    @property
    def last(self) -> str:
        return self.states[-1]

    @property
    def other(self) -> str:
        return self.last if self.focus == self.first else self.first

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.has_end, {state: state[0].upper() for state in self.states})

    def code(self, state: str) -> str:
        return self.notation.short[state]

    def distances(self, state: str) -> list[float]:
        """How far each symbol is from the one that is typical of the state."""
        typical = self.states.index(state) * 2 // (len(self.states) - 1)
        return [abs(index - typical) if index < 3 else 1.5 for index in range(len(self.symbols))]

    def tally(self, record: tuple[Labelled, ...]) -> Counts:
        return tally(record, self.states, self.symbols, has_end=self.has_end)


@dataclass(frozen=True)
class Case(Frame):
    """`record` and `observations` are empty unless a part uses them. `arrival` is one further observation."""

    record: tuple[Labelled, ...]
    model: Model
    observations: tuple[str, ...]
    arrival: str
    tabulated: bool  # The model is the candidate's own unsmoothed estimate.

    @cached_property
    def counts(self) -> Counts:
        return self.tally(self.record)

    @property
    def paths(self) -> list[tuple[str, ...]]:
        return [sequence.states for sequence in self.record]

    @property
    def entries(self) -> int:
        return sum(map(len, self.paths))

    def estimator(self, added: int = 0) -> Estimator:
        return Estimator(self.counts, self.notation, added)

    @cached_property
    def unsmoothed(self) -> Model:
        return self.model if self.tabulated else self.estimator().model()

    @cached_property
    def decoding(self) -> inference.Decoding:
        return inference.viterbi(self.model, self.observations)

    @cached_property
    def likelihood(self) -> inference.Trellis:
        return inference.forward(self.model, self.observations)
