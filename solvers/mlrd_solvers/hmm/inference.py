"""What a model says about observations: a path's probability, the best path, and the likelihood."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.hmm.model import END, Model, Row
from mlrd_solvers.working import (
    Node,
    Step,
    argmax,
    choice,
    item,
    maximum,
    path,
    probability,
    product,
    switch,
    tied,
    total,
)


@dataclass(frozen=True)
class Column:
    """One time step. `products[j][i]` reaches j from i; the first column has none."""

    time: int
    symbol: str
    cells: Mapping[str, Step]
    products: Mapping[str, Row]

    @property
    def is_zero(self) -> bool:
        return not any(cell.result for cell in self.cells.values())


@dataclass(frozen=True)
class Trellis:
    """`finals` are the last column's cells, times the step into the end state if there is one."""

    model: Model
    columns: tuple[Column, ...]
    finals: Row
    probability: Step


@dataclass(frozen=True)
class Decoding(Trellis):
    """`pointers[t][j]` is the best predecessor of j, for t from 2. Of tied states the first is taken."""

    pointers: Mapping[int, Mapping[str, Step]]
    last: Node
    path: Step

    def predecessors(self, time: int, state: str) -> tuple[str, ...]:
        """Every best predecessor; none for a cell that cannot be reached."""
        return tied(self.pointers[time][state]) if self.columns[time - 1].cells[state].result else ()

    def column_maxima(self, symbol: str = "") -> Step:
        """The state with the greatest cell in each column, which need not be the best path."""
        return path(symbol, (argmax(column.cells) for column in self.columns), self.model.states)


def _extended(
    model: Model,
    columns: Sequence[Column],
    observations: Sequence[str],
    letter: str,
    combine: Callable[[Iterable[Node]], Node],
) -> tuple[Column, ...]:
    if not observations:
        raise Unsolvable("there are no observations")
    built, names = list(columns), model.notation
    for time, symbol in enumerate(observations, len(built) + 1):
        cells, products = {}, {}
        for state in model.states:
            emitted, name = model.emission[state][symbol], names.cell(letter, state, time)
            if built:
                products[state] = {
                    source: product((cell, model.transition[source][state], emitted))
                    for source, cell in built[-1].cells.items()
                }
                cells[state] = probability(name, combine(products[state].values()))
            else:
                formula = rf"{names.initial(state)}\, {names.emission(state, symbol)}"
                cells[state] = probability(name, model.initial[state] * emitted, formula)
        built.append(Column(time, symbol, cells, products))
    return tuple(built)


def _finals(model: Model, last: Column) -> Row:
    if not model.has_end:
        return last.cells
    return {state: cell * model.transition[state][END] for state, cell in last.cells.items()}


def _closing(model: Model, gather: str, letter: str, time: int) -> str:
    return rf"{gather}_j {letter}_j({time})" + r"\, a_{j,\text{end}}" * model.has_end


def viterbi(model: Model, observations: Sequence[str], after: Decoding | None = None) -> Decoding:
    """The most probable path. `after` is the decoding of earlier observations, whose steps are reused."""
    columns = _extended(model, after.columns if after else (), observations, r"\delta", maximum)
    pointers = dict(after.pointers) if after else {}
    for column in columns[len(pointers) + 1 :]:
        pointers[column.time] = {
            state: choice(model.notation.cell(r"\psi", state, column.time), argmax(rivals))
            for state, rivals in column.products.items()
        }
    finals = _finals(model, columns[-1])
    stops = [argmax(finals)]
    for time in range(len(columns), 1, -1):
        stops.append(switch(stops[-1], pointers[time]))
    best = probability(r"P(\hat{X}, O)", maximum(finals.values()), _closing(model, r"\max", r"\delta", len(columns)))
    return Decoding(model, columns, finals, best, pointers, stops[0], path(r"\hat{X}", stops[::-1], model.states))


def forward(model: Model, observations: Sequence[str]) -> Trellis:
    """The probability of the observations, summed over every path."""
    columns = _extended(model, (), observations, r"\alpha", total)
    finals = _finals(model, columns[-1])
    formula = _closing(model, r"\sum", r"\alpha", len(columns))
    return Trellis(model, columns, finals, probability("P(O)", total(finals.values()), formula))


@dataclass(frozen=True)
class Joint:
    """The factors of a path's probability, by kind, and their product."""

    initial: Node
    transitions: tuple[Node, ...]
    emissions: tuple[Node, ...]
    ending: tuple[Node, ...]
    probability: Step


def joint(model: Model, route: Step, observations: Sequence[str]) -> Joint:
    """The probability of a path together with the observations. It follows whichever path `route` holds."""
    names, stops = model.notation, [item(route, index) for index in range(len(observations))]

    def of(stop: Node, entry: Callable[[str], Node]) -> Node:
        return switch(stop, {state: entry(state) for state in model.states})

    def move(source: Node, target: Node) -> Node:
        return of(source, lambda i: of(target, model.transition[i].__getitem__))

    def emit(stop: Node, symbol: str) -> Node:
        return of(stop, lambda state: model.emission[state][symbol])

    initial = switch(stops[0], model.initial)
    transitions = tuple(itertools.starmap(move, itertools.pairwise(stops)))
    emissions = tuple(map(emit, stops, observations))
    ending = (of(stops[-1], lambda state: model.transition[state][END]),) if model.has_end else ()
    factors = [*itertools.chain(*zip((initial, *transitions), emissions, strict=True)), *ending]
    arrivals = [names.initial(route.result[0]), *itertools.starmap(names.transition, itertools.pairwise(route.result))]
    symbols = list(itertools.chain(*zip(arrivals, map(names.emission, route.result, observations), strict=True)))
    symbols += [names.transition(route.result[-1], END)] * model.has_end
    whole = probability(f"P({route.symbol}, O)", product(factors), r" \cdot ".join(symbols))
    return Joint(initial, transitions, emissions, ending, whole)


def greedy(model: Model, observations: Sequence[str], symbol: str = "G") -> tuple[Step, list[Row]]:
    """The path that commits to the best next state at each step, and the scores behind each choice."""
    stops: list[Node] = []
    scores: list[Row] = []
    for seen in observations:
        arrivals = model.initial
        if stops:
            arrivals = {
                target: switch(stops[-1], {source: row[target] for source, row in model.transition.items()})
                for target in model.states
            }
        scores.append({state: arrivals[state] * model.emission[state][seen] for state in model.states})
        stops.append(argmax(scores[-1]))
    return path(symbol, stops, model.states), scores


def filtered(trellis: Trellis) -> dict[str, Step]:
    """From a forward trellis, each state's probability at the last step, given the observations."""
    last = trellis.columns[-1]
    whole = total(last.cells.values())
    return {
        state: probability(rf"P(X_{{{last.time}}} = {trellis.model.notation.state(state)} \mid O)", cell / whole)
        for state, cell in last.cells.items()
    }


def predicted(model: Model, belief: Row, time: int) -> dict[str, Step]:
    """Each state's probability at `time`, from the belief one step before."""
    return {
        target: probability(
            rf"P(X_{{{time}}} = {model.notation.state(target)} \mid O)",
            total(belief[source] * model.transition[source][target] for source in model.states),
        )
        for target in model.states
    }
