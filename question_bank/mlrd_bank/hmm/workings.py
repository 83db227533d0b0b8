"""Tables, figures and working that questions and `solve` both print."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from mlrd_author.authoring import Prose, Script, maths, ringed, say, table
from mlrd_author.blocks import Tabular
from mlrd_author.figures.states import StateDiagram
from mlrd_author.figures.trellis import TrellisFigure
from mlrd_author.maths import notation, numbers
from mlrd_solvers.hmm.estimation import Counts
from mlrd_solvers.hmm.inference import Column, Decoding, Trellis
from mlrd_solvers.hmm.model import END, Model, Notation
from mlrd_solvers.working import Node

Rows = Mapping[str, Mapping[str, Any]]
_FIGURES, _LEAST_PLAIN = 4, Decimal("1e-6")


def named(state: str) -> str:
    return "end" if state == END else state


def opening(names: Notation) -> Prose:
    """The heading of the row that holds the first state's distribution."""
    return say("start" if names.has_end else r"initial, $\pi$")


def _state_table(head: list[str], rows: Rows, names: Notation, title: Any, start: list[Any] | None) -> Tabular:
    body = [[names.short.get(state, state), *row.values()] for state, row in rows.items()]
    if start is None:
        return table(head, body, over=title)
    return table(head, [["start", *start], *body], over=title, rules=[1])


def emission_table(rows: Rows, names: Notation, title: Any, *, start: bool = False) -> Tabular:
    symbols = next(iter(rows.values()))
    return _state_table(["State", *symbols], rows, names, title, ["–"] * len(symbols) if start else None)


def model_tables(source: Model | Counts, names: Notation, titles: Sequence[Any], *, start: bool) -> list[Tabular]:
    """Transitions and emissions. They have the same rows, so that they line up side by side."""
    targets = [*source.initial, *[END] * names.has_end]
    head = ["From", *(f"to {names.short.get(target) or named(target)}" for target in targets)]
    first = [source.initial.get(target, "–") for target in targets] if start else None
    return [
        _state_table(head, source.transition, names, titles[0], first),
        emission_table(source.emission, names, titles[1], start=start),
    ]


def count_tables(counts: Counts, names: Notation) -> list[Tabular]:
    return model_tables(counts, names, ("Transition counts", "Emission counts"), start=True)


def state_diagram(model: Model, label: Callable[[Node], Any] = lambda entry: entry) -> StateDiagram:
    """An arrow for each transition whose probability is above zero."""
    states, rows = model.states, model.transition

    def arrows(entries: Mapping[Any, Node]) -> dict[Any, Any]:
        return {key: label(entry) for key, entry in entries.items() if entry.result}

    places = list(enumerate(states))
    terminals = places * model.has_end
    return StateDiagram(
        [model.notation.short.get(state, state) for state in states],
        arrows({(i, j): rows[source][target] for i, source in places for j, target in places}),
        arrows({i: model.initial[state] for i, state in terminals}),
        arrows({i: rows[state][END] for i, state in terminals}),
    )


def time_head(columns: Sequence[Column]) -> list[Any]:
    return ["State", *(say("$t = @t$, {seen}", t=column.time, seen=column.symbol) for column in columns)]


def cell_rows(columns: Sequence[Column]) -> list[list[Any]]:
    return [[state, *(column.cells[state] for column in columns)] for state in columns[0].cells]


def _decimal(node: Node, *, powers: bool = False) -> str:
    """LaTeX for an intermediate product. A column uses powers of ten throughout, or not at all."""
    value = Decimal(numbers.rounded(node.result, _FIGURES))
    return numbers.decimal_latex(format(value, "e" if powers and 0 < value < 1 else "f"))


def _needs_powers(nodes: Iterable[Node]) -> bool:
    return any(0 < numbers.long_form(node.result) < _LEAST_PLAIN for node in nodes)


def compared(node: Node) -> Prose:
    """A product with its value as a decimal, so that rivals can be compared at sight."""
    sign = "=" if numbers.ends_within(node.result, _FIGURES) else r"\approx"
    return maths(f"{notation.substitution(node)} {sign} {_decimal(node, powers=_needs_powers([node]))}")


def product_table(decoding: Decoding, column: Column) -> Tabular:
    """Every product of one time step, with each cell's winner ringed."""
    model, before = decoding.model, decoding.columns[column.time - 2].cells
    rows, name = [], model.notation.state
    powers = _needs_powers(node for rivals in column.products.values() for node in rivals.values())

    def carried(cell: Node) -> str:
        exact = notation.value(cell)
        return exact if r"\frac" in exact else _decimal(cell, powers=_needs_powers(before.values()))

    for state, rivals in column.products.items():
        winners = decoding.predecessors(column.time, state)
        for source, node in rivals.items():
            value = maths(_decimal(node, powers=powers))
            entries = model.transition[source][state], model.emission[state][column.symbol]
            factors = r" \times ".join([carried(before[source]), *map(notation.value, entries)])
            move = maths(rf"{name(source)} \to {name(state)}")
            rows.append([move, maths(factors), ringed(value) if source in winners else value])
    size = len(column.cells)
    formula = say(r"$\delta_i(@s)\, a_{ij}\, b_j(@seen)$", s=column.time - 1, seen=column.symbol)
    head = [say("$t = @t$", t=column.time), formula, "Value"]
    return table(head, rows, align="llc", rules=range(size, size * size, size))


def show_products(p: Script, decoding: Decoding, columns: Sequence[Column]) -> None:
    p.explain(r"""Each cell is $\delta_j(t) = \max_i \delta_i(t-1)\, a_{ij}\, b_j(o_t)$. Of the moves $i \to j$ into
        a state, the best is boxed, and its $i$ is the backpointer $\psi_j(t)$.""")
    abreast = 2 if len(decoding.model.states) <= 3 else 1
    for start in range(0, len(columns), abreast):
        p.exhibit(*(product_table(decoding, column) for column in columns[start : start + abreast]))


def show_sums(p: Script, trellis: Trellis, columns: Sequence[Column]) -> None:
    p.work(*trellis.columns[0].cells.values())
    if columns:
        p.explain(r"Each later cell is $\alpha_j(t) = \sum_i \alpha_i(t-1)\, a_{ij}\, b_j(o_t)$.")
        p.work(*(cell for column in columns for cell in column.cells.values()))


def show_ending(p: Script, decoding: Decoding) -> None:
    if decoding.model.has_end:
        p.explain("Multiply each last value by the probability of moving to the end state:")
        for state, final in decoding.finals.items():
            p.line("from {state}: {product}", state=state, product=compared(final))


def trellis_figure(decoding: Decoding) -> TrellisFigure:
    states = decoding.model.states
    return TrellisFigure(
        states,
        [column.symbol for column in decoding.columns],
        [[say("{cell:sf}", cell=cell) for cell in column.cells.values()] for column in decoding.columns],
        {
            (time - 1, states.index(state)): states.index(pointer.result)
            for time, pointers in decoding.pointers.items()
            for state, pointer in pointers.items()
            if decoding.predecessors(time, state)
        },
        [states.index(state) for state in decoding.path.result] if decoding.probability.result else [],
        decoding.model.has_end,
        "Arrows are backpointers; the best path is in bold",
    )
