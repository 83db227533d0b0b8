"""Draws a question's sizes, its labelled record, its model and the observations to decode."""

import itertools
from collections.abc import Sequence
from dataclasses import fields
from fractions import Fraction

from mlrd_author.authoring import Brief, Stream, require
from mlrd_author.figures.states import can_draw
from mlrd_solvers.hmm.estimation import Estimator, Labelled, split_by_duration, successors
from mlrd_solvers.hmm.model import END, Model, Row
from mlrd_solvers.working import dec, probability, total

from .case import EARLY, Case, Frame, Setting
from .search import find_observations

_RECORD_TRIES = 60


def _frame(brief: Brief[Setting]) -> Frame:
    shape, setting = brief.shape, brief.scenario
    three = shape.chance(brief.by_difficulty(easy=0, standard=0.55, hard=0.85))
    two_tables = brief.wants("record") and brief.wants("model")
    three = three and not (two_tables or brief.wants("viterbi", "viterbi_resumed", "confidence"))
    has_end = shape.chance(0.7) and not brief.wants("durations", "forecast")
    # An end state adds to the counting, of which smoothing a whole model has enough.
    has_end = has_end and (brief.difficulty == "hard" or not brief.wants("fit"))
    if brief.wants("draw_diagram", "complete_diagram"):
        has_end = has_end and can_draw(2 + three, has_end=True)
    states = setting.states if three else setting.states[::2]
    # Smoothing tells |S| from |V| only if they differ.
    symbols = setting.symbols[: 4 if three and brief.wants("smoothing") else 3]
    longer = brief.wants("viterbi_resumed") or (brief.wants("viterbi_long") and not three)
    longer = longer or (brief.difficulty == "hard" and (not three or brief.wants("viterbi_long")))
    focus = shape.pick((states[0], states[-1]))
    gap = None
    if brief.wants("banned"):
        gap = states[-1], symbols[0]
    elif brief.wants("smoothing", "zeros"):
        gap = shape.pick([(states[0], symbols[2]), (states[-1], symbols[0])])
    return Frame(states, symbols, has_end, 3 + longer, focus, gap)


def _distances(frame: Frame, state: str) -> list[float]:
    """How far each symbol is from the one that is typical of the state."""
    typical = frame.states.index(state) * 2 // (len(frame.states) - 1)
    return [abs(index - typical) if index < 3 else 1.5 for index in range(len(frame.symbols))]


def _sequence(frame: Frame, length: int, data: Stream, *, limited: bool) -> Labelled:
    path = [data.weighted(frame.states, [1 + (state == frame.first) for state in frame.states])]
    while len(path) < length:
        here = frame.states.index(path[-1])
        weights = [(3, 2, 1)[abs(index - here)] for index in range(len(frame.states))]
        if limited and path[-2:] == [frame.last] * 2:
            weights[-1] = 0
        path.append(data.weighted(frame.states, weights))

    def emit(state: str) -> str:
        far = zip(frame.symbols, _distances(frame, state), strict=True)
        return data.weighted(frame.symbols, [((state, symbol) != frame.gap) / (1 + 2 * away) for symbol, away in far])

    return Labelled(tuple(path), tuple(map(emit, path)))


def _is_mixed(outcomes: Sequence[str], state: str) -> bool:
    return 0 < outcomes.count(state) < len(outcomes)


def _differ(first: Sequence[str], second: Sequence[str], state: str) -> bool:
    """Whether two samples, neither tiny, give the state clearly different shares."""
    if min(len(first), len(second)) < 2 or not (_is_mixed(first, state) or _is_mixed(second, state)):
        return False
    return abs(Fraction(first.count(state), len(first)) - Fraction(second.count(state), len(second))) >= Fraction(1, 6)


def _suits(brief: Brief[Setting], frame: Frame, record: tuple[Labelled, ...]) -> bool:
    counts, paths, focus = frame.tally(record), [sequence.states for sequence in record], frame.focus
    for state in frame.states:
        seen = list(counts.emission[state].values())
        if counts.departures(state) < 4 or seen[_distances(frame, state).index(0)] < max(seen):
            return False
        if not 0 < counts.transition[state][state] < counts.departures(state) or max(seen) == sum(seen):
            return False
    rows = (counts.initial, *counts.transition.values(), *counts.emission.values())
    if brief.wants("tabulate") and not all(all(row.values()) for row in rows):
        return False
    if brief.wants("markov_check", "second_order") and not _differ(
        successors(paths, (focus, focus)), successors(paths, (frame.other, focus)), focus
    ):
        return False
    if brief.wants("phases"):
        early, late = (successors(paths, (focus,), times) for times in (range(EARLY + 1), range(EARLY + 1, 99)))
        if not _differ(early, late, focus):
            return False
    if brief.wants("durations"):
        aged = [split_by_duration(path, frame.last) for path in paths]
        return _is_mixed(successors(aged, (frame.last + "1",)), frame.last + "2") and bool(
            successors(aged, (frame.last + "2",))
        )
    return True


def _record(brief: Brief[Setting], frame: Frame) -> tuple[Labelled, ...]:
    least = brief.by_difficulty(easy=5, standard=6, hard=7) + (len(frame.states) == 3)
    lengths = [least + brief.shape.integer(0, 2) for _ in range(3)]
    limited = brief.wants("durations")
    records = (
        tuple(_sequence(frame, length, brief.data, limited=limited) for length in lengths) for _ in range(_RECORD_TRIES)
    )
    found = next((record for record in records if _suits(brief, frame, record)), ())
    require(found, "a record that shows what its parts discuss")
    return found


def _row(keys: Sequence[str], shares: Sequence[int], whole: int = 10) -> Row:
    return {key: dec(Fraction(share, whole)) for key, share in zip(keys, shares, strict=True)}


def _graded(data: Stream, tenths: int, distances: Sequence[float]) -> list[int]:
    """Shares of `tenths` that fall as the distance grows."""
    shares = sorted(data.split(tenths, len(distances)), reverse=True)
    nearest = sorted(data.shuffled(range(len(distances))), key=distances.__getitem__)
    return [shares[nearest.index(index)] for index in range(len(distances))]


def _round_model(brief: Brief[Setting], frame: Frame) -> Model:
    """Round probabilities, in which the first state tends to open, states persist and each favours its own symbol."""
    data, states = brief.data, frame.states
    whole = brief.by_difficulty(easy=10, standard=10, hard=20)
    initial = _row(states, sorted(data.split(whole, len(states), least=2), reverse=True), whole)
    transition, emission = {}, {}
    for here, (state, stop) in enumerate(zip(states, data.shuffled([1, 2, 3]), strict=False)):
        ending = [stop] * frame.has_end
        moves = _graded(data, 10 - sum(ending), [abs(index - here) for index in range(len(states))])
        transition[state] = _row([*states, *[END] * frame.has_end], moves + ending)
        emission[state] = _row(frame.symbols, _graded(data, 10, _distances(frame, state)))
    arrivals = {transition[state][frame.first].result for state in states}
    require(len(arrivals) > 1, "transitions that depend on the state")
    return Model(initial, transition, emission, frame.notation)


def _with_blanks(model: Model, frame: Frame, shape: Stream) -> Model:
    """Four entries become steps for the candidate to find, so that an error in one follows through."""
    transition, emission = dict(model.transition), dict(model.emission)
    places = itertools.product((transition, emission), (frame.first, frame.last))
    for letter, (rows, state) in zip("wxyz", places, strict=True):
        missing = shape.pick(list(rows[state]))
        rest = total(entry for key, entry in rows[state].items() if key != missing)
        rows[state] = {**rows[state], missing: probability(letter, 1 - rest)}
    return Model(model.initial, transition, emission, model.notation)


def draw(brief: Brief[Setting]) -> Case:
    frame = _frame(brief)
    record = _record(brief, frame) if brief.wants("record") else ()
    if brief.wants("fitted"):
        model = Estimator(frame.tally(record), frame.notation, int(brief.wants("fit"))).model()
    else:
        model = _round_model(brief, frame)
    if brief.wants("complete_diagram"):
        model = _with_blanks(model, frame, brief.shape)
    observations, arrival = find_observations(brief, frame, model) if brief.wants("observations") else ((), "")
    shared = {field.name: getattr(frame, field.name) for field in fields(frame)}
    return Case(**shared, record=record, model=model, observations=observations, arrival=arrival)
