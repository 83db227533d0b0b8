"""The perceptron for f(x) = w·x − b. Its state is the weights, then b."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from mlrd_solvers.linear_classifiers.separators import Example, Separator
from mlrd_solvers.linear_classifiers.svm import Points, whole_rows
from mlrd_solvers.working import Node, Step, components, decide, num, step, switch, tex, vector

MOST_UPDATES = 10_000  # Training ends with the scan that reaches this many.


@dataclass(frozen=True)
class Visit:
    """One example's turn: y f(x) on arrival, whether that forces an update, and the state before and after."""

    margin: Step
    mistake: Node
    before: tuple[Node, ...]
    after: Step


def corrected(state: Sequence[Node], example: Example) -> list[Node]:
    """w + yx, then b − y."""
    inputs = (*example.x, -1)
    return [old + example.y * entry for old, entry in zip(state, inputs, strict=True)]


def trace(examples: Sequence[Example], start: Sequence[int]) -> list[Visit]:
    """One pass at a learning rate of 1, as working."""
    visits, state = [], tuple(map(num, start))
    for example in examples:
        margin = step(f"y f({tex(example.name)})", Separator(state[:-1], state[-1]).margin(example))
        mistake = decide(margin, "<=", 0)
        options = zip(corrected(state, example), state, strict=True)
        entries = (switch(mistake, {"yes": new, "no": old}) for new, old in options)
        after = vector(rf"(w_1, w_2, b) \text{{ after }} {tex(example.name)}", entries)
        visits.append(Visit(margin, mistake, state, after))
        state = components(visits[-1].after)
    return visits


@dataclass(frozen=True)
class Update:
    """`index` is the point whose `margin`, y f(x), was not positive. `state` is the result."""

    sweep: int
    index: int
    margin: Fraction
    state: tuple[Fraction, ...]


@dataclass(frozen=True)
class Run:
    updates: list[Update]
    sweeps: int
    converged: bool


def train(
    points: Points, labels: Sequence[int], start: Sequence[Fraction], rate: Fraction, sweeps: int, *, restart: bool
) -> Run:
    """Scan the points until a scan makes no update. With `restart`, each update ends its scan."""
    # In whole numbers, which are far faster: the true state is `state` times rate / scale.
    (state, *rows), scale = whole_rows(
        [
            [entry / rate for entry in start],
            *([y * entry for entry in (*x, -1)] for x, y in zip(points, labels, strict=True)),
        ]
    )
    unit = rate / scale
    updates: list[Update] = []
    for sweep in range(1, sweeps + 1):
        made = len(updates)
        for index, row in enumerate(rows):
            if (margin := sum(map(mul, state, row))) <= 0:
                state = [old + entry for old, entry in zip(state, row, strict=True)]
                updates.append(Update(sweep, index, margin * unit / scale, tuple(entry * unit for entry in state)))
                if restart:
                    break
        if len(updates) == made:
            return Run(updates, sweep, True)
        if len(updates) >= MOST_UPDATES:
            break
    return Run(updates, sweep, False)
