"""Estimation, Viterbi and the forward algorithm on a user's own data."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlrd_author.authoring import Script, table, worked
from mlrd_author.figures.states import can_draw
from mlrd_author.solving.abridged import listed
from mlrd_author.solving.method import Results, check, method
from mlrd_solvers.hmm import inference
from mlrd_solvers.hmm.estimation import Estimator, tally
from mlrd_solvers.hmm.inference import Column, Decoding, Trellis
from mlrd_solvers.hmm.model import END, Model, Notation
from mlrd_solvers.working import Step, ln, num, step, tied

from .aliases import Aliases
from .inputs import EstimateInput, ModelInput, model_from_table, model_of, record_from_table, record_of
from .workings import named, opening, show_ending, show_products, show_sums, state_diagram, time_head, trellis_figure

_MOST_ROWS, _MOST_COLUMNS, _MOST_NAMED, _MOST_WORKED_STATES = 20, 12, 8, 5
_LINE = 66  # Characters across a table.
_MODEL = """
states = ["dry", "damp"]               # hidden
symbols = ["dust", "moss", "puddle"]   # observed
observations = ["dust", "puddle", "moss"]

initial = [0.7, 0.3]                   # pi, or the moves from the start state
transition = [[0.8, 0.2], [0.4, 0.6]]  # a row for each state moved from
emission = [[0.6, 0.3, 0.1], ["1/8", "3/8", "1/2"]]  # a row for each state

# With an end state, give each state's probability of moving to it.
# That and the state's row of transitions then sum to 1.
# end = [0.1, 0.2]
"""
_RECORD = """
sequences = [
  { states = ["dry", "dry", "damp", "damp"], observations = ["dust", "moss", "puddle", "moss"] },
  { states = ["damp", "dry", "dry"], observations = ["puddle", "dust", "dust"] },
]

states = ["dry", "damp"]              # optional: these two set the order,
symbols = ["dust", "moss", "puddle"]  # and can add names that never occur

end_state = false      # true: every sequence closes with a move to an end state
smoothing = 1          # added to every count; without it, nothing is added
smooth_initial = true  # false leaves the first state's distribution unsmoothed
count_last = false     # true divides transitions by all of a state's occurrences
"""


def _show_table(p: Script, head: Sequence[Any], rows: Sequence[Sequence[Any]], cell_width: int) -> None:
    """A table in pieces that fit the page, cut short if it is large."""
    if len(rows) > _MOST_ROWS or len(head) > _MOST_COLUMNS + 1:
        p.explain("Only the first rows and columns are shown; the JSON output has them all.")
    rows, last = rows[:_MOST_ROWS], min(len(head), _MOST_COLUMNS + 1)
    stub = max([12, *(len(row[0]) for row in rows if isinstance(row[0], str))])
    across = max(1, (_LINE - stub) // cell_width)
    for start in range(1, last, across):
        piece = slice(start, min(start + across, last))
        p.exhibit(table([head[0], *head[piece]], [[row[0], *row[piece]] for row in rows]))


def _printable(data: ModelInput, p: Script) -> tuple[Model, tuple[str, ...], Aliases]:
    """The model and the observations, under names that fit the page."""
    model = model_of(data)
    aliases = Aliases.of(model.states, list(model.emission[model.states[0]]))
    aliases.explain(p)
    return aliases.model(model), aliases.observations(data.observations), aliases


def _introduce(model: Model, p: Script) -> None:
    p.explain(
        "The model has start and end states, which emit nothing. Every path finishes with a move to the end state."
        if model.has_end
        else r"The model has an initial distribution $\pi$ and no end state."
    )
    rows = [("the first state", model.initial)]
    rows += [(f"the transitions from {state}", row) for state, row in model.transition.items()]
    rows += [(f"the emissions of {state}", row) for state, row in model.emission.items()]
    if short := [name for name, row in rows if sum(entry.result for entry in row.values()) < 1]:
        p.remark(
            """The probabilities for {rows} sum to less than 1. They are used as given, as if cut from a larger model,
            so only paths through the listed states are counted.""",
            rows=listed(short, _MOST_NAMED),
        )


def _worked_columns(trellis: Trellis, p: Script) -> Sequence[Column]:
    """The columns after the first whose every product is printed."""
    size = len(trellis.model.states)
    shown = trellis.columns[1 : 1 + (8 if size < 4 else 4 if size <= _MOST_WORKED_STATES else 0)]
    if len(shown) < len(trellis.columns) - 1:
        p.explain("The working is abridged: products are left out after $t = @t$.", t=len(shown) + 1)
    return shown


def _show_cells(trellis: Trellis, p: Script, cell: Callable[[Column, str], Any]) -> None:
    columns, states = trellis.columns[: _MOST_COLUMNS + 1], trellis.model.states
    rows = [[state, *(cell(column, state) for column in columns)] for state in states]
    width = max(*(len(column.symbol) + 10 for column in columns), max(map(len, states)) + 14)
    _show_table(p, time_head(columns), rows, width)


def _explain_zero(trellis: Trellis, p: Script) -> None:
    column = next((column for column in trellis.columns if column.is_zero), None)
    if column is None:
        why = p.say("No state that is possible at the last step can move to the end state")
    else:
        is_emitted = any(row[column.symbol].result for row in trellis.model.emission.values())
        why = p.say(
            "The column for $t = @t$ is all zero, because no state {which}emits {symbol}",
            t=column.time,
            which="that can be reached then " * is_emitted,
            symbol=column.symbol,
        )
    p.remark("{why}. So every path has probability 0. Smoothing the estimates would prevent this.", why=why)


def _logarithm(trellis: Trellis, p: Script) -> Step | None:
    if not trellis.probability.result:
        return None
    logged = step(r"\ln " + trellis.probability.symbol, ln(trellis.probability))
    p.work(logged)
    return logged


def _cells(trellis: Trellis) -> list[list[Step]]:
    return [list(column.cells.values()) for column in trellis.columns]


def _report_ties(decoding: Decoding, p: Script) -> None:
    if len(leaders := tied(decoding.last)) > 1:
        p.remark("{states} tie as the last state, so several paths are best. The first is taken.", states=leaders)
    route = decoding.path.result
    ties = [
        (time, state)
        for time, state in itertools.product(decoding.pointers, decoding.model.states)
        if len(decoding.predecessors(time, state)) > 1
    ]
    if ties:
        p.remark(
            "Predecessors tie for {cells}, and the first listed is taken. {effect}",
            cells=listed([p.say("{state} at $t = @t$", state=s, t=time) for time, s in ties], _MOST_NAMED),
            effect="Another path is therefore just as probable."
            if any(route[time - 1] == state for time, state in ties)
            else "None of these cells is on the path given.",
        )


def _show_path(decoding: Decoding, p: Script) -> None:
    states, columns = decoding.model.states, decoding.columns
    if len(states) <= _MOST_ROWS:
        show_ending(p, decoding)
    p.explain("The best last state is {state}. Follow the backpointers from there.", state=decoding.last)
    if len(states) <= _MOST_WORKED_STATES and len(columns) + decoding.model.has_end <= 5:
        p.exhibit(trellis_figure(decoding))
    if len(", ".join(decoding.path.result)) <= _LINE - 16:
        p.work(decoding.path, box=True)
    else:
        p.explain("The most probable path is: {route:commas}.", route=decoding.path.result)
    _report_ties(decoding, p)


@method("viterbi", example=_MODEL, from_table=model_from_table)
def viterbi(data: ModelInput, p: Script) -> Results:
    model, observations, aliases = _printable(data, p)
    decoding = inference.viterbi(model, observations)
    _introduce(model, p)
    p.work(*list(decoding.columns[0].cells.values())[:_MOST_ROWS])
    if later := _worked_columns(decoding, p):
        show_products(p, decoding, later)

    def cell(column: Column, state: str) -> Any:
        back = decoding.predecessors(column.time, state) if column.time > 1 else ()
        return p.say("{value} ({back})" if back else "{value}", value=column.cells[state], back=back and back[0])

    p.explain(r"The values of $\delta_j(t)$, with backpointers in brackets:")
    _show_cells(decoding, p, cell)
    is_possible = bool(decoding.probability.result)
    (_show_path if is_possible else _explain_zero)(decoding, p)
    p.work(decoding.probability, box=True)
    maxima = decoding.column_maxima().result
    if is_possible and maxima != decoding.path.result:
        p.explain("Taking the greatest value in each column would give a different sequence.")
    return {
        "delta": _cells(decoding),
        "backpointers": [
            [aliases.restored(decoding.predecessors(time, state)) for state in model.states]
            for time in decoding.pointers
        ],
        "path": aliases.restored(decoding.path.result) if is_possible else None,
        "probability": decoding.probability,
        "log_probability": _logarithm(decoding, p),
        "column_argmax": None if decoding.columns[-1].is_zero else aliases.restored(maxima),
    }


@method("forward", example=_MODEL, from_table=model_from_table)
def forward(data: ModelInput, p: Script) -> Results:
    model, observations, _ = _printable(data, p)
    trellis = inference.forward(model, observations)
    _introduce(model, p)
    show_sums(p, trellis, _worked_columns(trellis, p))
    p.explain(r"The values of $\alpha_j(t)$:")
    _show_cells(trellis, p, lambda column, state: column.cells[state])
    p.work(trellis.probability, box=True)
    if not trellis.probability.result:
        _explain_zero(trellis, p)
    return {"alpha": _cells(trellis), "probability": trellis.probability, "log_probability": _logarithm(trellis, p)}


def _show_estimates(
    p: Script, corner: str, keys: Sequence[str], rows: Sequence[tuple[Any, Mapping[str, Step]]]
) -> None:
    shown = keys[: _MOST_COLUMNS + 1]
    body = [[name, *(worked(row[key]) if key in row else "–" for key in shown)] for name, row in rows]
    _show_table(p, [corner, *map(named, shown)], body, max(15, *(len(key) + 3 for key in shown)))


def _state_conventions(data: EstimateInput, p: Script) -> None:
    if data.end_state:
        p.explain("Each sequence opens with a move from the start state, and closes with a move to the end state.")
    elif data.count_last:
        p.remark("Transitions are divided by all of a state's occurrences, so a row may sum to less than 1.")
    else:
        p.explain("There is no end state, so the last state of a sequence makes no transition.")
    if data.smoothing:
        p.explain(
            "Each count has {added} added, and each denominator that much for every outcome in its row{but}.",
            added=data.smoothing.node,
            but=", except in the first state's distribution" * (not data.smooth_initial),
        )
    else:
        p.explain("Each estimate is a count divided by its row's total, without smoothing.")


@method("hmm-estimate", example=_RECORD, from_table=record_from_table)
def hmm_estimate(data: EstimateInput, p: Script) -> Results:
    record, own_states, own_symbols = record_of(data)
    check((data.smoothing or 0) >= 0, "smoothing", "is negative")
    aliases = Aliases.of(own_states, own_symbols)
    aliases.explain(p)
    states, symbols = list(aliases.states.values()), list(aliases.symbols.values())
    counts, names = (
        tally(list(map(aliases.sequence, record)), states, symbols, has_end=data.end_state),
        Notation(data.end_state),
    )
    estimator = Estimator(counts, names, data.smoothing.node if data.smoothing else num(0), data.count_last)
    leaves = counts.visits if data.count_last else counts.departures
    initial = (estimator if data.smooth_initial else replace(estimator, added=0)).initial()
    transition = {state: estimator.transitions(state) if data.smoothing or leaves(state) else {} for state in states}
    emission = {state: estimator.emissions(state) if data.smoothing or counts.visits(state) else {} for state in states}
    _state_conventions(data, p)
    p.explain("Transitions, from the row's state to the column's:")
    _show_estimates(p, "From", [*states, *[END] * data.end_state], [(opening(names), initial), *transition.items()])
    p.explain("Emissions:")
    _show_estimates(p, "State", symbols, list(emission.items()))
    for kind, rows in (("transitions", transition), ("emissions", emission)):
        if empty := [state for state, row in rows.items() if not row]:
            p.remark(
                "No {kind} were seen for {empty}, so they need smoothing.", kind=kind, empty=listed(empty, _MOST_NAMED)
            )
    if can_draw(len(states), has_end=data.end_state) and all(transition.values()) and max(map(len, states)) <= 4:
        p.exhibit(state_diagram(Model(initial, transition, emission, names)))
    return {
        "states": own_states,
        "symbols": own_symbols,
        "initial": list(initial.values()),
        "transition": [list(row.values()) or None for row in transition.values()],
        "emission": [list(row.values()) or None for row in emission.values()],
    }
