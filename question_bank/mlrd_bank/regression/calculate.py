"""Running the methods by hand."""

from fractions import Fraction
from itertools import product

from mlrd_author.authoring import CALCULATE, Script, part, require, table
from mlrd_solvers.matrices import cramer, solve_linear
from mlrd_solvers.regression.descent import gradient, line_search, update
from mlrd_solvers.regression.fitting import fit
from mlrd_solvers.regression.lasso import first_removal, soft_threshold
from mlrd_solvers.working import (
    argmin,
    choice,
    components,
    dec,
    decide,
    dot,
    frac,
    maximum,
    mean,
    num,
    step,
    total,
    vector,
)

from . import workings
from .case import Case

_WEIGHTS = ["the first weight, {symbol}", "the second weight, {symbol}"]
_PENALTIES = ["0.01", "0.03", "0.1", "0.3", "1", "3", "10"]


def _plain(case: Case) -> tuple[int, ...]:
    """A11, A12, A22, c1 and c2, for searching."""
    return tuple(map(int, case.sums.steps))


@part("regression.least-squares", CALCULATE, marks=4, needs=["moments"], gives=["weights"], weight=2.5)
def least_squares(case: Case, p: Script) -> None:
    new = p.data.pick([point for point in product((-2, -1, 1, 2, 3), repeat=2) if point not in case.x])
    prediction = step(r"f(\mathbf{x})", dot(case.w, new), r"w_1 x_1 + w_2 x_2")
    p.ask(
        r"""Use {sums} to find the weights that minimise $L$. Hence predict $y$ for {record:a} with
        $\mathbf{x} = (@new)$.""",
        sums=p.source("moments", r"values of $A$ and $\mathbf{c}$"),
        new=new,
    )
    p.explain(r"Setting $\nabla L = \frac{2}{n}(A\mathbf{w} - \mathbf{c})$ to zero gives the normal equations:")
    workings.equations(p, case.sums, case.least_squares)
    for weight, asks in zip(case.w, _WEIGHTS, strict=True):
        p.answer(weight, marks=1 + (weight is case.w[0]), asks=asks)
    p.answer(prediction, marks=1, asks="the prediction")
    (a, b), (_, d) = case.sums.gram
    unsigned = cramer([[a, -b], [-b, d]], case.sums.cross)
    for weight, cross, own, wrong in zip(case.w, case.sums.cross, (a, d), unsigned, strict=True):
        p.slip(weight, cross / own, "fitted each feature alone, as if the two were uncorrelated")
        p.slip(weight, wrong, "kept the sign of the off-diagonal entries when inverting $A$")


def _friendly_start(case: Case, p: Script) -> tuple[int, int]:
    """Weights from which the best step is a short fraction, and does not reach the optimum."""
    a, b, d, first, second = _plain(case)
    rated = []
    for u, v in product(range(-4, 5), repeat=2):
        g, h = a * u + b * v - first, b * u + d * v - second
        turned = a * g + b * h, b * g + d * h
        if g and h and g * turned[1] != h * turned[0] and max(abs(g), abs(h)) <= 10 * case.n:
            rate = Fraction(case.n * (g * g + h * h), 2 * (g * turned[0] + h * turned[1]))
            rated.append((rate.denominator, u, v))
    friendly = [(u, v) for size, u, v in sorted(rated)[:3] if size <= 150]
    require(friendly, "a best step that is a short fraction")
    return p.data.pick(friendly)


@part("regression.line-search", CALCULATE, marks=(7, 8), needs=["moments"])
def best_step(case: Case, p: Script) -> None:
    start = _friendly_start(case, p)
    found = line_search(case.sums, start, frac(2, case.n))
    p.subpart(
        r"Gradient descent on $L$ starts from $\mathbf{w} = (@start)$. Find the gradient $\mathbf{g}$ of $L$ there.",
        marks=2,
        start=start,
    )
    p.explain(r"""$L = \frac{1}{n}(\mathbf{y}^\top \mathbf{y} - 2\mathbf{w}^\top \mathbf{c} + \mathbf{w}^\top A
        \mathbf{w})$, so $\mathbf{g} = \frac{2}{n}(A\mathbf{w} - \mathbf{c})$.""")
    p.answer(found.gradient, marks=2, asks="the gradient")
    p.slip(found.gradient, gradient(case.sums, start, frac(-2, case.n)), "reversed the sign of the gradient")
    p.slip(found.gradient, gradient(case.sums, start, frac(1, case.n)), "lost the 2 from differentiating the square")
    p.slip(found.gradient, gradient(case.sums, start, num(2)), "differentiated the summed loss", convention=True)
    p.subpart(
        r"""Derive a formula for the step size $\eta$ that minimises $L(\mathbf{w} - \eta \mathbf{g})$. Evaluate it, and
        find the weights after that step.""",
        marks=p.marks - 2,
    )
    workings.derive_best_step(p)
    p.point(r"Expands $L(\mathbf{w} - \eta \mathbf{g})$ as a quadratic in $\eta$.")
    p.point(r"Sets its derivative with respect to $\eta$ to zero.")
    p.point("Reaches the formula above, or an equivalent one.")
    p.point(r"Notes that this is a minimum, as $\mathbf{g}^\top A \mathbf{g} = \|X\mathbf{g}\|^2 > 0$.")
    p.work(found.length, found.curvature)
    p.answer(found.rate, marks=2, asks="the best step size")
    p.slip(found.rate, found.length / found.curvature, "left out the factor $n/2$")
    p.answer(found.after, marks=1, asks="the weights after the step")
    uphill = (w + found.rate * g for w, g in zip(start, components(found.gradient), strict=True))
    p.slip(found.after, vector("", uphill), "stepped up the gradient")


@part("regression.sgd", CALCULATE, marks=(4, 6), needs=["data"], excludes=["batch_sizes"], weight=2)
def stochastic_steps(case: Case, p: Script) -> None:
    order = p.data.sample(range(case.n), 2)
    x, y = [case.x[i] for i in order], [case.y[i] for i in order]
    steepest = max(a * a + b * b for a, b in x)
    rate = dec(Fraction(1, 10 if steepest <= 8 else 20))
    start = [sign * p.data.integer(0, 1 + case.level) for sign in case.scenario.signs]
    formula = r"\mathbf{w} + 2\eta_t\, r\, \mathbf{x}"
    first = step("r", y[0] - dot(start, x[0]), r"y - \mathbf{w} \cdot \mathbf{x}")
    once = vector(r"\mathbf{w}^{(1)}", update(start, x[:1], [first], rate), formula)
    second = step("r", y[1] - dot(components(once), x[1]))
    twice = vector(r"\mathbf{w}^{(2)}", update(components(once), x[1:], [second], dec(rate / 2)))
    stale = step("r'", y[1] - dot(start, x[1]))
    require(first.result and second.result and stale.result, "records that move the weights")
    p.let(start=start, rate=rate, one=order[0] + 1, two=order[1] + 1)
    task = r"""Stochastic gradient descent starts from $\mathbf{w} = (@start)$. Each update descends the gradient of
        one record's squared error $(y - f(\mathbf{x}))^2$, and update $t$ has learning rate $\eta_t = @rate / t$.
        Find the weights after update~1, which uses {record}~{one}, and after update~2, which uses {record}~{two}."""
    if p.marks == 4:
        p.ask(task)
    else:
        p.subpart(task, marks=4)
    p.explain(r"With residual $r$, the gradient of $r^2$ is $-2r\mathbf{x}$.")
    p.work(first)
    p.answer(once, marks=2, asks="the weights after the first update")
    p.slip(once, vector("", update(start, x[:1], [first], rate / 2)), "lost the 2 from differentiating the square")
    p.slip(once, vector("", update(start, x[:1], [first], -rate)), "stepped up the gradient")
    p.work(second)
    p.answer(twice, marks=2, asks="the weights after the second update")
    p.slip(twice, vector("", update(components(once), x[1:], [second], rate)), "not decayed the learning rate")
    p.slip(
        twice,
        vector("", update(components(once), x[1:], [stale], rate / 2)),
        "taken the residual at the starting weights",
    )
    if p.marks == 6:
        p.subpart(
            """Find the weights if, from the same start, those two {records} instead form one mini-batch, whose mean
            squared error is descended once with learning rate {rate}.""",
            marks=2,
        )
        p.explain("Both residuals are now taken at the starting weights: $r = @first$ as before, and", first=first)
        p.work(stale)
        batch = vector(r"\mathbf{w}'", update(start, x, [first, stale], rate))
        p.answer(batch, marks=2, asks="the weights after the mini-batch")
        p.slip(
            batch, vector("", update(start, x, [first, stale], 2 * rate)), "summed the two gradients without averaging"
        )


def _friendly_penalty(case: Case, p: Script) -> Fraction:
    a, b, d, *cross = _plain(case)

    def awkwardness(shift: int) -> int:
        return max(w.denominator for w in solve_linear([[a + shift, b], [b, d + shift]], cross))

    shift = p.data.pick(sorted(range(1, 3 * case.n + 1), key=awkwardness)[:2])
    require(awkwardness(shift) <= (20, 40, 100)[case.level], "ridge weights that are short fractions")
    return Fraction(shift, case.n)


@part("regression.ridge", CALCULATE, marks=(6, 7), needs=["moments"])
def ridge(case: Case, p: Script) -> None:
    penalty = dec(_friendly_penalty(case, p))
    shift = step(r"n\lambda", case.n * penalty)
    found = fit(case.sums, shift)
    p.ask(
        r"Ridge regression minimises $J(\mathbf{w}) = L(\mathbf{w}) + \lambda \|\mathbf{w}\|^2$, where $\lambda > 0$."
    )
    p.subpart(
        r"Derive a linear system for the best weights, in terms of $A$, $\mathbf{c}$, $n$ and $\lambda$.", marks=3
    )
    workings.derive_ridge(p)
    p.point(r"Writes $J$ in terms of $A$ and $\mathbf{c}$, or differentiates its sum term by term.")
    p.point(r"Finds the gradient, including the penalty's $2\lambda\mathbf{w}$.")
    p.point("Sets it to zero and reaches the system, with its factor $n$.")
    p.point(r"Notes that $A + n\lambda I$ is positive definite, so the solution is the unique minimum.")
    p.subpart(
        r"Find those weights, $\tilde{w}_1$ and $\tilde{w}_2$, for $\lambda = @penalty$.",
        marks=p.marks - 3,
        penalty=penalty,
    )
    p.work(shift)
    workings.equations(p, case.sums, found)
    p.answer(found.weights[0], marks=2, asks="the first ridge weight")
    p.answer(found.weights[1], marks=p.marks - 5, asks="the second ridge weight")
    everywhere = cramer([[entry + shift for entry in row] for row in case.sums.gram], case.sums.cross)
    for weight, summed, wrong in zip(found.weights, fit(case.sums, penalty).weights, everywhere, strict=True):
        p.slip(weight, summed.expression, r"added $\lambda$ to the diagonal, as for a summed loss", convention=True)
        p.slip(weight, wrong, r"added $n\lambda$ to every entry of $A$")


def _lasso_threshold(case: Case, kept: int, p: Script) -> Fraction:
    """An nλ/2 that leaves a round weight, and is clearly enough, or clearly too little, to remove the other."""
    own, shared = int(case.sums.gram[kept][kept]), int(case.sums.gram[0][1])
    strong, weak = int(case.sums.cross[kept]), int(case.sums.cross[1 - kept])
    removes, options = p.data.chance(0.6), []
    for halves in range(1, 2 * abs(strong) // own + 1):
        weight = Fraction(halves if strong > 0 else -halves, 2)
        threshold, pull = abs(strong - own * weight), abs(weak - shared * weight)
        if threshold and pull and (10 * pull < 9 * threshold if removes else 9 * pull > 10 * threshold):
            options.append(threshold)
    require(options and abs(strong) > abs(weak), "a round lasso weight on the stronger feature")
    return p.data.pick(options)


def _lasso_range(case: Case, kept: int, p: Script) -> None:
    """The penalty at which the last weight leaves the model or, when hard, the one at which the first does."""
    largest = maximum(map(abs, case.sums.cross))
    last = step(r"\lambda_{\max}", frac(2, case.n) * largest, r"\frac{2}{n} \max_j |c_j|")
    if case.hard:
        first = first_removal(case.sums, kept)
        p.subpart(r"Find the least $\lambda$ for which the lasso sets $w_@k$ to 0.", marks=p.marks - 5)
        p.explain(
            r"""As $\lambda$ rises from 0, $w_@k$ stays {held} until it vanishes. There
            $\partial L / \partial w_@k = @{pull:tex} \lambda$, with $w_@j$ given by the formula above. This is linear
            in $\lambda$.""",
            held="positive" if case.w[1 - kept] > 0 else "negative",
            pull="-" if case.w[1 - kept] > 0 else "+",
        )
        p.answer(first, marks=p.marks - 5, asks="the least penalty that removes the weight that was held")
        p.slip(first, last.expression, "found the penalty that removes both weights")
        return
    p.subpart(r"Find the least $\lambda$ for which the lasso sets both weights to 0.", marks=p.marks - 5)
    p.explain(r"The same test must hold for both weights at $\mathbf{w} = 0$.")
    p.answer(last, marks=p.marks - 5, asks="the least penalty that removes both weights")
    p.slip(last, largest, "left out the factor $2/n$")


@part("regression.lasso", CALCULATE, marks=(5, 7), needs=["moments"])
def lasso(case: Case, p: Script) -> None:
    kept = p.shape.integer(0, 1)
    j, k = kept + 1, 2 - kept
    penalty = dec(2 * _lasso_threshold(case, kept, p) / case.n)
    own, cross, other = case.sums.gram[kept][kept], case.sums.cross[kept], case.sums.cross[1 - kept]
    threshold, sign = case.n * penalty / 2, "-" if cross > 0 else "+"
    weight = step(
        f"w_{j}", soft_threshold(cross, threshold) / own, rf"\frac{{c_{j} {sign} n\lambda/2}}{{A_{{{j}{j}}}}}"
    )
    slope = step(
        rf"\frac{{\partial L}}{{\partial w_{k}}}",
        frac(2, case.n) * (case.sums.gram[0][1] * weight - other),
        rf"\frac{{2}}{{n}}(A_{{12}} w_{j} - c_{k})",
    )
    stays = choice(r"\text{minimum}", decide(abs(slope), "<=", penalty))
    p.let(j=j, k=k, penalty=penalty, side="positive" if cross > 0 else "negative", sign="+" if cross > 0 else "-")
    task = r"""The lasso minimises $J(\mathbf{w}) = L(\mathbf{w}) + \lambda(|w_1| + |w_2|)$. Take $\lambda = @penalty$.
        With $w_@k$ held at 0, find the value of $w_@j$ that minimises $J$. Find $\partial L / \partial w_@k$ at that
        point, and hence decide whether the point minimises $J$ over both weights."""
    if p.marks == 5:
        p.ask(task)
    else:
        p.subpart(task, marks=5)
    p.explain(r"""The weight takes the sign of $c_@j$, so it is {side}, and
        $\partial J / \partial w_@j = \frac{2}{n}(A_{@j@j} w_@j - c_@j) @{sign:tex} \lambda = 0$.""")
    p.answer(weight, marks=2, asks="the best value of the free weight")
    p.slip(weight, soft_threshold(cross, penalty / 2) / own, "added the penalty to the summed loss", convention=True)
    p.slip(weight, (2 * cross - soft_threshold(cross, threshold)) / own, "given the penalty's slope the wrong sign")
    p.slip(weight, cross / (own + case.n * penalty), "used the ridge penalty")
    p.answer(slope, marks=2, asks="the slope of the loss in the weight that was held")
    p.slip(slope, frac(-2, case.n) * other, "ignored what the other weight already explains")
    p.explain(r"""Moving $w_@k$ either way from 0 costs $\lambda$ a unit in penalty. As $J$ is convex, the point is its
        minimum exactly when $|\partial L / \partial w_@k| \le \lambda$.""")
    p.answer(stays, marks=1, asks="whether the point is the minimum")
    if p.marks > 5:
        _lasso_range(case, kept, p)


@part("regression.choose-lambda", CALCULATE, marks=(4, 5), gives=["folds"], weight=1.5)
def cross_validation(case: Case, p: Script) -> None:
    folds, names = (3, 4, 5)[case.level], "PQR"
    lowest, best, base = p.data.integer(0, 2), p.data.integer(0, 2), p.data.integer(35, 80)
    penalties = [num(text) for text in _PENALTIES[lowest::2][:3]]
    rise, luck = p.data.integer(3, 8), [p.data.integer(-12, 12) for _ in range(folds)]
    losses, training = [], []
    for index in range(3):
        centre = base + rise * abs(index - best) + p.data.integer(0, 1)
        wobble = p.data.split(6 * folds, folds, 0)
        tenths = [centre + shared + own - 6 for shared, own in zip(luck, wobble, strict=True)]
        tenths[-1] -= sum(luck) % folds
        losses.append([dec(Fraction(value, 10)) for value in tenths])
        training.append(dec(Fraction(base * (index + 3) // 8, 10)))
    require(all(loss > 1 for row in losses for loss in row), "plausible losses")
    means = [step(rf"\bar{{L}}_{{\mathrm{{{name}}}}}", mean(row)) for name, row in zip(names, losses, strict=True)]
    chosen = choice(r"\text{setting}", argmin(dict(zip(names, means, strict=True))))
    p.ask(
        r"""A penalty $\lambda \|\mathbf{w}\|^2$ is added to $L$, and three settings of $\lambda$ are compared by
        {folds:words}-fold cross-validation on a larger set of {records}. The table gives $L$ on each held-out fold and,
        in its last column, the mean of $L$ on the training data.""",
        folds=folds,
    )
    rows = [
        [name, penalty, *(p.say("{loss:1dp}", loss=loss) for loss in (*row, fitted))]
        for name, penalty, row, fitted in zip(names, penalties, losses, training, strict=True)
    ]
    p.show(table(["Setting", p.say(r"$\lambda$"), *(f"Fold {i + 1}" for i in range(folds)), "Training"], rows))
    p.ask("""Find each setting's cross-validation loss, and choose a setting. What remains to be done before the model
        is used?""")
    p.answer(*means, marks=2, asks=[f"the cross-validation loss of {name}" for name in names])
    p.answer(chosen, marks=1, asks="the chosen setting")
    for average, row, fitted in zip(means, losses, training, strict=True):
        p.slip(average, total([*row, fitted]) / (folds + 1), "averaged the training loss in with the folds")
    p.slip(chosen, names[0], "chosen by the training loss")
    p.point(r"Refit on all the folds together, with $\lambda = @penalty$.", penalty=penalties[best])
    p.point(
        "Measure the loss on {records} that played no part in the choice, as the winner's own figure is optimistic."
    )
    p.point(
        r"Try values of $\lambda$ {where}.",
        where=(
            "below this one, as it is the smallest tried",
            "on a finer grid around this one",
            "above this one, as it is the largest tried",
        )[best],
    )
