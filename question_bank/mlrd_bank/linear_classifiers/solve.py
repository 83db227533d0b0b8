"""`solve svm`, `solve perceptron` and `solve logistic-regression`."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any, Literal

from mlrd_author.authoring import Script, maths, table
from mlrd_author.solving.abridged import whole_if_possible
from mlrd_author.solving.columns import key, number_in
from mlrd_author.solving.method import Input, Number, Results, at_most, check, check_shape, method
from mlrd_author.solving.tables import CLASSES, Sheet
from mlrd_solvers.linear_classifiers import logistic, perceptron
from mlrd_solvers.linear_classifiers.separators import Separator
from mlrd_solvers.linear_classifiers.svm import Overlap, Widest, affinely_independent, hard_margin, whole_rows, width
from mlrd_solvers.working import Node, Step, dec, dot, exp, num, probability, sigmoid, step, vector

from .figures import Boundary, scatter
from .workings import label_text

MOST_POINTS, MOST_FEATURES, MOST_EPOCHS, MOST_WEIGHTS, LARGEST_SCORE = 2000, 12, 1000, 200, 10_000
_TABLE_ROWS, _TABLE_FEATURES, _PLOTTED_POINTS, _SATURATED = 24, 4, 200, 80
_FORM = 'form = "w.x-b"  # Or "w.x+b".\n'
_DATA = """
# One row for each point, and its label: 1 or -1 (or 1 or 0).
points = [[1, 3], [3, 5], [2, 6], [4, 2], [6, 1]]
labels = [1, 1, 1, -1, -1]
"""


_TRAINING = """learning_rate = 1
start = [0, 0, 0]  # The weights, then b.
scan = "cycle"  # Or "restart", which goes back to the first point after each update.
epochs = 100  # The most scans to make.
"""


class Scored(Input, kw_only=True):
    form: Literal["w.x-b", "w.x+b"] = "w.x-b"

    @property
    def bias_sign(self) -> int:
        """Turns the solvers' b, which is subtracted, into the user's, and back."""
        return 1 if self.form == "w.x-b" else -1

    @property
    def score_tex(self) -> str:
        return r"\mathbf{w} \cdot \mathbf{x} " + self.form[-2] + " b"


class Labelled(Scored, kw_only=True):
    points: list[list[Number]]
    labels: list[Number]


class Training(Labelled, kw_only=True):
    learning_rate: Number | None = None
    start: list[Number] | None = None
    scan: Literal["cycle", "restart"] = "cycle"
    epochs: int = MOST_EPOCHS


class Logistic(Scored, kw_only=True):
    w: list[Number]
    b: Number
    x: list[Number]
    y: Number | None = None
    learning_rate: Number | None = None


def _from_table(sheet: Sheet) -> dict[str, Any]:
    sheet.split(*CLASSES)
    column = sheet.take_outcome(*CLASSES)
    for index, cell in enumerate(column.text("the label")):
        if number_in(cell) not in (1, 0, -1):
            column.refuse(index, "is not a label; use 1 and -1, or 1 and 0, in the last column or one headed 'label'")
    sheet.take_names()
    return {"points": sheet.features(), "labels": column.cells}


def _weights_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each feature, with its weight and its value. A row with a weight and no value gives b."""
    sheet.split("weight", "value")
    named = sheet.take("feature", "term", "name")
    weights, values = sheet.take_each(weight=("weight", "weights", "w", "coefficient"), value=("value", "values", "x"))
    w, x = list(weights.numbers("weights")), values.numbers("the point", gaps=True)
    names = [key(name) for name in named.text("names")] if named else [""] * len(w)
    biases = [index for index, name in enumerate(names) if name in ("b", "bias", "intercept") and x[index] in ("", "1")]
    biases = [index for index in biases if names[index] != "b" or not x[index]]
    for index, value in enumerate(x):
        if not value and index not in biases[:1]:
            values.refuse(index, "is not a number; type one, or name the row 'b' under the heading 'feature'")
    if not biases:
        return {"w": w, "x": x}
    at = biases[0]
    # An intercept, like the weight of a constant 1, is added.
    form = {"form": "w.x+b"} if x.pop(at) or names[at] == "intercept" else {}
    sheet.notes.append(f"Row {weights.lines[at]} gave b.")
    return {"b": w.pop(at), "w": w, "x": x, **form}


def _labels(data: Labelled, p: Script) -> list[int]:
    check_shape(data.points, "points")
    at_most(len(data.points), MOST_POINTS, "points", "points")
    at_most(len(data.points[0]), MOST_FEATURES, "points", "features")
    check(len(data.labels) == len(data.points), "labels", f"has {len(data.labels)}, for {len(data.points)} points")
    check(set(data.labels) <= {1, -1} or set(data.labels) <= {1, 0}, "labels", "must be 1 and -1, or 1 and 0")
    p.explain(r"The score is $f(\mathbf{x}) = @{form:tex}$. Points are numbered from 1.", form=data.score_tex)
    if 0 in data.labels:
        p.explain("A label of 0 is read as $y = -1$.")
    return [1 if label > 0 else -1 for label in data.labels]


def _printed(data: Labelled, values: Sequence[Fraction]) -> list[Node]:
    """In decimals, if any of the points was typed that way."""
    return list(map(dec if any(entry.in_decimals for row in data.points for entry in row) else num, values))


def _report(data: Labelled, w: Sequence[Fraction], b: Fraction, p: Script) -> tuple[Step, Step]:
    *weights, bias = _printed(data, [*w, data.bias_sign * b])
    found = vector(r"\mathbf{w}", weights), step("b", bias)
    each = [step(f"w_{{{j}}}", weight) for j, weight in enumerate(weights, 1)]
    p.work(*(each if len(w) > 2 else found[:1]), found[1], box=True)
    return found


def _plot(data: Labelled, labels: Sequence[int], boundary: Boundary | None, p: Script) -> None:
    if len(data.points[0]) != 2 or len(labels) > _PLOTTED_POINTS:
        return
    # Ticks become unreadable where the points are spread very widely, very finely or far from the origin.
    spread = max(max(column) - min(column) for column in zip(*data.points, strict=True))
    if spread > Fraction(1, 10) and max(abs(entry) for row in data.points for entry in row) < min(10**4, 100 * spread):
        p.exhibit(scatter(data.points, labels, boundary))


def _explain_overlap(data: Labelled, labels: Sequence[int], found: Overlap, p: Script) -> None:
    p.remark("The classes are not linearly separable: their convex hulls meet.")
    p.explain(
        r"""The point $(@point)$ is a weighted mean of positive points, and also of negative ones, so a separator
        would have to give it a score of each sign. A soft margin or a feature map is needed.""",
        point=_printed(data, found.point),
    )
    rows = [[i + 1, label_text(labels[i]), share] for i, share in found.shares.items()]
    p.exhibit(table(["Point", maths("y"), "Share of its class's mean"], rows))


def _margins(data: Labelled, labels: Sequence[int], found: Widest) -> list[Fraction]:
    (state,), scale = whole_rows([[*found.w, found.b]])
    return [y * Fraction(sum(map(mul, state, (*x, -1)))) / scale for x, y in zip(data.points, labels, strict=True)]


@method("svm", example=_DATA + _FORM, from_table=_from_table)
def svm(data: Labelled, p: Script) -> Results:
    labels = _labels(data, p)
    found = hard_margin(data.points, labels)
    if isinstance(found, Overlap):
        _explain_overlap(data, labels, found, p)
        _plot(data, labels, None, p)
        shares = {"points": list(found.shares), "shares": list(found.shares.values())}
        return {"separable": False, "overlap": {"point": found.point, **shares}}
    p.explain(r"""The hard-margin SVM minimises $\|\mathbf{w}\|$ subject to $y_i f(\mathbf{x}_i) \ge 1$. Its boundary
        bisects, at right angles, the shortest segment between the classes' convex hulls. An exact search gives:""")
    w, b = _report(data, found.w, found.b, p)
    separator, margins = Separator.of(found.w, found.b), _margins(data, labels, found)
    across = width(separator)
    p.work(separator.norm_squared, across, box=True)
    p.explain(
        r"""The support vectors are points {support}. The table proves that the solution is optimal: every
        $y_i f(\mathbf{x}_i) \ge 1$, with equality wherever $\alpha_i > 0$; $\sum_i \alpha_i y_i = 0$; and
        $\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$.""",
        support=[i + 1 for i in found.alpha],
    )
    shown = range(len(labels)) if len(labels) <= _TABLE_ROWS else list(found.alpha)
    rows = [[i + 1, label_text(labels[i]), margins[i], found.alpha.get(i, 0)] for i in shown]
    p.exhibit(table(["Point", maths("y"), maths(r"y f(\mathbf{x})"), maths(r"\alpha")], rows))
    if len(shown) < len(labels):
        p.explain(r"Every other point has $\alpha = 0$ and $y f(\mathbf{x}) \ge 1$.")
    edge = [x for x, margin in zip(data.points, margins, strict=True) if margin == 1]
    if idle := len(edge) - len(found.alpha):
        p.remark(r"The margin's edges hold {idle} more point{idle:s}, with $\alpha = 0$.", idle=idle)
    if not affinely_independent(edge):
        p.remark("Points on the margin's edges are tied: the boundary is unique, but the multipliers may not be.")
    _plot(data, labels, Boundary(separator, margins=True), p)
    return {
        "separable": True,
        "w": w,
        "b": b,
        "support": list(found.alpha),
        "alpha": list(found.alpha.values()),
        "functional_margins": margins,
        "norm_w_squared": separator.norm_squared,
        "width": across,
    }


def _list_updates(
    data: Training, run: perceptron.Run, states: Sequence[Sequence[Fraction]], p: Script
) -> list[Results]:
    """Tabulate the updates, and return those in the table as steps."""
    size = len(data.points[0])
    state_head = [*(maths(f"w_{j + 1}") for j in range(size)), maths("b")] * (size <= _TABLE_FEATURES)
    numbers = list(range(len(states)))
    if len(numbers) > _TABLE_ROWS:
        p.explain("The first and the last {half} of the {made} updates:", half=_TABLE_ROWS // 2, made=len(states))
        numbers = numbers[: _TABLE_ROWS // 2] + numbers[-_TABLE_ROWS // 2 :]
    rows, listed = [], []
    for k in numbers:
        update = run.updates[k]
        margin, *state = _printed(data, [update.margin, *states[k]])
        rows.append([k + 1, update.sweep, update.index + 1, margin, *state[: len(state_head)]])
        before = step(rf"y f(\mathbf{{x}}_{{{update.index + 1}}}) \text{{ before update {k + 1}}}", margin)
        after = vector(rf"(\mathbf{{w}}, b) \text{{ after update {k + 1}}}", state)
        listed.append({"update": k, "point": update.index, "margin": before, "state": after})
    head = ["Update", "Scan", "Point", maths(r"y f(\mathbf{x})"), *state_head]
    p.exhibit(table(head, rows, align="r" * len(head), rules=[_TABLE_ROWS // 2] * (len(rows) < len(states))))
    return list(listed)


@method("perceptron", example=_DATA + _FORM + _TRAINING, from_table=_from_table)
def train_perceptron(data: Training, p: Script) -> Results:
    labels = _labels(data, p)
    size, rate = len(data.points[0]) + 1, Number(1) if data.learning_rate is None else data.learning_rate
    start = [Number(0)] * size if data.start is None else data.start
    check(len(start) == size, "start", f"needs {size} entries: a weight for each feature, then b")
    check(rate > 0, "learning_rate", "must be positive")
    check(1 <= data.epochs <= MOST_EPOCHS, "epochs", f"must be from 1 to {MOST_EPOCHS}")
    p.explain(
        r"""Start from $(\mathbf{w}, b) = (@start)$, with $\eta = @rate$. Scan the points in order. Whenever
        $y f(\mathbf{x}) \le 0$, set $\mathbf{w} \gets \mathbf{w} + \eta y \mathbf{x}$ and
        $b \gets b @{sign:tex} \eta y$, and {then}.""",
        start=[entry.node for entry in start],
        rate=rate.node,
        sign=data.form[-2],
        then="start a new scan" if data.scan == "restart" else "go on to the next point",
    )
    first = [*start[:-1], data.bias_sign * start[-1]]
    run = perceptron.train(data.points, labels, first, rate, data.epochs, restart=data.scan == "restart")
    states = [[*update.state[:-1], data.bias_sign * update.state[-1]] for update in run.updates]
    listed = _list_updates(data, run, states, p) if states else []
    *w, b = run.updates[-1].state if states else first
    if run.converged:
        p.explain("Scan {sweeps} makes no update, so the perceptron has converged.", sweeps=run.sweeps)
    else:
        p.remark(
            "Training was stopped after {sweeps} scan{sweeps:s}, before any scan was free of updates.",
            sweeps=run.sweeps,
        )
        if len(set(labels)) == 2 and isinstance(found := hard_margin(data.points, labels), Overlap):
            _explain_overlap(data, labels, found, p)
        else:
            p.explain("The classes are separable, so it would converge in the end.")
    _report(data, w, b, p)
    _plot(data, labels, Boundary(Separator.of(w, b)) if any(w) else None, p)
    return {
        "updates_w1_w2_b": [list(map(whole_if_possible, state)) for state in states],
        "w": list(map(whole_if_possible, w)),
        "b": whole_if_possible(data.bias_sign * b),
        "converged": run.converged,
        "scans": run.sweeps,
        "listed_updates": listed,
    }


def _work_vector(found: Step, symbol: str, p: Script) -> None:
    """A long vector is set an entry to a line, where it can break."""
    entries = found.expression.args
    if len(entries) <= 3:
        return p.work(found, box=True)
    p.line("$@{left:tex} = @{right:tex}$", left=found.symbol, right=found.formula)
    names = [*(f"w_{{{j}}}" for j in range(1, len(entries))), "b"]
    p.work(*(step(symbol.format(name), entry) for name, entry in zip(names, entries, strict=True)), box=True)


@method(
    "logistic-regression",
    example="w = [0.5, -1]\nb = 0.25\nx = [3, 2]\n"
    + _FORM
    + "y = 1  # Optional: 1, or else 0 or -1. It gives the loss and its gradient.\n"
    + "learning_rate = 0.1  # Optional: it gives one step of descent.\n",
    from_table=_weights_table,
)
def logistic_regression(data: Logistic, p: Script) -> Results:
    check(data.w, "w", "is empty")
    at_most(len(data.w), MOST_WEIGHTS, "w", "weights")
    check(len(data.x) == len(data.w), "x", f"has {len(data.x)} features, for {len(data.w)} weights")
    check(data.y in (None, 1, 0, -1), "y", "must be 1, or else 0 or -1")
    check(data.learning_rate is None or data.y is not None, "y", "is needed for a step of descent")
    check(data.learning_rate is None or data.learning_rate > 0, "learning_rate", "must be positive")
    w, x, added = [entry.node for entry in data.w], [entry.node for entry in data.x], data.bias_sign < 0
    score = step("f", dot(w, x) + data.b.node if added else dot(w, x) - data.b.node, data.score_tex)
    check(abs(score) <= LARGEST_SCORE, "x", f"gives a score whose size is past the limit of {LARGEST_SCORE}")
    positive = probability("p_1", sigmoid(score), r"\frac{1}{1 + e^{-f}}")
    negative = probability("p_0", 1 / (1 + exp(score)), r"\frac{1}{1 + e^{f}}")
    p.explain(
        "Write $p_1$ for the probability of the positive class, and $p_0$ for that of the other. Logs are natural."
    )
    p.work(score, positive, negative, box=True)
    if score.result == 0:
        p.remark("The point is on the boundary, so the classes are tied.")
    if abs(score) > _SATURATED:
        p.remark("The sigmoid is saturated: a probability given as 1, or a loss given as 0, has been rounded.")
    results: dict[str, Any] = {"z": score, "p1": positive, "p0": negative}
    if data.y is None:
        return results
    loss = logistic.cross_entropy(positive if data.y > 0 else negative)
    slope = step(r"\frac{d\ell}{df}", -negative if data.y > 0 else positive, "-p_0" if data.y > 0 else "p_1")
    slopes = logistic.gradient(slope, x, bias_added=added)
    p.explain("The true class is the {which} one.", which="positive" if data.y > 0 else "negative")
    p.work(loss, box=True)
    p.work(slope)
    _work_vector(slopes, r"\partial \ell / \partial {}", p)
    results |= {"loss": loss, "gradient": slopes}
    if data.learning_rate is not None:
        results["new_w1_w2_b"] = logistic.descend([*w, data.b.node], slopes, data.learning_rate.node)
        _work_vector(results["new_w1_w2_b"], "{}'", p)
    return results
