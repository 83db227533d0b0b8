"""Calculations: back-propagation, the shape of a ReLU network's output, and folds that keep groups whole."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from mlrd_author.authoring import CALCULATE, Script, maths, part, require, table
from mlrd_author.blocks import Point
from mlrd_solvers.neural_networks.expressions import read_graph
from mlrd_solvers.neural_networks.graph import differentiate, symbol
from mlrd_solvers.neural_networks.layers import descend
from mlrd_solvers.working import (
    Node,
    components,
    dec,
    frac,
    maximum,
    mean,
    num,
    partition,
    probability,
    step,
    tex,
    total,
    vector,
)

from .case import REGRESSION, SMALL_NETWORK, Case
from .draw import nonzero
from .figures import broken_line, gradients_diagram, graph_diagram

_DERIVATIVE = "the derivative {symbol}"


@part("neural-networks.backprop", CALCULATE, marks=(5, 6, 7), needs=["weights", "activations"], weight=1.7)
def backward_pass(case: Case, p: Script) -> None:
    values, found = case.values, case.gradients
    error, updates = found.z[0], p.marks == 7
    p.let(source=p.source("activations", "values"))
    question = r"""Using {source}, back-propagate through the ReLU network to find the derivative of $L$ with respect
        to $\hat{y}$, each $v_j$, each $a_j$ and each $W_{j,i}$."""
    if updates:
        p.subpart(question, marks=6)
    else:
        p.ask(question)
    p.answer(error, marks=1, asks=_DERIVATIVE)
    p.slip(error, case.y - case.prediction, "reversed the sign of the error")
    p.slip(error, 2 * (case.prediction - case.y), "forgotten that the half cancels the 2")
    p.answer(*found.output_weights[0], marks=1, asks=_DERIVATIVE)
    p.explain("The ReLU's slope, written $[a_j > 0]$, is 1 where the unit is on and 0 where it is off.")
    p.answer(*found.a, marks=2, asks=_DERIVATIVE)
    for a, h, v, slope, outgoing in zip(values.a, values.h, case.v, found.a, found.output_weights[0], strict=True):
        p.slip(outgoing, error * a, "used the unit's sum in place of its output")
        p.slip(slope, error * v, "passed the gradient through a ReLU that is off")
        p.slip(slope, error * v * h, "multiplied by the ReLU's output in place of its slope")
    p.explain(r"Each $\partial L / \partial W_{j,i}$ is $\partial L / \partial a_j$ times the input $x_i$:")
    p.grid(
        ["", "from input 1", "from input 2"],
        [[f"to unit {j}", *row] for j, row in enumerate(found.hidden_weights, 1)],
        marks=min(p.marks, 6) - 4,
        asks=_DERIVATIVE,
        working=True,
    )
    p.exhibit(gradients_diagram(values, found))
    if updates:
        rate, j = dec(p.data.pick(["0.01", "0.02", "0.05"])), p.data.pick([j for j, a in enumerate(values.a) if a > 0])
        row, slopes = case.network.hidden.weights[j], found.hidden_weights[j]
        moved = vector(rf"(W_{{{j + 1},1}}, W_{{{j + 1},2}})", descend(row, slopes, rate))
        p.subpart(
            "Find the two weights into $h_@j$ after a step of gradient descent with learning rate {rate}.",
            marks=1,
            j=j + 1,
            rate=rate,
        )
        p.explain("Subtract the rate times the derivative from each weight.")
        p.answer(moved, marks=1, asks="the unit's two new weights")
        p.slip(moved, vector("", descend(row, slopes, -rate)), "stepped up the gradient")


@dataclass(frozen=True)
class _Model:
    """A graph in which the value `forks` is used twice. `places` are columns and rows.

    `predicts` is the output in plain integers, so that friendly inputs are found before any working is built.
    """

    feature: str
    formulas: str
    predicts: Callable[..., int]
    forks: str
    places: dict[str, Point]


_MODELS = (
    _Model(
        "uses its weight $w$ twice, as a recurrent network does",
        "q = w * x1; s = q + x2; m = w * s; r = m - y; J = r^2",
        lambda w, x1, x2: w * (w * x1 + x2),
        "w",
        {"x1": (-0.1, 0), "q": (1, 0), "s": (2, 0.6), "m": (3, 0), "r": (4, 0), "J": (5, 0)}
        | {"w": (2, -0.9), "x2": (1, 1.2), "y": (3.5, -1.1)},
    ),
    _Model(
        "has weights $w$ and $u$, and a connection that skips a layer",
        "q = w * x1; m = u * q; s = q + m; r = s - y; J = r^2",
        lambda w, u, x1: w * x1 * (1 + u),
        "q",
        {"x1": (0, 0), "q": (1, 0), "m": (2, -1), "s": (3, 0), "r": (4, 0), "J": (5, 0)}
        | {"w": (0, -0.9), "u": (1.05, -1.5), "y": (3.5, -1.1)},
    ),
    _Model(
        "applies its weight $w$ to two inputs, and keeps the larger result",
        "q = w * x1; s = w * x2; m = max(q, s); r = m - y; J = r^2",
        lambda w, x1, x2: max(w * x1, w * x2),
        "w",
        {"x1": (0, 0.85), "w": (0, 0), "x2": (0, -0.85), "q": (1.4, 0.85), "s": (1.4, -0.85)}
        | {"m": (2.6, 0), "r": (3.8, 0), "J": (5, 0), "y": (3.1, -0.9)},
    ),
    _Model(
        "adds a penalty on its weight $w$ to the squared error",
        "q = w * x1; r = q - y; s = r^2; m = w^2; J = s + m",
        lambda w, x1: w * x1,
        "w",
        {"x1": (0, 0), "q": (1, 0), "r": (2.2, 0), "s": (3.4, 0), "J": (4.6, 0)}
        | {"w": (0, -1.2), "m": (2.8, -1.2), "y": (1.6, 1)},
    ),
)
_graph = cache(read_graph)


# A second model of $y$ beside the small network would confuse, and overrun the page.
@part("neural-networks.backprop", CALCULATE, marks=(5, 6), excludes=SMALL_NETWORK, weight=6)
def computation_graph(case: Case, p: Script) -> None:
    model = p.shape.pick(_MODELS)
    graph = _graph(model.formulas)
    pool = [value for value in nonzero(3 + case.level) if abs(value) > 1] if case.level else [1, 2, 3, 4, 5]
    free = [name for name in graph.variables if name != "y"]
    while True:
        inputs = dict(zip(free, p.data.sample(pool, len(free)), strict=True))
        if 0 < abs(prediction := model.predicts(**inputs)) <= 20:
            break
    numbers = {name: num(value) for name, value in inputs.items()}
    numbers["y"] = num(prediction - p.data.pick([-5, -4, -3, -2, 2, 3, 4, 5]))
    trace = differentiate(graph, numbers)
    require(trace.values["s"].result and trace.gradients["w"].result, "a gradient that reaches the weight")
    inner = [gate.name for gate in reversed(graph.gates[:-1])]
    weights = [name for name in graph.variables if name in "uw"]
    p.ask(
        """A prototype predicts $y$ from {features.0}, $x_1${second}, with every quantity centred and rescaled. It
        {feature}. Its loss $J$ is computed by""",
        second=p.say(", and {features.1}, $x_2$") if "x2" in free else "",
        feature=p.say(model.feature),
    )
    p.display("$@{formulas:tex}.$", formulas=r", \quad ".join(f"{gate.name} = {gate.formula}" for gate in graph.gates))
    p.show(graph_diagram(trace, model.places, worked=False))
    p.subpart(
        "Compute {gates} when {inputs}.",
        gates=[maths(gate.name) for gate in graph.gates],
        marks=p.marks - 4,
        inputs=[p.say("$@{name:tex} = @value$", name=symbol(name), value=numbers[name]) for name in sorted(numbers)],
    )
    p.answer(*(trace.values[gate.name] for gate in graph.gates), marks=p.marks - 4, asks="the value of {symbol}")
    p.subpart(
        "Working backwards, find the derivative of $J$ with respect to each of {names}.",
        marks=4,
        names=[maths(name) for name in inner + weights],
    )
    p.explain(
        """Each gate multiplies the derivative that reaches it by its own local derivative. As $@{forks:tex}$ is used
        twice, its two contributions add.""",
        forks=model.forks,
    )
    p.answer(*(trace.gradients[name] for name in inner), marks=2, asks=_DERIVATIVE)
    p.answer(*(trace.gradients[name] for name in weights), marks=2, asks=_DERIVATIVE)
    p.slip(trace.gradients["r"], trace.values["r"], "left out the 2 in the derivative of a square")
    for flow in trace.flows[model.forks]:
        p.slip(trace.gradients[model.forks], flow, "followed only one of the two paths from a value that is used twice")
    for gate in (gate for gate in graph.gates if gate.op == "max"):
        for name in map(str, gate.inputs):
            p.slip(trace.gradients[name], trace.gradients[gate.name], "sent the gradient to both inputs of the max")
    p.exhibit(graph_diagram(trace, model.places, worked=True))


@part("neural-networks.non-linearity", CALCULATE, marks=(4, 5), excludes=SMALL_NETWORK, weight=4)
def straight_pieces(case: Case, p: Script) -> None:
    size = 3 if case.level else 2
    corners = p.data.sample(nonzero(4), size)
    # One unit faces left, so the slope does not simply start at 0.
    inward = p.data.shuffled([-p.data.integer(1, 2), *p.data.sample(range(1, 4), size - 1)])
    outward, c = p.data.sample([-3, -2, 2, 3, 4], size), p.data.pick(nonzero(5))
    units = [(v, w, -w * corner) for v, w, corner in zip(outward, inward, corners, strict=True)]

    def f(x: Node | int) -> Node:
        return total(v * maximum([0, num(w) * x + b]) for v, w, b in units) + c

    ordered = sorted(units, key=lambda unit: -unit[2] // unit[1])
    kinks = vector(tex("kinks"), (frac(-b, w) for _, w, b in ordered))
    active = [[(v, w) for n, (v, w, _) in enumerate(ordered) if (n < piece) == (w > 0)] for piece in range(size + 1)]
    slopes = [step(rf"\text{{slope }} {n}", total(num(v) * w for v, w in on)) for n, on in enumerate(active, 1)]
    terms = "".join(rf"{v:+} \max(0, {({1: '', -1: '-'}).get(w, w)}x {b:+})" for v, w, b in units)
    p.ask("""To see how $y$ depends on {features.0}, $x$, {owner} shifts and rescales both, and fits a ReLU network
        with that one input:""")
    p.display("$f(x) = @{terms:tex}.$", terms=f"{terms.removeprefix('+')} {c:+}")
    p.ask(
        """Its graph is made of straight pieces. From left to right, list the values of $x$ at the kinks, and give the
        slope of each piece.{more}""",
        more=p.say("~Find $f$ at the last kink.") if p.marks == 5 else "",
    )
    p.explain("A unit $v \\max(0, wx + b)$ switches at $x = -b/w$.")
    p.answer(kinks, marks=1 + (size == 3), asks="the positions of the kinks, from left to right")
    p.slip(kinks, vector("", (frac(b, w) for _, w, b in reversed(ordered))), "put each kink at $b/w$")
    p.explain(
        "It adds $vw$ to the slope where it is on: to the right of its kink if $w > 0$, and otherwise to the left."
    )
    p.answer(*slopes, marks=3 - (size == 3), asks=[f"the slope of piece {n + 1}" for n in range(size + 1)])
    for piece, (slope, on) in enumerate(zip(slopes, active, strict=True)):
        p.slip(slope, total(num(v) * w for v, w, _ in ordered[:piece]), "taken every unit to be on to its kink's right")
        p.slip(slope, total(v for v, _ in on), "left out the weights inside the units")
    if p.marks == 5:
        p.answer(step(rf"f({max(corners)})", f(components(kinks)[-1])), marks=1, asks="the output at the last kink")
    p.exhibit(broken_line([(x, int(f(x))) for x in (min(corners) - 1, *sorted(corners), max(corners) + 1)]))


def deal(sizes: dict[str, int], folds: int) -> list[list[str]]:
    """Largest group first, each to the fold with fewest records. Only empty folds may tie."""
    dealt: list[list[str]] = [[] for _ in range(folds)]
    for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
        loads = [sum(sizes[member] for member in fold) for fold in dealt]
        require(min(loads) == 0 or loads.count(min(loads)) == 1, "one emptiest fold at each turn")
        dealt[loads.index(min(loads))].append(name)
    return dealt


@part("neural-networks.validation", CALCULATE, marks=(4, 5), gives=["grouping"], excludes=REGRESSION, weight=3)
def grouped_folds(case: Case, p: Script) -> None:
    names = "ABCDEFGH"[: 6 + case.level]
    sizes = dict(zip(names, p.data.sample(range(6, 41), len(names)), strict=True))
    # Accuracy rises or falls with a group's size, so that it matters how the groups are weighted.
    tilt = p.data.pick([-1, 1])
    right = {name: size * (p.data.integer(66, 80) + tilt * (size - 23)) // 100 for name, size in sizes.items()}
    dealt = deal(sizes, 3)
    folds = partition(tex("folds"), dealt)
    rates = {name: frac(right[name], sizes[name]) for name in names}
    pooled = probability(tex("accuracy per " + case.scenario.record), total(right.values()) / total(sizes.values()))
    even = probability(tex("mean accuracy per " + case.scenario.group), mean(list(rates.values())))
    require(abs(pooled - even) > frac(1, 60), "two averages that differ")
    p.ask("""In a pilot study, the classifier is tested by three-fold cross-validation, with no {group} in more than one
        fold. The table counts the held-out {records} that it got right.""")
    head = [p.say("{Group}"), *names]
    p.show(table(head, [[p.say("{Records}"), *sizes.values()], ["Correct", *right.values()]]))
    p.subpart(
        """The {groups} were taken in decreasing order of their number of {records}, each joining the fold that then
        held fewest {records}. List the {groups} in each fold.""",
        marks=2,
    )
    filling = [
        [n, p.say("{fold:commas}", fold=fold), p.say("{loads:commas}", loads=list(accumulate(map(sizes.get, fold))))]
        for n, fold in enumerate(dealt, 1)
    ]
    p.exhibit(table(["Fold", p.say("{Groups}, as added"), "Running total"], filling))
    p.answer(folds, marks=2, asks="the groups in each fold")
    ranked = sorted(names, key=sizes.__getitem__, reverse=True)
    p.slip(folds, partition("", [ranked[n::3] for n in range(3)]), "dealt to the folds in strict rotation")
    p.effort(len(names))
    p.subpart(
        "Find the accuracy when every {record} counts equally, and when every {group} counts equally.",
        marks=p.marks - 2,
    )
    p.answer(pooled, marks=1, asks="the accuracy when every {record} counts equally")
    p.answer(even, marks=p.marks - 3, asks="the accuracy when every {group} counts equally")
    p.slip(pooled, even.expression, "averaged the accuracies of the {groups}")
    p.slip(even, pooled.expression, "pooled the {records} of all the {groups}")
