"""What goes wrong: too much capacity, careless tuning, odd data and unstable steps."""

from fractions import Fraction

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_solvers.matrices import cramer, determinant
from mlrd_solvers.regression.descent import largest_eigenvalue
from mlrd_solvers.working import Step, choice, count, dec, decide, dot, num, step, total

from .case import ROUTINE, Case
from .figures import loss_curves


@part("regression.capacity", CRITIQUE, marks=(5, 6), excludes=["folds"])
def overfitting(case: Case, p: Script) -> None:
    gaps = [p.data.integer(1, 6) for _ in range(3)]
    squares = total(num(gap) ** 2 for gap in gaps)
    variance = step(r"\hat{\sigma}^2", squares / (num(2) * 3), r"\frac{1}{2 \times 3} \sum_k d_k^2", domain="positive")
    require(variance >= 2, "enough noise to plot")
    best, floor = p.data.integer(2, 5), float(variance)
    missed = [1.5 * (max(best - degree, 0) / (best - 1)) ** 1.4 for degree in range(1, 7)]
    training = [floor * (1 + bias - 0.11 * degree) for degree, bias in enumerate(missed, 1)]
    validation = [floor * (1.2 + bias + 0.4 * max(degree - best, 0)) for degree, bias in enumerate(missed, 1)]
    p.ask("Polynomials in $x_1$ and $x_2$ are fitted to a larger set of {records}, with the losses shown.")
    p.show(loss_curves(training, validation))
    p.subpart("Which degree is best? Explain the shapes of the curves.", marks=p.marks - 2)
    p.answer(count(r"\text{degree}", best), marks=1, asks="the degree to use")
    p.point(
        "Below degree {best} the model under-fits: it cannot follow the real curve, so both losses are high.", best=best
    )
    p.point("Above it the model over-fits: it follows noise, which the validation {records} do not share.")
    p.point("The training loss never rises, as each family of polynomials contains the one before.")
    p.point("Some curvature is to be expected here: {bend}.")
    p.subpart(
        """In three pairs of {records} with identical features, the targets differ by {gaps}. Assuming independent noise
        of constant variance, estimate the least loss that a model of $x_1$ and $x_2$ can expect on new data.""",
        marks=2,
        gaps=gaps,
    )
    p.explain(r"""No model can predict the noise ({noise}), so the floor is its variance $\sigma^2$. The difference
        $d_k$ within a pair has mean 0 and variance $2\sigma^2$.""")
    p.answer(variance, marks=2, asks="the least expected loss")
    p.slip(variance, squares / 3, "forgotten that a difference holds the noise of two records")


@part("regression.choose-lambda", CRITIQUE, marks=(4, 5), excludes=["folds"], difficulties=ROUTINE)
def careless_tuning(case: Case, p: Script) -> None:
    values, folds = p.data.integer(5, 15), p.data.pick([3, 4, 5, 6, 8, 10])
    fits = count(r"\text{fits}", num(values) * folds + 1)
    p.let(values=values, folds=folds)
    p.ask(r"""{Owner} gathers data on many more {records}, adds a penalty $\lambda \|\mathbf{w}\|^2$ to $L$, tries
        {values:words} values of $\lambda$, and keeps the one whose weights give the least $L$ on the training set. What
        is wrong with this? Describe how {folds:words}-fold cross-validation should be used instead, and say how many
        fits it takes, including that of the final model.""")
    p.point(
        r"The training loss never falls as $\lambda$ grows, so the smallest value wins, whether or not it over-fits.",
        marks=2,
    )
    p.point(
        r"""Split the {records} into folds. For each $\lambda$, hold out each fold in turn and fit to the rest; keep the
        $\lambda$ with the least mean held-out loss, measured without the penalty.""",
        marks=2,
    )
    p.point("Keep related {records} in the same fold: {grouping}.")
    p.point("Report the loss on a test set that played no part in the choice.")
    p.explain("Each value is fitted once for each fold, and the winner once more on all the data.")
    p.answer(fits, marks=1, asks="the number of fits")
    p.slip(fits, num(values) * folds, "left out the final fit to all the data")


@part("regression.ridge", CRITIQUE, marks=(5, 6), needs=["weights"])
def duplicate_feature(case: Case, p: Script) -> None:
    scale = p.data.pick([2, 3, 4, 7] if case.level else [2, 3])
    share = 1 + num(scale) ** 2
    old = step("u_1", case.w[0] / share, r"\frac{w_1}{1 + k^2}")
    new = step("u_3", scale * case.w[0] / share, r"\frac{k w_1}{1 + k^2}")
    p.let(scale=scale)
    p.ask(r"""By mistake, the first feature is entered again in other units, as $x_3 = @scale x_1$, and the model
        becomes $u_1 x_1 + u_2 x_2 + u_3 x_3$.""")
    p.subpart("What does this do to least squares?", marks=2)
    p.point("The columns of features are linearly dependent, so the normal equations are singular.")
    p.point("The weights are not unique: any with $u_1 + @scale u_3 = @{w.0}$ and $u_2 = @{w.1}$ are best.")
    p.point("The predictions and the least loss are unchanged, but a single weight no longer has a meaning.")
    p.subpart(
        r"""A ridge penalty $\lambda \|\mathbf{u}\|^2$ is added to the loss. Use {weights} to find the limits
        of $u_1$ and $u_3$ as $\lambda$ falls to 0. What does this show about the units of features?""",
        marks=p.marks - 2,
        weights=p.source("weights", "least-squares weights"),
    )
    p.explain("""In the limit, ridge picks the shortest of the best fits. With $k = @scale$, the point of
        $u_1 + k u_3 = w_1$ that is nearest the origin has $u_3 = k u_1$.""")
    p.answer(old, new, marks=2, asks=["the limit of the first weight", "the limit of the third weight"])
    for weight in (old, new):
        p.slip(weight, case.w[0] / (1 + num(scale)), "made the two weights equal")
    p.point("The copy with the larger numbers supplies {times} times as much of the prediction.", times=scale**2)
    p.point("Ridge depends on units: a feature on a larger scale needs a smaller weight, and is penalised less.")
    p.point("Features should be standardised before a penalty is applied.")


@part("regression.least-squares", CRITIQUE, marks=(4, 5), needs=["data", "moments"])
def outlier(case: Case, p: Script) -> None:
    row, excess = p.data.integer(0, case.n - 1), p.data.pick([6, 8, 10, 12, 15, 20])
    det = step(r"\det A", determinant(case.sums.gram))
    moved = [excess * entry for entry in case.x[row]]
    changes = [step(rf"\Delta w_{j}", value) for j, value in enumerate(cramer(case.sums.gram, moved, det), 1)]
    p.let(i=row + 1, excess=excess, moved=moved)
    p.ask("""Suppose that {excess} is added by mistake to $y$ for {record}~{i}. By how much does each least-squares
        weight change? Discuss whether squared error is a wise loss for these records, and suggest an alternative.""")
    p.explain(r"""The weights $A^{-1}\mathbf{c}$ are linear in $\mathbf{c}$, which gains
        $@excess\, \mathbf{x}_@i = (@moved)$. They change by $A^{-1}$ times that. Centring $y$ again makes no
        difference, as each feature adds up to 0.""")
    p.work(det)
    p.answer(*changes, marks=2, asks=["the change in the first weight", "the change in the second weight"])
    for j, change in enumerate(changes):
        p.slip(change, moved[j] / case.sums.gram[j][j], "ignored the off-diagonal entries of $A$")
    p.point("Gross errors are plausible here: {blunder}.")
    p.point("Squaring lets one large residual dominate: the weights move in proportion to the error, without limit.")
    p.point("With only {n:words} {records}, the others can neither outweigh a bad one nor expose it.")
    p.point("Absolute error, or Huber's loss, bounds the pull of a wrong target, but has no closed-form solution.")


def _one_weight_limit(case: Case, p: Script) -> Step:
    own = case.sums.gram[0][0]
    limit = step(r"\eta_{\max}", case.n / own, r"\frac{n}{A_{11}}", domain="positive")
    p.explain(r"""$\partial L / \partial w_1 = \frac{2}{n} A_{11} (w_1 - w_1^*)$, where $w_1^*$ is the best value. Each
        update multiplies $w_1 - w_1^*$ by $1 - 2\eta A_{11} / n$, which must lie strictly between $-1$ and 1.""")
    return limit


def _both_weights_limit(case: Case, p: Script) -> Step:
    steepest = largest_eigenvalue(case.sums)
    p.explain(r"""$\nabla L = \frac{2}{n} A (\mathbf{w} - \mathbf{w}^*)$, where $\mathbf{w}^*$ holds the best weights.
        Along an eigenvector of $A$ with eigenvalue $\mu$, each update multiplies $\mathbf{w} - \mathbf{w}^*$ by
        $1 - 2\eta \mu / n$, which must lie strictly between $-1$ and 1. The larger eigenvalue sets the limit.""")
    p.work(steepest)
    return step(r"\eta_{\max}", case.n / steepest, r"\frac{n}{\mu}", domain="positive")


@part("regression.sgd", CRITIQUE, marks=(5, 6), needs=["moments"], excludes=["stochastic_steps"])
def learning_rate(case: Case, p: Script) -> None:
    curvature = largest_eigenvalue(case.sums) if case.hard else case.sums.gram[0][0]
    bound = case.n / float(curvature)
    rate = dec(Fraction(round(bound * p.data.pick([12, 14, 16, 25, 28, 32])), 20))
    require(rate > 0 and abs(float(rate) / bound - 1) > 0.1, "a rate that is clear of the limit")
    p.subpart(
        (
            r"""Batch gradient descent on $L$ adjusts both weights, with a constant learning rate $\eta$. By considering
            the eigenvalues of $A$, find the value of $\eta$ below which it converges from every start."""
            if case.hard
            else r"""Batch gradient descent on $L$ adjusts $w_1$ alone, with $w_2$ fixed and a constant learning rate
            $\eta$. Below what value of $\eta$ does it converge from every start?"""
        )
        + r" Does it do so with $\eta = @rate$?",
        marks=3 + case.hard,
        rate=rate,
    )
    limit = (_both_weights_limit if case.hard else _one_weight_limit)(case, p)
    converges = choice(r"\text{converges}", decide(rate, "<", limit))
    p.answer(limit, marks=2 + case.hard, asks="the bound on the learning rate")
    p.slip(limit, limit.expression / 2, "found the rate at which it starts to overshoot")
    p.slip(limit, limit.expression / case.n, "used the summed loss", convention=True)
    p.answer(converges, marks=1, asks="whether it converges at the given rate")
    p.subpart(
        "Why is even a small constant rate unsatisfactory for *stochastic* descent, and what is done instead?",
        marks=p.marks - 3 - case.hard,
    )
    p.point(
        "No weights fit every {record}, so single gradients are not zero at the optimum, and the weights keep jumping."
    )
    p.point("A smaller constant rate shrinks the jumps, but slows the approach.")
    p.point(r"The rate is made to decay, as in $\eta_t = \eta_1 / t$.")
    p.point(r"It must not decay too fast: $\sum_t \eta_t$ should diverge while $\sum_t \eta_t^2$ converges.")


@part("regression.capacity", CRITIQUE, marks=4, needs=["weights"], difficulties=ROUTINE, weight=0.7)
def extrapolation(case: Case, p: Script) -> None:
    far = p.data.integer(7, 11), p.data.pick([-2, -1, 1, 2])
    prediction = step(r"f(\mathbf{x})", dot(case.w, far), "w_1 x_1 + w_2 x_2")
    p.ask(
        r"""The model was fitted to {n:words} {records}, none with $|x_1|$ above {reach}. Use {weights} to predict $y$
        at $\mathbf{x} = (@far)$. How far should {owner} trust this prediction, and would a polynomial of high degree do
        better?""",
        reach=max(abs(first) for first, _ in case.x),
        weights=p.source("weights", "least-squares weights"),
        far=far,
    )
    p.answer(prediction, marks=1, asks="the prediction far from the data")
    p.point(
        "It is an extrapolation: nothing in the data shows that the relation is still linear at $x_1 = @{far.0}$.",
        far=far,
    )
    p.point("There is reason to think that it is not: {bend}.")
    p.point(
        "Weights from {n:words} noisy records are uncertain, and any error in $w_1$ is multiplied by {far.0}.", far=far
    )
    p.point("A polynomial of high degree would fit the noise, and swing more wildly still outside the data.")
    p.point("The remedy is to gather data on {records} in that range.")
