"""`solve least-squares`, `solve ridge` and `solve lasso`."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Any, Literal

import msgspec

from mlrd_author.authoring import Script, maths, table
from mlrd_author.solving.method import Input, Number, Results, at_most, check, check_shape, method
from mlrd_author.solving.tables import Sheet
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.matrices import fraction, solve_linear
from mlrd_solvers.regression.descent import gradient, line_search
from mlrd_solvers.regression.fitting import Fit, Moments, bulk_moments, fit, moments
from mlrd_solvers.regression.lasso import lasso, pulls, soft_threshold
from mlrd_solvers.working import Node, Operand, Step, components, dec, dot, num, quiet, step

from . import workings

MOST_RECORDS, MOST_FEATURES, MOST_PENALTIES, MOST_LASSO_WEIGHTS = 5000, 20, 25, 120
_WORKED_RECORDS, _WORKED_FEATURES = 12, 3
_DATA = """
# One row of x for each record, and its target in y.
x = [[1, 1], [2, 0], [3, 2], [4, 1], [5, 4]]
y = [3, 4, 5, 9, 7]
intercept = true  # Fit a constant too, which is never penalised.
"""


class Records(Input):
    x: list[list[Number]]
    y: list[Number]
    intercept: bool = True


class LeastSquares(Records):
    loss: Literal["mean", "half-mean", "sum", "half-sum"] = "mean"
    start: list[Number] | None = None


class Ridge(Records):
    penalty: Number | None = msgspec.field(default=None, name="lambda")
    alpha: Number | None = None


class Lasso(Records):
    lambdas: list[Number] | None = None
    alphas: list[Number] | None = None


def _from_table(sheet: Sheet) -> dict[str, Any]:
    sheet.split("target")
    target = sheet.take_outcome("target", "response", "outcome", "label")
    sheet.take_names()
    return {"x": sheet.features(), "y": target.numbers("the target")}


def _printed(data: Records, value: Fraction) -> Node:
    """In decimals, if any of the data was typed that way."""
    return dec(value) if any(entry.in_decimals for row in (data.y, *data.x) for entry in row) else num(value)


def _sums(p: Script, data: Records, x: Sequence[Sequence[Fraction]], y: Sequence[Fraction]) -> Moments:
    if len(y) > _WORKED_RECORDS or len(x[0]) > _WORKED_FEATURES:
        p.explain("The sums over the {n} record{n:s} are exact, and are not written out.", n=len(y))
        return bulk_moments(x, y)
    sums = moments([[_printed(data, entry) for entry in row] for row in x], [_printed(data, entry) for entry in y])
    p.work(*sums.steps)
    return sums


@dataclass(frozen=True)
class Prepared:
    """The sums, about the means if there is an intercept. `centre` ends with the target's."""

    data: Records
    sums: Moments
    centre: list[Fraction]

    def intercept(self, weights: Sequence[Operand]) -> Step:
        *features, target = (_printed(self.data, mean) for mean in self.centre)
        value = target - dot(weights, features)
        shown = value if len(features) <= _WORKED_FEATURES else quiet(value)
        return step("w_0", shown, r"\bar{y} - \mathbf{w} \cdot \bar{\mathbf{x}}")


def _prepare(data: Records, p: Script) -> Prepared:
    check_shape(data.x, "x")
    n = len(data.x)
    at_most(n, MOST_RECORDS, "x", "records")
    at_most(len(data.x[0]), MOST_FEATURES, "x", "features")
    check(len(data.y) == n, "y", f"has {len(data.y)} targets, and x has {n} rows")
    rows = [[*row, target] for row, target in zip(data.x, data.y, strict=True)]
    centre = [Fraction(sum(column), n) if data.intercept else Fraction(0) for column in zip(*rows, strict=True)]
    if data.intercept:
        p.explain(
            r"""The model is $f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} + w_0$; in the form
            $\mathbf{w} \cdot \mathbf{x} - b$, $b = -w_0$. The intercept is found last, after subtracting from each
            column its mean: {means} for the features, and {target} for the target.""",
            means=[_printed(data, mean) for mean in centre[:-1]],
            target=_printed(data, centre[-1]),
        )
    else:
        p.explain(r"The model is $f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x}$, with no intercept.")
    p.explain(r"Write $A = X^\top X$ and $\mathbf{c} = X^\top \mathbf{y}$, over the $n = @n$ record{n:s}.", n=n)
    centred = [[entry - mean for entry, mean in zip(row, centre, strict=True)] for row in rows]
    return Prepared(data, _sums(p, data, [row[:-1] for row in centred], [row[-1] for row in centred]), centre)


def _report(p: Script, prepared: Prepared, found: Fit) -> dict[str, Any]:
    if len(found.weights) <= _WORKED_FEATURES:
        workings.equations(p, prepared.sums, found)
    if len(found.weights) > 2:
        p.explain("Exact elimination gives:")
    intercept = prepared.intercept(found.weights)
    p.work(*found.weights, *[intercept] * prepared.data.intercept, box=True)
    return {"w": found.weights, "intercept": intercept}


def _squared_error(sums: Moments, weights: Sequence[Operand], targets: Sequence[Fraction]) -> Fraction:
    """yᵀy − wᵀc − wᵀ(c − Aw), which needs no further pass over the features."""
    w = list(map(fraction, weights))
    explained = sum(map(mul, w, map(fraction, sums.cross))) + sum(map(mul, w, pulls(sums, w)))
    return Fraction(sum(map(mul, targets, targets)) - explained)


def _one_step(data: LeastSquares, start: list[Number], scale: Fraction, p: Script) -> dict[str, Any]:
    size = len(data.x[0]) + data.intercept
    check(
        len(start) == size,
        "start",
        f"needs {size} entries: a weight for each feature" + ", then the intercept" * data.intercept,
    )
    p.explain(
        r"**One step of steepest descent** from $\mathbf{w}$ with entries {start}.", start=[w.node for w in start]
    )
    if data.intercept:
        p.explain(r"Here the data is not centred, and the intercept is the weight of a last feature that is always 1.")
    sums = _sums(p, data, [[*row, *[Fraction(1)] * data.intercept] for row in data.x], data.y)
    weights, factor = [w.node for w in start], num(2 * scale)
    p.explain(
        r"""With $k = @factor$, the gradient is $\mathbf{g} = k(A\mathbf{w} - \mathbf{c})$. The loss at
        $\mathbf{w} - \eta \mathbf{g}$ has slope $\eta k\, \mathbf{g}^\top A \mathbf{g} - \mathbf{g}^\top \mathbf{g}$ in
        $\eta$, which is zero at the best step.""",
        factor=factor,
    )
    slope = gradient(sums, weights, factor)
    if not any(slope.result):
        p.remark("The gradient is zero: the start is already a minimum, so there is no step to take.")
        return {"gradient": slope}
    found = line_search(sums, weights, factor)
    after = step("L'", _printed(data, scale * _squared_error(sums, components(found.after), data.y)))
    if size <= 2:
        p.work(found.gradient, found.length, found.curvature, found.rate, found.after, box=True)
    else:
        rows = zip(range(1, size + 1), components(found.gradient), components(found.after), strict=True)
        p.exhibit(table(["Entry", "Gradient", "After the step"], list(rows)))
        p.work(step(r"\eta", quiet(found.rate)), box=True)
    p.explain("The loss after the step is")
    p.work(after, box=True)
    return {"gradient": found.gradient, "best_step": found.rate, "w_after": found.after, "loss_after": after}


@method(
    "least-squares",
    example=_DATA
    + """loss = "mean"  # Of the squared residuals; or "half-mean", "sum" or "half-sum".
# start = [0, 0, 0]  # Also take one best step down the gradient from these weights (the intercept comes last).
""",
    from_table=_from_table,
)
def solve_least_squares(data: LeastSquares, p: Script) -> Results:
    prepared = _prepare(data, p)
    scale = Fraction(1, (len(data.y) if "mean" in data.loss else 1) * (2 if "half" in data.loss else 1))
    p.explain(
        r"The loss $L$ is {kind} of the squared residuals. It is least where $A\mathbf{w} = \mathbf{c}$.",
        kind=data.loss.replace("half-", "half the ") if "half" in data.loss else f"the {data.loss}",
    )
    results = _report(p, prepared, fit(prepared.sums))
    targets = [target - prepared.centre[-1] for target in data.y]
    results["loss"] = step("L", _printed(data, scale * _squared_error(prepared.sums, results["w"], targets)))
    p.work(results["loss"], box=True)
    return results if data.start is None else results | _one_step(data, data.start, scale, p)


@method(
    "ridge",
    example=_DATA
    + """lambda = 0.4  # Minimises the mean squared residual plus lambda |w|^2.
# alpha = 2  # Or scikit-learn's form: the sum of squared residuals plus alpha |w|^2.
""",
    from_table=_from_table,
)
def solve_ridge(data: Ridge, p: Script) -> Results:
    typed = [value for value in (data.penalty, data.alpha) if value is not None]
    check(len(typed) == 1, "lambda", "give either lambda (for a mean loss) or alpha (for a summed loss)")
    check(typed[0] >= 0, "lambda" if data.alpha is None else "alpha", "must not be negative")
    prepared = _prepare(data, p)
    p.explain(r"Ridge minimises $J$, the mean squared residual plus $\lambda \|\mathbf{w}\|^2$.")
    if data.alpha is None:
        penalty = step(r"\lambda", typed[0].node)
    else:
        p.explain(r"The given $\alpha$ is added to the *summed* loss, as in scikit-learn.")
        penalty = step(r"\lambda", data.alpha.node / len(data.y), r"\alpha / n")
    workings.derive_ridge(p)
    shift = step(r"n\lambda", len(data.y) * penalty)
    p.work(penalty, shift)
    return _report(p, prepared, fit(prepared.sums, shift)) | {"lambda_for_mean_loss": penalty}


def _lasso_weights(p: Script, sums: Moments, penalty: Node) -> list[Step]:
    threshold = step("t", sums.n * penalty / 2, r"n\lambda / 2")
    p.explain(r"**With** $\lambda = @penalty$:", penalty=penalty)
    p.work(threshold)
    values = lasso(sums, fraction(threshold))
    balance = pulls(sums, values)
    weights = [step(f"w_{{{j}}}", value) for j, value in enumerate(values, 1)]
    if len(values) == 1 and values[0]:
        weights = [step("w_1", soft_threshold(sums.cross[0], threshold) / sums.gram[0][0])]
    if len(values) == 1:
        p.work(*weights, box=True)
    else:
        rows = zip(range(1, len(values) + 1), weights, balance, strict=True)
        p.exhibit(table([maths("j"), maths("w_j"), maths(r"(\mathbf{c} - A\mathbf{w})_j")], list(rows)))
    level = [j for j, pull in enumerate(balance) if abs(pull) == fraction(threshold)]
    try:
        solve_linear([[sums.gram[j][k] for k in level] for j in level], [0] * len(level))
    except Unsolvable:
        p.remark(
            r"With $\lambda = @penalty$, linearly dependent features are tied, so other weights may do equally well.",
            penalty=penalty,
        )
    return weights


@method(
    "lasso",
    example=_DATA
    + """lambdas = [0.2, 2]  # Minimises the mean squared residual plus lambda times the sum of |w_j|, for each.
# alphas = [0.1, 1]  # Or scikit-learn's form, which halves the mean: lambda = 2 alpha.
""",
    from_table=_from_table,
)
def solve_lasso(data: Lasso, p: Script) -> Results:
    check(
        (data.lambdas is None) != (data.alphas is None),
        "lambdas",
        "give either lambdas (for a mean loss) or alphas (for half of it)",
    )
    field, typed = "lambdas" if data.alphas is None else "alphas", data.lambdas or data.alphas or []
    check(typed and min(typed) >= 0, field, "needs at least one value, and none may be negative")
    at_most(len(typed), MOST_PENALTIES, field, "penalties")
    check_shape(data.x, "x")
    at_most(len(typed) * len(data.x[0]), MOST_LASSO_WEIGHTS, field, "weights (features times penalties)")
    prepared = _prepare(data, p)
    p.explain(r"""The lasso minimises the mean squared residual plus $\lambda \sum_j |w_j|$. With $t = n\lambda / 2$,
        weights are optimal exactly when $(\mathbf{c} - A\mathbf{w})_j$ is $t$ for each positive weight, $-t$ for each
        negative one, and between the two for each that is 0.""")
    if data.alphas is not None:
        p.explain(r"Each given $\alpha$ is added to *half* the mean, as in scikit-learn, so $\lambda = 2\alpha$.")
    penalties = [value.node if data.alphas is None else quiet(2 * value.node) for value in typed]
    found, intercepts = [], []
    for penalty in penalties:
        found.append(_lasso_weights(p, prepared.sums, penalty))
        intercepts.append(prepared.intercept(found[-1]))
        p.work(*intercepts[-1:] * data.intercept, box=True)
    return {
        "w": [w[0] if len(w) == 1 else w for w in found],
        "intercept": intercepts,
        "lambda_for_mean_loss": penalties,
    }
