"""Draws the labelled record: first states that bear out the story, then observations to go with them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from mlrd_author.authoring import Brief, Stream, require
from mlrd_solvers.hmm.estimation import Labelled, split_by_duration, successors

from .case import EARLY, Frame, Setting

Path = tuple[str, ...]
FRIENDLY_DENOMINATORS = (4, 5, 6, 8, 9, 10, 12, 15, 16, 18, 20)
CLEAR_GAP = Fraction(1, 6)
_PATH_TRIES, _EMISSION_TRIES = 400, 40


def _path(frame: Frame, length: int, data: Stream, *, limited: bool) -> Path:
    states = frame.states
    moves = {state: [(3, 2, 1)[abs(i - here)] for i in range(len(states))] for here, state in enumerate(states)}
    path = [data.weighted(states, [1 + (state == frame.first) for state in states])]
    while len(path) < length:
        weights = moves[path[-1]]
        if limited and path[-2:] == [frame.last] * 2:
            weights = [*weights[:-1], 0]
        path.append(data.weighted(states, weights))
    return tuple(path)


def _is_mixed(outcomes: Sequence[str], state: str) -> bool:
    return 0 < outcomes.count(state) < len(outcomes)


def _lead(first: Sequence[str], second: Sequence[str], state: str) -> Fraction:
    """How much larger the state's share is in the first sample; 0 if the samples are too poor to compare."""
    if min(len(first), len(second)) < 2 or not (_is_mixed(first, state) or _is_mixed(second, state)):
        return Fraction(0)
    return Fraction(first.count(state), len(first)) - Fraction(second.count(state), len(second))


def _is_friendly(frame: Frame, paths: Sequence[Path], added: int) -> bool:
    """Whether the estimates have denominators that are pleasant to multiply."""
    for state in frame.states:
        visits = sum(path.count(state) for path in paths)
        departures = visits if frame.has_end else visits - sum(path[-1] == state for path in paths)
        totals = visits + added * len(frame.symbols), departures + added * (len(frame.states) + frame.has_end)
        if any(total not in FRIENDLY_DENOMINATORS for total in totals):
            return False
    return True


def _bears_out_story(brief: Brief[Setting], frame: Frame, paths: Sequence[Path]) -> bool:
    setting, focus = brief.scenario, frame.focus
    if brief.wants("markov_check", "second_order"):
        lead = _lead(successors(paths, (focus, focus)), successors(paths, (frame.other, focus)), focus)
        if (lead if setting.settles else -lead) < CLEAR_GAP:
            return False
    if brief.wants("phases"):
        early, late = (successors(paths, (focus,), times) for times in (range(EARLY + 1), range(EARLY + 1, 99)))
        lead = _lead(late, early, focus)
        if (lead if focus == setting.late_state else -lead) < CLEAR_GAP:
            return False
    if brief.wants("durations"):
        aged = [split_by_duration(path, frame.last) for path in paths]
        young, old = frame.last + "1", frame.last + "2"
        return _is_mixed(successors(aged, (young,)), old) and bool(successors(aged, (old,)))
    return True


def _paths_suit(brief: Brief[Setting], frame: Frame, paths: Sequence[Path]) -> bool:
    fitted, added = brief.wants("fitted"), int(brief.wants("fit"))
    if fitted and not _is_friendly(frame, paths, added):
        return False
    after = {state: successors(paths, (state,)) for state in frame.states}
    if not all(len(outcomes) >= 4 and _is_mixed(outcomes, state) for state, outcomes in after.items()):
        return False
    if fitted:
        # With rows alike, every cell of a column would have the same backpointer.
        first, last = (after[state] + [*frame.states] * added for state in (frame.first, frame.last))
        if abs(_lead(first, last, frame.first)) < CLEAR_GAP:
            return False
    if not _bears_out_story(brief, frame, paths):
        return False
    counts = frame.tally(tuple(Labelled(path, frame.symbols[:1] * len(path)) for path in paths))
    if brief.wants("tabulate"):
        return all(all(row.values()) for row in (counts.initial, *counts.transition.values()))
    # Smoothing leaves an equal share as it was, and so could not be told from its absence.
    return not brief.wants("smoothing", "fit") or all(
        row[state] * len(row) != sum(row.values()) for state, row in counts.transition.items()
    )


def _emitted(frame: Frame, paths: Iterable[Path], data: Stream) -> tuple[Labelled, ...]:
    weights = {
        state: [
            ((state, symbol) != frame.gap) / (1 + 2 * away)
            for symbol, away in zip(frame.symbols, frame.distances(state), strict=True)
        ]
        for state in frame.states
    }
    return tuple(
        Labelled(path, tuple(data.weighted(frame.symbols, weights[state]) for state in path)) for path in paths
    )


def _emissions_suit(brief: Brief[Setting], frame: Frame, record: tuple[Labelled, ...]) -> bool:
    for state, row in frame.tally(record).emission.items():
        seen = list(row.values())
        typical = seen.pop(frame.distances(state).index(0))
        if not 0 < max(seen) < typical:
            return False
        if brief.wants("tabulate") and any(not row[symbol] and (state, symbol) != frame.gap for symbol in row):
            return False
    return True


def draw_record(brief: Brief[Setting], frame: Frame) -> tuple[Labelled, ...]:
    data, limited = brief.data, brief.wants("durations")
    least = brief.by_difficulty(easy=5, standard=6, hard=7) + (len(frame.states) == 3)
    tries = (
        [_path(frame, least + data.integer(0, 2), data, limited=limited) for _ in range(3)] for _ in range(_PATH_TRIES)
    )
    paths = next((paths for paths in tries if _paths_suit(brief, frame, paths)), [])
    require(paths, "a record that shows what its parts discuss")
    records = (_emitted(frame, paths, data) for _ in range(_EMISSION_TRIES))
    record = next((record for record in records if _emissions_suit(brief, frame, record)), ())
    require(record, "observations that are typical of their states")
    return record
