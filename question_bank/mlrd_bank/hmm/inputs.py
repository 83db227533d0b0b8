"""What `solve` reads: a model with observations, or labelled sequences."""

import math
from collections.abc import Sequence
from typing import Any

from mlrd_author.solving.method import Input, Name, Number, Rows, at_most, check, check_distinct, check_shape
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


def model_from_table(rows: Rows) -> dict[str, Any]:
    """A row for each state: its name, initial, transitions, end if any, and emissions. Then the observations."""
    check(
        len(rows) > 2 and rows[-1][0].lower() == "observations",
        "the table",
        "needs a heading, a row for each state, and a last row that starts with 'observations'",
    )
    head, *body = ([cell for cell in row if cell or not index] for index, row in enumerate(rows[:-1]))
    while not head[-1] and len(head) > 1:
        head.pop()
    check_shape(body, "the table", width=len(head))
    states, after = [row[0] for row in body], 2 + len(body)
    check(head[2:after] == states, "the table", "its headings must be state, initial, each state in order, the symbols")
    has_end = [cell.lower() for cell in head[after : after + 1]] == ["end"]
    return {
        "states": states,
        "symbols": head[after + has_end :],
        "initial": [row[1] for row in body],
        "transition": [row[2:after] for row in body],
        "end": [row[after] for row in body] if has_end else None,
        "emission": [row[after + has_end :] for row in body],
        "observations": [cell for cell in rows[-1][1:] if cell],
    }


def record_from_table(rows: Rows) -> dict[str, Any]:
    """A row for each step, under the headings state, observation and (for several sequences) sequence."""
    head = [cell.lower() for cell in rows[0]]
    check({"state", "observation"} <= set(head), "the table", "needs columns headed state and observation")
    check_shape(rows, "the table")
    sequences: dict[str, dict[str, list[str]]] = {}
    for row in rows[1:]:
        cells = dict(zip(head, row, strict=True))
        sequence = sequences.setdefault(cells.get("sequence", ""), {"states": [], "observations": []})
        sequence["states"].append(cells["state"])
        sequence["observations"].append(cells["observation"])
    return {"sequences": list(sequences.values())}
