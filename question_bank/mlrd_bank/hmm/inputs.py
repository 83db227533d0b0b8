"""What `solve` reads: a model with observations, or labelled sequences."""

import math
from collections.abc import Sequence
from typing import Any

from mlrd_author.errors import InputError
from mlrd_author.solving.columns import spelt_as
from mlrd_author.solving.method import Input, Name, Number, at_most, check, check_distinct, check_shape
from mlrd_author.solving.tables import TOTALS, Sheet, across
from mlrd_solvers.hmm.estimation import Labelled
from mlrd_solvers.hmm.model import END, Model, Notation, Row

MOST_STATES, MOST_OBSERVATIONS, MOST_PRODUCTS, MOST_ESTIMATES = 60, 1000, 30_000, 40_000
# Exact values lengthen at every step. These cap the longest, and the total over all the products.
_MOST_DIGITS, _MOST_DIGITS_IN_ALL = 4500, 20_000_000


class ModelInput(Input):
    states: list[Name]
    symbols: list[Name]
    initial: list[Number]
    transition: list[list[Number]]
    emission: list[list[Number]]
    observations: list[Name]
    end: list[Number] | None = None


class LabelledInput(Input):
    states: list[Name]
    observations: list[Name]


class EstimateInput(Input):
    sequences: list[LabelledInput]
    states: list[Name] | None = None
    symbols: list[Name] | None = None
    end_state: bool = False
    smoothing: Number | None = None
    smooth_initial: bool = True
    count_last: bool = False


def _check_names(states: Sequence[str], symbols: Sequence[str]) -> None:
    for field, names in (("states", states), ("symbols", symbols)):
        check_distinct(names, field)
        check(all(names), field, "a name is empty")
    at_most(len(states), MOST_STATES, "states", "states")


def _check_known(used: Sequence[str], known: Sequence[str], field: str, kind: str) -> None:
    listed = set(known)
    for name in used:
        check(name in listed, field, f"{name!r} is not one of the {kind}")


def _distribution(keys: Sequence[str], entries: Sequence[Number], field: str, which: str) -> Row:
    check(min(entries) >= 0, field, f"{which} has a negative probability")
    check(sum(entries) <= 1, field, f"{which} sums to more than 1")
    return {key: entry.node for key, entry in zip(keys, entries, strict=True)}


def _check_size(data: ModelInput) -> None:
    steps = len(data.observations)
    at_most(steps, MOST_OBSERVATIONS, "observations", "observations")
    products = steps * len(data.states) ** 2
    at_most(products, MOST_PRODUCTS, "observations", "products (observations times states squared)")
    seen = set(data.observations)
    emitted = [
        [entry for symbol, entry in zip(data.symbols, row, strict=True) if symbol in seen] for row in data.emission
    ]
    growth = sum(math.log10(max(x.denominator for row in rows for x in row)) for rows in (data.transition, emitted))
    check(
        steps * growth <= min(_MOST_DIGITS, _MOST_DIGITS_IN_ALL / products),
        "observations",
        "are too many for exact working with probabilities this long; give fewer, or round the probabilities",
    )


def model_of(data: ModelInput) -> Model:
    """The model, once it and the observations have been checked."""
    states, size = data.states, len(data.states)
    _check_names(states, data.symbols)
    for field, entries in (("initial", data.initial), ("end", data.end)):
        check(entries is None or len(entries) == size, field, f"needs {size} entries, one for each state")
    check_shape(data.transition, "transition", size, size)
    check_shape(data.emission, "emission", size, len(data.symbols))
    check(data.observations, "observations", "is empty")
    _check_known(data.observations, data.symbols, "observations", "symbols")
    _check_size(data)
    has_end = data.end is not None
    transition: dict[str, Row] = {}
    emission: dict[str, Row] = {}
    for index, state in enumerate(states):
        which = f"the row for {state!r}"
        moves = data.transition[index] + (data.end or [])[index : index + 1]
        transition[state] = _distribution(
            [*states, *[END] * has_end], moves, "transition", which + ", with its entry in end," * has_end
        )
        emission[state] = _distribution(data.symbols, data.emission[index], "emission", which)
    return Model(_distribution(states, data.initial, "initial", "the list"), transition, emission, Notation(has_end))


def record_of(data: EstimateInput) -> tuple[list[Labelled], Sequence[str], Sequence[str]]:
    """The sequences, states and symbols. Names that are not listed are taken in order of appearance."""
    check(data.sequences, "sequences", "is empty")
    for number, each in enumerate(data.sequences, 1):
        check(each.states, "sequences", f"sequence {number} is empty")
        sizes = f"{len(each.states)} states and {len(each.observations)} observations"
        check(len(each.states) == len(each.observations), "sequences", f"sequence {number} has {sizes}")
    visited = [state for each in data.sequences for state in each.states]
    emitted = [symbol for each in data.sequences for symbol in each.observations]
    states = list(dict.fromkeys(visited)) if data.states is None else data.states
    symbols = list(dict.fromkeys(emitted)) if data.symbols is None else data.symbols
    _check_names(states, symbols)
    _check_known(visited, states, "sequences", "states")
    _check_known(emitted, symbols, "sequences", "symbols")
    at_most(len(states) * len(symbols), MOST_ESTIMATES, "symbols", "emissions (states times symbols)")
    return [Labelled(tuple(each.states), tuple(each.observations)) for each in data.sequences], states, symbols


def model_from_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each state: its name, initial, transitions, end if any, and emissions. Then the observations."""
    observations = sheet.pop_row("observations")
    check(observations, "the table", "needs a row that starts with 'observations', and then has one in each cell")
    sheet.split(headed=True)
    sheet.take(*TOTALS)
    named = sheet.take("state", "states") or sheet.take_names()
    sheet.take_index()
    if named is None:
        raise InputError("the table: needs a column headed 'state'")
    states, moves = named.text("the states"), []
    check_distinct(states, named.title)
    for index, state in enumerate(states):
        headings = [column.heading for column in sheet.columns]
        if (heading := spelt_as(state, headings)) is None:
            named.refuse(index, "heads no column; add one for the transitions to this state")
        moves.append(sheet.columns.pop(headings.index(heading)).numbers("transitions"))
    initial, end = sheet.take("initial", "start", "prior", "pi", "π"), sheet.take("end")
    if initial is None:
        raise InputError("the table: needs a column headed 'initial'")
    symbols = [column.heading for column in sheet.columns]
    return {
        "states": states,
        "symbols": symbols,
        "initial": initial.numbers("the initial probabilities"),
        "transition": across(moves),
        "end": end.numbers("moves to the end state") if end else None,
        "emission": across(column.numbers("emissions") for column in sheet.columns),
        "observations": [spelt_as(symbol, symbols) or symbol for symbol in observations or ()],
    }


def record_from_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each step, under the headings state, observation and (for several sequences) sequence."""
    sheet.split("state", "observation")
    check(sheet.is_headed, "the table", "needs columns headed state and observation")
    numbered = sheet.take("sequence", "seq", "sequenceid", "sentence")
    visited, emitted = sheet.take_each(state=("state", "states", "tag"), observation=("observation", "observations"))
    states, observations = visited.labels("the state"), emitted.labels("the observation")
    owners = numbered.labels("the sequence") if numbered else [""] * len(states)
    if numbered is None:
        sheet.notes.append("No column is headed 'sequence', so the rows are one sequence.")
    sequences: dict[str, dict[str, list[str]]] = {}
    for owner, state, observation in zip(owners, states, observations, strict=True):
        sequence = sequences.setdefault(owner, {"states": [], "observations": []})
        sequence["states"].append(state)
        sequence["observations"].append(observation)
    return {"sequences": list(sequences.values())}
