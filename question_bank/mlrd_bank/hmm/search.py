"""Finds observations that are worth decoding, in whole numbers, before any working is built."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import mul, ne

from mlrd_author.authoring import Brief
from mlrd_author.family import Rejected
from mlrd_solvers.hmm.model import END, Model, Row

from .case import Frame, Setting

_TRIES = 40
Route = tuple[int, ...]


class _TooClose(Exception):
    """Two scores are near enough for rounding to matter."""


def _winner(scores: Sequence[int]) -> int:
    second, best = sorted(scores)[-2:]
    if best * 100 < second * 104:
        raise _TooClose
    return scores.index(best)


@dataclass(frozen=True)
class _Scaled:
    """A model's probabilities, times one common denominator."""

    initial: list[int]
    transition: list[list[int]]
    emission: dict[str, list[int]]
    ending: list[int]

    def decode(self, observations: Sequence[str]) -> tuple[Route, list[list[int]]]:
        """The best path, and the columns of its trellis."""
        columns = [[a * b for a, b in zip(self.initial, self.emission[observations[0]], strict=True)]]
        routes: list[Route] = [(state,) for state in range(len(self.initial))]
        for symbol in observations[1:]:
            arrivals = [
                [cell * row[state] * emitted for cell, row in zip(columns[-1], self.transition, strict=True)]
                for state, emitted in enumerate(self.emission[symbol])
            ]
            routes = [(*routes[_winner(scores)], state) for state, scores in enumerate(arrivals)]
            columns.append([max(scores) for scores in arrivals])
        return routes[_winner([a * b for a, b in zip(columns[-1], self.ending, strict=True)])], columns

    def entered(self, observations: Sequence[str]) -> Iterator[bool]:
        """After each observation, whether the best move into the first state is from another."""
        arrivals, into = self.initial, list(zip(*self.transition, strict=True))
        for symbol in observations:
            cells = list(map(mul, arrivals, self.emission[symbol]))
            arrivals = [max(map(mul, cells, moves)) for moves in into]
            yield arrivals[0] > cells[0] * into[0][0]

    def greedy(self, observations: Sequence[str]) -> Route:
        route: list[int] = []
        for symbol in observations:
            arrivals = self.transition[route[-1]] if route else self.initial
            route.append(_winner([a * b for a, b in zip(arrivals, self.emission[symbol], strict=True)]))
        return tuple(route)


def _scaled(model: Model, frame: Frame) -> _Scaled:
    rows = (model.initial, *model.transition.values(), *model.emission.values())
    scale = math.lcm(*(entry.result.q for row in rows for entry in row.values()))

    def whole(row: Row, key: str) -> int:
        return int(row[key].result.p * scale // row[key].result.q)

    states = frame.states
    return _Scaled(
        [whole(model.initial, state) for state in states],
        [[whole(model.transition[source], target) for target in states] for source in states],
        {symbol: [whole(model.emission[state], symbol) for state in states] for symbol in frame.symbols},
        [whole(model.transition[state], END) if frame.has_end else 1 for state in states],
    )


def find_observations(brief: Brief[Setting], frame: Frame, model: Model) -> tuple[tuple[str, ...], str]:
    """Observations, and one more to follow them, that have no near ties and show what the parts claim."""
    scaled, data = _scaled(model, frame), brief.data
    # Otherwise most best paths would never leave one state, and backpointers would seldom matter.
    must_move, must_revise = data.chance(0.85), data.chance()
    must_mislead = brief.wants("column_maxima") or (brief.difficulty != "easy" and data.chance(0.4))

    def suits(observations: Sequence[str], arrival: str) -> bool:
        best, columns = scaled.decode(observations)
        if len(set(observations)) < 2 or (must_move and len(set(best)) < 2):
            return False
        if must_mislead and tuple(map(_winner, columns))[:-1] == best[:-1]:
            return False
        if brief.wants("greedy") and scaled.greedy(observations)[:-1] == best[:-1]:
            return False
        return not brief.wants("revision") or (scaled.decode([*observations, arrival])[0][:-1] != best) == must_revise

    # After the first step, a zero emission would leave a cell with no one backpointer.
    later = [symbol for symbol in frame.symbols if all(scaled.emission[symbol])]
    candidates = list(itertools.product(frame.symbols, *[later] * frame.length))
    tries = data.sample(candidates, min(_TRIES, len(candidates)))
    # The first state tends both to open and to persist, so its backpointers could otherwise be guessed.
    wishes = [data.chance(0.85) for _ in range(frame.length - 1)]
    tries.sort(key=lambda observations: list(map(ne, wishes, scaled.entered(observations))))
    for *observations, arrival in tries:
        try:
            if suits(observations, arrival):
                return tuple(observations), arrival
        except _TooClose:
            continue
    raise Rejected("observations that are worth decoding")
