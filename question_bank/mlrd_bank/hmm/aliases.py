"""Short names for printing, where a user's own would overrun the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mlrd_author.authoring import Script
from mlrd_solvers.hmm.estimation import Labelled
from mlrd_solvers.hmm.model import Model

T = TypeVar("T")
_LONGEST, _MOST_LISTED = 10, 60


def _aliases(names: Sequence[str], letter: str) -> dict[str, str]:
    is_long = max(map(len, names)) > _LONGEST
    return {name: f"{letter}{number}" if is_long else name for number, name in enumerate(names, 1)}


def _renamed(row: Mapping[str, T], names: Mapping[str, str]) -> dict[str, T]:
    return {names.get(key, key): entry for key, entry in row.items()}


@dataclass(frozen=True)
class Aliases:
    """Each maps a user's name to the one that is printed."""

    states: Mapping[str, str]
    symbols: Mapping[str, str]

    @classmethod
    def of(cls, states: Sequence[str], symbols: Sequence[str]) -> "Aliases":
        return cls(_aliases(states, "S"), _aliases(symbols, "V"))

    def explain(self, p: Script) -> None:
        for kind, names in (("states", self.states), ("symbols", self.symbols)):
            if key := [f"{alias} for {name}" for name, alias in names.items() if alias != name]:
                listed = key[:_MOST_LISTED] + ["so on"] * (len(key) > _MOST_LISTED)
                p.remark("To fit the page, the working numbers the {kind}: {key}.", kind=kind, key=listed)

    def model(self, model: Model) -> Model:
        transition = {state: _renamed(row, self.states) for state, row in model.transition.items()}
        emission = {state: _renamed(row, self.symbols) for state, row in model.emission.items()}
        initial = _renamed(model.initial, self.states)
        return Model(initial, _renamed(transition, self.states), _renamed(emission, self.states), model.notation)

    def observations(self, observations: Sequence[str]) -> tuple[str, ...]:
        return tuple(self.symbols[symbol] for symbol in observations)

    def sequence(self, sequence: Labelled) -> Labelled:
        states = tuple(self.states[state] for state in sequence.states)
        return Labelled(states, self.observations(sequence.observations))

    def restored(self, states: Sequence[str]) -> list[str]:
        """The user's own names for these printed states."""
        own = {alias: name for name, alias in self.states.items()}
        return [own[state] for state in states]
