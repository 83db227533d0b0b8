"""Parts on the classifier's gradient: through the log-loss, the softmax and a tanh unit."""

from mlrd_author.authoring import CALCULATE, CRITIQUE, EXTEND, Script, part, require
from mlrd_solvers.neural_networks import algebra
from mlrd_solvers.neural_networks.units import partial
from mlrd_solvers.working import dot, exp, frac, ln, num, probability, step, total

from .case import REGRESSION, Case
from .draw import nonzero

_DERIVE_SOFTMAX = r"""Derive $\partial \ell / \partial z_k$ in terms of the probabilities, both for $k = t$ and for
    $k \ne t$. Evaluate all three derivatives for {source}."""


def _softmax_scheme(case: Case, p: Script, evaluation: int) -> None:
    for derivation in (algebra.LOG_LOSS, algebra.OTHER_LOGIT, algebra.TRUE_LOGIT):
        p.derive(derivation)
    p.explain("Here $t = @t$.", t=case.truth + 1)
    p.answer(*case.errors, marks=evaluation, asks="the derivative {symbol}")
    for k, (error, chance) in enumerate(zip(case.errors, case.probabilities, strict=True)):
        p.slip(error, -error.expression, "reversed the sign")
        wrong = -(1 / chance) if k == case.truth else num(0)
        p.slip(error, wrong, "differentiated with respect to the probability, in place of the logit")
    p.point(r"Writes $\ell = \ln S - z_t$, or differentiates the softmax by the quotient rule.")
    p.point(r"Uses $\partial S / \partial z_k = e^{z_k}$: every logit affects the loss, through the denominator.")
    p.point(r"Reaches $p_k$ for $k \ne t$.")
    p.point("Reaches $p_t - 1$ for the true class.")


@part(
    "neural-networks.softmax",
    CALCULATE,
    marks=(4, 5),
    needs=["probabilities"],
    gives=["errors"],
    excludes=REGRESSION,
    weight=2,
)
def softmax_gradient(case: Case, p: Script) -> None:
    p.ask(_DERIVE_SOFTMAX, source=p.source("probabilities", "probabilities"))
    _softmax_scheme(case, p, p.marks - 3)


def _tanh_unit(case: Case, p: Script, marks: int) -> None:
    """Two sub-parts: tanh's slope, and the gradient of a weight beneath it."""
    base, sign = p.data.pick([2, 3]), p.data.pick([1, -1]) if case.level else 1
    outgoing, x = p.data.sample(nonzero(3), 3), p.data.pick([-3, -2, 2, 3, 5])
    up, down = (num(base), frac(1, base))[::sign]
    h = step("h", (up - down) / (up + down))
    arriving = step(partial(r"\ell", "h"), dot(case.errors, outgoing))
    slope = step(partial(r"\ell", "u"), arriving * (1 - h**2) * x)
    require(arriving.result, "a gradient that reaches the hidden unit")
    p.subpart(
        r"""A hidden unit of the classifier forms a weighted sum $a$ of the {inputs}, and outputs
        $h = \tanh a = (e^a - e^{-a}) / (e^a + e^{-a})$. Derive $dh/da$ in terms of $h$.""",
        marks=marks - 3,
    )
    p.derive(algebra.TANH_SLOPE)
    p.point("Reaches $1 - h^2$ by the quotient rule, as above.", marks=marks - 3)
    p.point("Or reaches it by differentiating $h = 1 - 2 / (e^{2a} + 1)$.", marks=marks - 3)
    if marks > 4:
        p.point("Or differentiates correctly, but leaves the result in terms of $a$.")
    else:
        p.point("Or reaches it by differentiating both sides of $h (e^a + e^{-a}) = e^a - e^{-a}$.")
    p.subpart(
        r"""The unit feeds $z_1$, $z_2$ and $z_3$ with weights {outgoing}. For the {record} whose true class
        is *{true_class}*, $a = @{sign:tex}\ln @base$, and one term of $a$ is $ux$, with weight $u$ and input $x = @x$.
        Find $h$, $\partial \ell / \partial h$ and $\partial \ell / \partial u$.""",
        marks=3,
        outgoing=outgoing,
        sign="-" * (sign < 0),
        base=base,
        x=x,
    )
    p.explain("Write $V_k$ for the weight from the unit to $z_k$.")
    p.derive(algebra.HIDDEN_WEIGHT)
    p.explain("The logits' derivatives are {errors}, and $e^a = @up$.", up=up)
    p.answer(h, marks=1, asks="the unit's output")
    p.answer(arriving, slope, marks=2, asks="the derivative {symbol}")
    p.slip(arriving, case.errors[case.truth] * outgoing[case.truth], "followed only the path through the true class")
    p.slip(slope, arriving * (h * (1 - h)) * x, "used the sigmoid's slope, $h(1 - h)$")
    p.slip(slope, arriving * (1 - ln(base) ** 2) * x, "used $1 - a^2$ for the slope")
    p.slip(slope, arriving * (1 - h**2), "not multiplied by the input")


@part(
    "neural-networks.softmax",
    CALCULATE,
    marks=8,
    needs=["probabilities"],
    gives=["errors", "tanh"],
    excludes=REGRESSION,
    difficulties=["standard", "hard"],
)
def whole_gradient(case: Case, p: Script) -> None:
    p.subpart(_DERIVE_SOFTMAX, marks=4, source=p.source("probabilities", "probabilities"))
    _softmax_scheme(case, p, 1)
    _tanh_unit(case, p, 4)


@part("neural-networks.softmax", CRITIQUE, marks=(4, 5), needs=["softmax"], excludes=REGRESSION, weight=1.1)
def overflow(case: Case, p: Script) -> None:
    top, gaps = p.data.integer(720, 990), p.data.shuffled([0, *p.data.sample(range(1, 5), 2)])
    k = p.data.integer(0, 2)
    chance = probability(f"p_{k + 1}", exp(-gaps[k]) / total(exp(-gap) for gap in gaps))
    logits = [top - gap for gap in gaps]
    p.let(logits=logits, top=top, label=case.scenario.classes[k])
    p.ask("""{glitch} gives logits $(@logits)$, and a program that follows the formula for $p_k$ returns
        `NaN` (not a number). Explain the failure, give a remedy, and show that the remedy changes no probability. What
        probability should the program give to *{label}*, and should {owner} trust it?""")
    p.derive(algebra.SHIFTED_SOFTMAX)
    p.point(r"$e^{@top}$ overflows, as double precision stops near $e^{710}$, and $\infty / \infty$ is `NaN`.")
    p.point("Subtract the largest logit, $m$, from every logit before taking exponentials.")
    p.point("The common factor $e^{-m}$ cancels, so only the differences between logits matter.")
    p.point("Every exponential is then at most 1, and one is exactly 1, so the sum can neither overflow nor vanish.")
    p.point("It should not be trusted: such logits suggest {record:a} unlike any in training, which is best set aside.")
    p.explain("Subtract {top} from each logit.")
    p.answer(chance, marks=1, asks="the probability of {label}")
    p.slip(chance, logits[k] / total(logits), "normalised the logits without taking exponentials")
    p.slip(chance, exp(gaps[k]) / total(map(exp, gaps)), "subtracted each logit from the largest")


@part("neural-networks.softmax", EXTEND, marks=5, needs=["errors"], gives=["tanh"], excludes=REGRESSION, weight=3.5)
def hidden_layer(case: Case, p: Script) -> None:
    _tanh_unit(case, p, p.marks)
