"""Relative-frequency estimates from labelled sequences, with or without smoothing."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.hmm.model import END, Model, Notation
from mlrd_solvers.working import Node, Operand, Step, frac, num, probability, quiet

Tally = Mapping[str, int]


@dataclass(frozen=True)
class Labelled:
    states: tuple[str, ...]
    observations: tuple[str, ...]


@dataclass(frozen=True)
class Counts:
    initial: Tally
    transition: Mapping[str, Tally]
    emission: Mapping[str, Tally]

    def visits(self, state: str) -> int:
        return sum(self.emission[state].values())

    def departures(self, state: str) -> int:
        """Fewer than the visits when the state closes a sequence and there is no end state."""
        return sum(self.transition[state].values())


def tally(sequences: Sequence[Labelled], states: Sequence[str], symbols: Sequence[str], *, has_end: bool) -> Counts:
    """Count first states, transitions and emissions. No transition joins one sequence to the next."""
    closing = (END,) * has_end
    initial = dict.fromkeys(states, 0)
    transition = {state: dict.fromkeys((*states, *closing), 0) for state in states}
    emission = {state: dict.fromkeys(symbols, 0) for state in states}
    for sequence in sequences:
        initial[sequence.states[0]] += 1
        for source, target in itertools.pairwise(sequence.states + closing):
            transition[source][target] += 1
        for state, symbol in zip(sequence.states, sequence.observations, strict=True):
            emission[state][symbol] += 1
    return Counts(initial, transition, emission)


def share(seen: int, out_of: int, outcomes: int, added: Operand = 0) -> Node:
    """A relative frequency, after `added` is added to the count of each of the outcomes."""
    extra = num(added)
    if extra.result:
        return frac(seen + extra, out_of + quiet(extra * outcomes))
    if not out_of:
        raise Unsolvable("a row with no counts has no unsmoothed estimate")
    return frac(seen, out_of)


def estimate_row(counts: Tally, symbol: Callable[[str], str], added: Operand = 0, unseen: int = 0) -> dict[str, Step]:
    """One distribution. `unseen` counts occasions that had no outcome, yet are to be in the denominator."""
    out_of = sum(counts.values()) + unseen
    return {key: probability(symbol(key), share(seen, out_of, len(counts), added)) for key, seen in counts.items()}


@dataclass(frozen=True)
class Estimator:
    """`count_last` divides transitions by a state's visits, as some notes do, so a row may sum to less than 1."""

    counts: Counts
    notation: Notation
    added: Operand = 0
    count_last: bool = False

    def initial(self) -> dict[str, Step]:
        return estimate_row(self.counts.initial, self.notation.initial, self.added)

    def transitions(self, state: str) -> dict[str, Step]:
        unseen = (self.counts.visits(state) - self.counts.departures(state)) * self.count_last
        row = self.counts.transition[state]
        return estimate_row(row, lambda target: self.notation.transition(state, target), self.added, unseen)

    def emissions(self, state: str) -> dict[str, Step]:
        row = self.counts.emission[state]
        return estimate_row(row, lambda symbol: self.notation.emission(state, symbol), self.added)

    def model(self) -> Model:
        states = self.counts.initial
        transition = {state: self.transitions(state) for state in states}
        return Model(self.initial(), transition, {state: self.emissions(state) for state in states}, self.notation)


def successors(paths: Sequence[Sequence[str]], history: Sequence[str], times: range | None = None) -> list[str]:
    """The state after each occurrence of `history`. `times`, counted from 1, limits where the history may end."""
    return [
        path[time]
        for path in paths
        for time in range(len(history), len(path))
        if tuple(path[time - len(history) : time]) == tuple(history) and (times is None or time in times)
    ]


def split_by_duration(path: Sequence[str], state: str) -> tuple[str, ...]:
    """The path with each visit to `state` numbered by how long it has lasted: x, x becomes x1, x2."""
    return tuple(
        f"{name}{age}" if name == state else name
        for name, stay in itertools.groupby(path)
        for age, _ in enumerate(stay, 1)
    )
