"""Changed needs: curves, fewer features, raw measurements, the best penalty, and validation without refitting."""

from fractions import Fraction

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers.matrices import cramer
from mlrd_solvers.regression import algebra
from mlrd_solvers.regression.fitting import leverage
from mlrd_solvers.regression.lasso import soft_threshold
from mlrd_solvers.working import dec, dot, frac, num, quiet, step, vector

from . import workings
from .case import ROUTINE, Case
from .figures import bumps


@part("regression.rbf", EXTEND, marks=(5, 6), weight=1.3)
def radial_basis(case: Case, p: Script) -> None:
    width, left = p.data.integer(2, 3), p.data.integer(1, 3)
    centres = left, left + width
    truth = [2 * case.scenario.signs[0] * size for size in p.data.sample(range(1, 7), 2)]
    targets = truth[0] + truth[1] // 2, truth[1] + truth[0] // 2
    at = p.data.pick([centres[0] - width, centres[1] + width])
    overlap = step(r"\phi_1(m_2) = \phi_2(m_1)", 2 ** -(frac(width, width) ** 2))
    matrix = [[num(1), overlap], [overlap, num(1)]]
    weights = [step(f"v_{j}", value) for j, value in enumerate(cramer(matrix, targets), 1)]
    features = [step(rf"\phi_{j}({at})", 2 ** -(frac(at - centre, width) ** 2)) for j, centre in enumerate(centres, 1)]
    prediction = step(f"h({at})", dot(weights, features))
    p.let(width=width, centres=centres, targets=targets, at=at)
    p.ask(r"""{Owner} doubts that $y$ is linear in $x_1$, and for $x_2 = 0$ tries
        $h(x_1) = v_1 \phi_1(x_1) + v_2 \phi_2(x_1)$. The radial basis functions $\phi_j(x) = 2^{-(x - m_j)^2 / s^2}$
        have width $s = @width$ and centres $m_1 = @{centres.0}$ and $m_2 = @{centres.1}$.""")
    p.subpart(
        """Find the weights for which $h$ fits two new records exactly: $y = @{targets.0}$ at $x_1 = @{centres.0}$, and
        $y = @{targets.1}$ at $x_1 = @{centres.1}$. Hence find $h(@at)$.""",
        marks=3,
    )
    p.explain("Each function is 1 at its own centre, and")
    p.work(overlap)
    p.line(
        r"$@{left:tex} \mathbf{v} = @{right:tex}$", left=workings.matrix_tex(matrix), right=workings.column_tex(targets)
    )
    p.answer(*weights, marks=2, asks=["the weight of the first function", "the weight of the second function"])
    for weight, target in zip(weights, targets, strict=True):
        p.slip(weight, target, "ignored the overlap of the two functions")
    p.work(*features)
    p.answer(prediction, marks=1, asks="the new model's prediction")
    p.slip(
        prediction,
        dot(weights, [frac(1, 2 ** (abs(at - centre) // width)) for centre in centres]),
        "not squared the distance",
    )
    p.exhibit(bumps(centres, width, truth, [*centres, at]))
    p.subpart(
        "With many more records and a centre at each, how does the width affect the fit, and how should it be set?",
        marks=p.marks - 3,
    )
    p.point("A small width gives a spike at each record and 0, the mean, between them: it over-fits.")
    p.point("A large one makes the functions nearly alike, so an exact fit needs huge weights that cancel.")
    p.point("A ridge penalty tames those weights, and then a large width gives a smooth curve that may under-fit.")
    p.point("Choose the width by cross-validation, as the training loss can be 0 at any width.")


@part("regression.lasso", EXTEND, marks=(5, 6))
def fewer_features(case: Case, p: Script) -> None:
    cut = p.data.pick([5, 10, 15] if case.level else [5, 10])
    sizes = p.data.shuffled([p.data.integer(1, cut - 1), *p.data.sample(range(cut + 2, cut + 35), 2)])
    plain = [dec(Fraction(sign * size, 10)) for sign, size in zip(case.scenario.extra_signs, sizes, strict=True)]
    penalty = dec(Fraction(cut, 5))
    half = quiet(penalty / 2)
    sparse = vector(r"\mathbf{u}_{\text{lasso}}", (soft_threshold(value, half) for value in plain))
    shrunk = vector(r"\mathbf{u}_{\text{ridge}}", (value / (1 + penalty) for value in plain))
    p.let(penalty=penalty, dropped=case.scenario.extras[sizes.index(min(sizes))])
    p.ask(
        r"""A second model has weights $\mathbf{u}$ for {extras}. These features are standardised and uncorrelated, so
        its loss is a constant plus $\|\mathbf{u} - \mathbf{a}\|^2$, where $\mathbf{a} = (@plain)$ holds the
        least-squares weights.""",
        plain=plain,
    )
    p.ask(r"""With $\lambda = @penalty$, find the best $\mathbf{u}$ when the lasso penalty $\lambda \sum_j |u_j|$ is
        added to the loss, and when the ridge penalty $\lambda \sum_j u_j^2$ is added instead. Every feature is costly
        to measure: which penalty should {owner} prefer, and why?""")
    p.explain(r"""Each weight can be found alone. For the lasso, $2(u_j - a_j) \pm \lambda = 0$, with the sign of $u_j$:
        so $a_j$ moves $\lambda / 2$ towards 0, and stops at 0 if $|a_j| \le \lambda / 2$.""")
    p.answer(sparse, marks=2, asks="the lasso weights")
    p.slip(
        sparse,
        vector("", (soft_threshold(value, penalty) for value in plain)),
        r"shrunk by $\lambda$, where $\lambda / 2$ is needed",
    )
    p.slip(
        sparse,
        vector("", (value - half if value > 0 else value + half for value in plain)),
        "let a weight pass through zero",
    )
    p.slip(
        sparse,
        vector("", (value if abs(value) > half else 0 for value in plain)),
        "left the surviving weights unshrunk",
    )
    p.explain(r"For ridge, $2(u_j - a_j) + 2\lambda u_j = 0$, so $u_j = a_j / (1 + \lambda)$.")
    p.answer(shrunk, marks=2, asks="the ridge weights")
    p.point("The lasso: it removes {dropped}, which need no longer be measured.")
    p.point("Its pull stays the same size near 0, while that of ridge fades, so ridge keeps every feature.")
    p.point("Little is lost: {dropped} has the smallest effect, and the other two can be refitted.")


@part("regression.least-squares", EXTEND, marks=(4, 5), needs=["weights"], difficulties=ROUTINE)
def raw_measurements(case: Case, p: Script) -> None:
    *centre, typical = (
        mean + p.data.integer(-spread, spread) for mean, spread in zip(case.scenario.means, (1, 1, 5), strict=True)
    )
    bias = step("b", dot(case.w, centre) - typical, r"\mathbf{w} \cdot \bar{\mathbf{z}} - \bar{q}")
    p.ask(
        r"""{Owner} would rather enter the raw measurements $\mathbf{z}$, and read off the raw target $q$, using
        $q = \mathbf{w} \cdot \mathbf{z} - b$. The training means were $\bar{\mathbf{z}} = (@centre)$ and
        $\bar{q} = @typical$. Use {weights} to find $b$. How could $b$ be learnt directly from the raw records, and
        should a ridge penalty then include it?""",
        centre=centre,
        typical=typical,
        weights=p.source("weights", "least-squares weights"),
    )
    p.explain(
        r"""The model says that $q - \bar{q} = \mathbf{w} \cdot (\mathbf{z} - \bar{\mathbf{z}})$, so the weights are
        unchanged."""
    )
    p.answer(bias, marks=2, asks="the bias")
    p.slip(
        bias,
        typical - dot(case.w, centre),
        "found the intercept that is added, where $b$ is subtracted",
        convention=True,
    )
    p.slip(bias, -num(typical), "left out the means of the features")
    p.point("Give every record a further feature that is always $-1$; its weight is $b$.")
    p.point("It should not be penalised: the fit would then depend on where each scale happens to have its zero.")
    p.point(
        "A heavy penalty would pull predictions towards 0, when the sensible fallback is the mean, {typical}.",
        typical=typical,
    )
    p.point(r"Left free, it makes the residuals add up to 0, so the fit passes through $(\bar{\mathbf{z}}, \bar{q})$.")


@part("regression.ridge", EXTEND, marks=6, excludes=["ridge"], difficulties=["standard", "hard"])
def best_penalty(case: Case, p: Script) -> None:
    size, n = p.data.integer(1, 3), p.data.pick([5, 8, 10, 20])
    truth, noise = case.scenario.signs[0] * size, size * p.data.integer(1, 4)
    spread = p.data.integer(n, 3 * n)
    require(noise <= 6, "plausible noise")
    shift = step("k", num(noise) ** 2 / num(truth) ** 2, r"\frac{\sigma^2}{v^2}")
    penalty = step(r"\lambda", dec(shift) / n, r"\frac{k}{n}", domain="positive")
    error = step(
        "E",
        (shift**2 * num(truth) ** 2 + num(noise) ** 2 * spread) / (spread + shift) ** 2,
        r"\frac{k^2 v^2 + \sigma^2 S}{(S + k)^2}",
        domain="positive",
    )
    p.ask(r"""Suppose that in truth $y = v x_1 + \varepsilon$, where the noise $\varepsilon$ is independent from one
        {record} to the next, with mean 0 and variance $\sigma^2$. With $x_1$ alone, ridge regression estimates $v$ by
        $\hat{v} = \sum_i x_{i1} y_i / (S + k)$, where $S = \sum_i x_{i1}^2$ is fixed and $k = n\lambda$.""")
    p.subpart(r"Derive an expression for $E$, the mean of $(\hat{v} - v)^2$ over the noise. Which $k$ minimises it?", 4)
    p.explain(r"Substituting for $y_i$ gives $\hat{v} = (Sv + \sum_i x_{i1} \varepsilon_i) / (S + k)$.")
    p.derive(algebra.RIDGE_ERROR)
    p.derive(algebra.RIDGE_ERROR_SLOPE)
    p.point(r"The mean of $\hat{v}$ is $Sv / (S + k)$, so its bias is $-kv / (S + k)$.")
    p.point(r"Its variance is $\sigma^2 S / (S + k)^2$.")
    p.point("Adds the squared bias to the variance, and differentiates.")
    p.point(r"The slope turns from negative to positive at $k = \sigma^2 / v^2$, which is the minimum.")
    p.point("So with any noise at all, some penalty beats least squares.")
    p.subpart(
        r"""Find the best $\lambda$, and its $E$, for a study with $n = @n$, $S = @spread$, $v = @truth$ and
        $\sigma = @noise$.""",
        marks=2,
        n=n,
        spread=spread,
        truth=truth,
        noise=noise,
    )
    p.work(shift)
    p.answer(penalty, error, marks=2, asks=["the best penalty", "the expected squared error with that penalty"])
    p.slip(penalty, shift, "given $k$, without dividing by $n$")
    p.slip(error, num(noise) ** 2 * spread / (spread + shift) ** 2, "left out the squared bias")


@part(
    "regression.choose-lambda", EXTEND, marks=6, needs=["data", "moments", "weights"], difficulties=["hard"], weight=2
)
def leave_one_out(case: Case, p: Script) -> None:
    weights = [float(w) for w in case.w]
    missed = [i for i, (a, b) in enumerate(case.x) if float(case.y[i]) != weights[0] * a + weights[1] * b]
    row = p.data.pick(missed)
    pull = leverage(case.sums, case.x[row])
    error = step("r", case.y[row] - dot(case.w, case.x[row]), r"y - \mathbf{w} \cdot \mathbf{x}")
    held_out = step("r'", error / (1 - pull), r"\frac{r}{1 - h}")
    p.ask(r"""A training record $(\mathbf{x}, y)$ has residual $r = y - f(\mathbf{x})$ under least squares, and residual
        $r'$ when $f$ is fitted to the other records alone, without centring them again. Let
        $h = \mathbf{x}^\top A^{-1} \mathbf{x}$.""")
    p.subpart(r"By comparing the normal equations of the two fits, show that $r' = r / (1 - h)$.", marks=3)
    p.point(r"""Without the record, the weights $\mathbf{w}'$ satisfy
        $(A - \mathbf{x} \mathbf{x}^\top) \mathbf{w}' = \mathbf{c} - y \mathbf{x}$.""")
    p.point(r"""So $A \mathbf{w}' = \mathbf{c} - r' \mathbf{x}$, and
        $\mathbf{w}' = \mathbf{w} - r' A^{-1} \mathbf{x}$.""")
    p.point(r"Then $r' = y - \mathbf{x}^\top \mathbf{w}' = r + h r'$, which rearranges to the result.")
    p.point(
        r"""Or, for the first two steps: lowering $y$ by $r'$ puts the record on the second fit, which is then also
        the fit to all the records; so $\mathbf{w}' = A^{-1}(\mathbf{c} - r' \mathbf{x})$.""",
        marks=2,
    )
    p.subpart(
        "Find $h$ for {record}~{i}, and use {weights} to find its $r'$. Why is the result useful to {owner}?",
        marks=3,
        weights=p.source("weights", "least-squares weights"),
        i=row + 1,
    )
    p.answer(pull, marks=1, asks="the value of {symbol} for that {record}")
    p.work(error)
    p.answer(held_out, marks=1, asks="its residual when it is left out")
    p.slip(held_out, error * (1 - pull), "multiplied by $1 - h$")
    p.point("One fit gives the whole leave-one-out loss, in place of a fit for every {record}.")
    p.point(
        r"""It holds for ridge, with $A + kI$ in place of $A$ and $k$ fixed, so penalties can be compared cheaply."""
    )
    p.point("As $0 < h < 1$, it shows how far each training residual understates the error on an unseen {record}.")
