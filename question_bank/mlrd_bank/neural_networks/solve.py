"""`solve backprop`, on a network with one hidden layer or on an expression."""

from decimal import Decimal
from typing import Any, Literal

import msgspec

from mlrd_author.authoring import Script, maths, table
from mlrd_author.errors import InputError, unknown
from mlrd_author.solving.abridged import whole_if_possible
from mlrd_author.solving.method import Input, Number, Results, at_most, check, check_shape, method, read_number
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.matrices import Vector, as_matrix
from mlrd_solvers.neural_networks.expressions import read_graph
from mlrd_solvers.neural_networks.graph import differentiate
from mlrd_solvers.neural_networks.layers import Layer, Loss, Network, backward, forward, update
from mlrd_solvers.working import Node, Step, quiet, step, total

from .figures import graph_diagram, tree_places

MOST_UNITS, MOST_WEIGHTS = 1000, 5000
_WORKED_WEIGHTS, _LISTED_UNITS, _DRAWN_COLUMNS, _DRAWN_ROWS = 40, 24, 6, 10
_NETWORK_FIELDS = ("w_hidden", "b_hidden", "w_output", "b_output", "learning_rate", "activation")
_RESULTS = ("method", "remarks", "working", "values", "gradients")
_EXAMPLE = """
# A network with one hidden layer. Each row of weights feeds one unit.
x = [1, 2]
target = [1]
w_hidden = [[1, -1], [0.5, 1]]
b_hidden = [0, -1]  # A list is trained. A single number is shared by the layer, and stays fixed.
w_output = [[2, 1]]
b_output = [0.5]
activation = "relu"  # Or sigmoid, tanh, linear.
output_activation = "linear"  # Or any of those, or softmax. By default, the same as activation.
learning_rate = 0.05  # Leave it out for the gradients alone.

# Or give only an expression, and a value for each of its variables:
# expression = "max(w * x + b, 0)^2"
# w = 2
# x = 3
# b = -1
"""


class Backprop(Input, forbid_unknown_fields=False):
    """The fields typed as Any hold a number or a list of numbers."""

    expression: str | None = None
    variables: dict[str, Any] = msgspec.field(default_factory=dict)
    x: Any = None
    target: Any = None
    w_hidden: list[list[Number]] | None = None
    b_hidden: Any = None
    w_output: list[list[Number]] | None = None
    b_output: Any = None
    learning_rate: Number | None = None
    activation: Literal["sigmoid", "tanh", "relu", "linear"] | None = None
    output_activation: Literal["sigmoid", "tanh", "relu", "linear", "softmax"] | None = None
    loss: Loss | None = None
    update_biases: bool | None = None


def _number(value: object, field: str) -> Node:
    try:
        return read_number(value).node
    except ValueError as why:
        raise InputError(f"{field}: {str(why)[0].lower()}{str(why)[1:]}") from None


def _numbers(value: object, field: str, size: int) -> Vector:
    check(value is not None, field, "is needed for a network")
    entries = value if isinstance(value, list | tuple) else [value]
    check(len(entries) == size, field, f"has {len(entries)} entries, and the weights need {size}")
    return tuple(_number(entry, field) for entry in entries)


def _expression(data: Backprop, text: str, p: Script) -> Results:
    for field in (*_NETWORK_FIELDS, "output_activation", "loss", "update_biases"):
        check(getattr(data, field) is None, field, "is for a network; put a variable of that name in [variables]")
    try:
        graph = read_graph(text)
    except Unsolvable as why:
        raise InputError(f"expression: {why}") from None
    given = {name: value for name, value in (("x", data.x), ("target", data.target)) if value is not None}
    given |= data.variables
    for name in graph.variables:
        check(name in given, name, "is in the expression, and needs a value")
    for name in given:
        check(name in graph.variables, name, "is not an input of the expression")
    for gate in graph.gates:
        check(gate.name not in _RESULTS, "expression", f"the name {gate.name} is kept for the results")
    trace = differentiate(graph, {name: _number(value, name) for name, value in given.items()})
    output = graph.gates[-1].name
    p.explain("**Forward pass.** From the inputs, work out one operation at a time.")
    p.work(*list(trace.values.values())[:-1])
    p.work(trace.values[output], box=True)
    p.explain("""**Backward pass.** Each operation multiplies the derivative that reaches it by its own local
        derivative. Where a value is used more than once, the contributions add.""")
    p.work(*(trace.gradients[gate.name] for gate in reversed(graph.gates[:-1])))
    p.work(*(trace.gradients[name] for name in graph.variables), box=True)
    for name in trace.kinks:
        p.remark(
            """There is a tie at {name}, which has no derivative here. By convention a max or min passes the gradient to
            its first argument, and a ReLU passes none.""",
            name=name,
        )
    places = tree_places(graph)
    if all(-column < _DRAWN_COLUMNS and -row < _DRAWN_ROWS for column, row in places.values()):
        diagram = graph_diagram(trace, places, worked=True)
        if not diagram.layout().faults:
            p.exhibit(diagram)
    flat = {gate.name: trace.values[gate.name] for gate in graph.gates}
    flat |= {f"d{output}_d{name}": slope for name, slope in trace.gradients.items() if name != output}
    named = {name: whole_if_possible(value) for name, value in flat.items()}
    return {**named, "values": trace.values, "gradients": trace.gradients}


def _layer(rows: list[list[Number]] | None, biases: object, name: str, activation: str, inputs: int | None) -> Layer:
    if rows is None:
        raise InputError(f"w_{name}: is needed for a network; otherwise give an expression")
    check_shape(rows, f"w_{name}", width=inputs)
    at_most(max(len(rows), len(rows[0])), MOST_UNITS, f"w_{name}", "units in a layer")
    at_most(len(rows) * len(rows[0]), MOST_WEIGHTS, f"w_{name}", "weights")
    each = biases if isinstance(biases, list | tuple) else [0 if biases is None else biases] * len(rows)
    return Layer(as_matrix((w.node for w in row) for row in rows), _numbers(each, f"b_{name}", len(rows)), activation)


def _read_network(data: Backprop) -> tuple[Network, Vector, Vector]:
    for name in data.variables:
        raise unknown("field", name, list(Backprop.__struct_fields__))
    activation = data.activation or "sigmoid"
    last = data.output_activation or activation
    hidden = _layer(data.w_hidden, data.b_hidden, "hidden", activation, None)
    output = _layer(data.w_output, data.b_output, "output", last, len(hidden.weights))
    x, target = _numbers(data.x, "x", len(hidden.weights[0])), _numbers(data.target, "target", len(output.weights))
    loss = data.loss or ("log-loss" if last == "softmax" else "half-sum")
    if loss == "log-loss":
        check(last in ("softmax", "sigmoid"), "loss", "the log-loss needs a softmax or a sigmoid output")
        check(all(0 <= y <= 1 for y in target), "target", "must lie from 0 to 1 for the log-loss")
    if last == "softmax":
        check(loss == "log-loss", "loss", "a softmax output takes the log-loss")
        check(len(target) > 1, "w_output", "a softmax needs a row for each of two or more classes")
        check(total(target).result == 1, "target", "must add up to 1 for a softmax")
    check(data.learning_rate is None or data.learning_rate > 0, "learning_rate", "must be positive")
    return Network(hidden, output, loss), x, target


def _network(data: Backprop, p: Script) -> Results:
    network, x, target = _read_network(data)
    hidden, output = network.hidden, network.output
    values = forward(network, x, target)
    found = backward(network, values)
    worked = len(hidden.weights) * (len(x) + len(target)) <= _WORKED_WEIGHTS
    p.explain(
        r"""The hidden layer is {first}, with weights $W$ and biases $b$. The output layer is {last}, with weights
        $@{letter:tex}$ and biases $c$. The loss is $L = @{formula:tex}$.""",
        first=hidden.activation.replace("relu", "ReLU"),
        last=output.activation.replace("relu", "ReLU"),
        letter=network.output_weight(1, 1)[0],
        formula=values.loss.formula,
    )
    if worked:
        p.explain("**Forward pass.**")
        p.work(*values.steps[:-1])
        p.work(values.loss, box=True)
        p.explain("**Backward pass.** The derivative for a unit's sum is also the derivative for its bias.")
        for sums, rows in ((found.z, found.output_weights), (found.a, found.hidden_weights)):
            p.work(*sums)
            p.work(*(slope for row in rows for slope in row), box=True)
    else:
        p.explain("The network is large, so the working is abridged. The JSON output has every value and derivative.")
        for units, slopes in ((values.h, found.a), (values.output, found.z)):
            listed = [[maths(unit.symbol), unit, slope] for unit, slope in zip(units, slopes, strict=True)]
            p.exhibit(table(["Unit", "Output", "Derivative for its sum"], listed[:_LISTED_UNITS]))
        p.line("$L = @{loss:full}$", loss=values.loss)
    for layer, sums in ((hidden, values.a), (output, values.z)):
        if layer.activation == "relu" and any(each.result == 0 for each in sums):
            p.remark("A ReLU's sum is exactly 0, where it has no derivative. Its slope there is taken as 0.")
    results: dict[str, Any] = {
        "net_hidden": values.a,
        "hidden": values.h,
        "net_output": values.z,
        "output": values.output,
        "error": values.loss,
        "grad_w_hidden": found.hidden_weights,
        "grad_b_hidden": found.a,
        "grad_w_output": found.output_weights,
        "grad_b_output": found.z,
    }
    if data.learning_rate is None:
        return results
    trained = [
        isinstance(biases, list | tuple) if data.update_biases is None else data.update_biases
        for biases in (data.b_hidden, data.b_output)
    ]
    after = update(network, found, data.learning_rate.node, hidden_biases=trained[0], output_biases=trained[1])
    p.explain(
        r"**Update.** Each weight $w$ becomes $w' = w - @rate \times \partial L / \partial w$.",
        rate=data.learning_rate.node,
    )
    for name, layer, moves in zip(("hidden", "output"), (after.hidden, after.output), trained, strict=True):
        if worked:
            moved = [new for row in (*layer.weights, layer.biases) for new in row if isinstance(new, Step)]
            p.work(*moved, box=True)
            # A small step can vanish at three figures.
            if any(isinstance(new.result, Decimal) for new in moved):
                p.explain("To six decimal places, these are {moved:6dp}.", moved=moved)
        if not moves:
            p.explain("The {name} biases are held fixed; `update_biases = true` trains them.", name=name)
        results |= {f"new_w_{name}": layer.weights, f"new_b_{name}": layer.biases}
    second = forward(after, x, target).loss
    p.explain("A second forward pass, with the new weights, gives")
    p.work(step("L'", quiet(second)), box=True)
    if second > values.loss:
        p.remark("The step raises the loss: the learning rate is too large for this example.")
    # Only the value goes into the JSON, as the second pass's steps have the same names as the first's.
    return results | {"error_after": second.result}


@method("backprop", example=_EXAMPLE)
def backprop(data: Backprop, p: Script) -> Results:
    return _network(data, p) if data.expression is None else _expression(data, data.expression, p)
