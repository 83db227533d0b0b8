"""Draws a question's sizes and its model, and gathers its record and the observations to decode."""

import itertools
from collections.abc import Sequence
from dataclasses import fields
from fractions import Fraction

from mlrd_author.authoring import Brief, Stream, require
from mlrd_author.figures.states import can_draw
from mlrd_solvers.hmm.estimation import Estimator
from mlrd_solvers.hmm.model import END, Model, Row
from mlrd_solvers.working import dec, probability, total

from .case import Case, Frame, Setting
from .record import draw_record
from .search import find_observations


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
    if brief.wants("markov_check", "second_order"):
        focus = setting.memory_state
    gap = None
    if brief.wants("banned"):
        gap = states[-1], symbols[0]
    elif brief.wants("smoothing", "zeros"):
        gap = shape.pick([(states[0], symbols[2]), (states[-1], symbols[0])])
    return Frame(states, symbols, has_end, 3 + longer, focus, gap)


def _row(keys: Sequence[str], shares: Sequence[int], whole: int = 10) -> Row:
    return {key: dec(Fraction(share, whole)) for key, share in zip(keys, shares, strict=True)}


def _graded(data: Stream, tenths: int, distances: Sequence[float], lead: int = 0) -> list[int]:
    """Shares of `tenths` that fall as the distance grows. The nearest exceeds the rest by at least `lead`."""
    shares = sorted(data.split(tenths - lead, len(distances)), reverse=True)
    shares[0] += lead
    nearest = sorted(data.shuffled(range(len(distances))), key=distances.__getitem__)
    return [shares[nearest.index(index)] for index in range(len(distances))]


def _round_model(brief: Brief[Setting], frame: Frame) -> Model:
    """Round probabilities, in which the first state tends to open, states persist and each favours its own symbol."""
    data, states = brief.data, frame.states
    whole = brief.by_difficulty(easy=10, standard=10, hard=20)
    # A first state that opened much more often would be the backpointer of nearly every early cell.
    openings = data.split(whole, len(states), least=whole // (len(states) + 1))
    initial = _row(states, sorted(openings, reverse=True) if data.chance() else openings, whole)
    transition, emission = {}, {}
    for here, (state, stop) in enumerate(zip(states, data.shuffled([1, 2, 3]), strict=False)):
        ending = [stop] * frame.has_end
        moves = _graded(data, 10 - sum(ending), [abs(index - here) for index in range(len(states))], lead=1)
        transition[state] = _row([*states, *[END] * frame.has_end], moves + ending)
        emission[state] = _row(frame.symbols, _graded(data, 10, frame.distances(state)))
    rows = {tuple(entry.result for entry in row.values()) for row in emission.values()}
    require(len(rows) == len(states), "emissions that depend on the state")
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
    record = draw_record(brief, frame) if brief.wants("record") else ()
    if brief.wants("fitted"):
        model = Estimator(frame.tally(record), frame.notation, int(brief.wants("fit"))).model()
    else:
        model = _round_model(brief, frame)
    if brief.wants("complete_diagram"):
        model = _with_blanks(model, frame, brief.shape)
    observations, arrival = find_observations(brief, frame, model) if brief.wants("observations") else ((), "")
    shared = {field.name: getattr(frame, field.name) for field in fields(frame)}
    return Case(
        **shared,
        record=record,
        model=model,
        observations=observations,
        arrival=arrival,
        tabulated=brief.wants("tabulate"),
    )
