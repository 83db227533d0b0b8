"""The derivations that mark schemes print, a line at a time."""

from mlrd_solvers.working import Derivation, Step, dot, exp, ln, step, variable

from .units import partial


def _named(result: Step) -> Step:
    """A line prints what is inside its step, so this one prints as the result's symbol."""
    return step("", result)


# Declaring the logits positive lets sympy cancel ln and exp. Nothing below depends on their sign.
_true, _other, _third, _shift = (variable(name, positive=True) for name in ("z_t", "z_k", "z_r", "m"))
_sum = step("S", exp(_true) + exp(_other) + exp(_third))
_p_true, _p_other = step("p_t", exp(_true) / _sum), step("p_k", exp(_other) / _sum)

LOG_LOSS = Derivation(
    r"\ell", [(-ln(exp(_true) / _sum), r"where $S = \sum_j e^{z_j}$"), (ln(_sum) - _true, "the log of a quotient")]
)
OTHER_LOGIT = Derivation(
    partial(r"\ell", "z_k"),
    [
        (1 / _sum * step(partial("S", "z_k"), exp(_other)), r"for $k \ne t$, by the chain rule"),
        (exp(_other) / _sum, "only one term of $S$ holds $z_k$"),
        (_named(_p_other), ""),
    ],
)
TRUE_LOGIT = Derivation(
    partial(r"\ell", "z_t"), [(exp(_true) / _sum - 1, "as before, with $-1$ from the term $-z_t$"), (_p_true - 1, "")]
)
SHIFTED_SOFTMAX = Derivation(
    r"\frac{e^{z_k - m}}{\sum_j e^{z_j - m}}",
    [
        (
            exp(-_shift) * exp(_other) / (exp(-_shift) * step(r"\sum_j e^{z_j}", _sum)),
            "every term has the factor $e^{-m}$",
        ),
        (_named(_p_other), ""),
    ],
)

_a = variable("a")
_plus, _minus = exp(_a) + exp(-_a), exp(_a) - exp(-_a)
TANH_SLOPE = Derivation(
    r"\frac{dh}{da}",
    [
        ((_plus**2 - _minus**2) / _plus**2, "the quotient rule"),
        (1 - (_minus / _plus) ** 2, "dividing through"),
        (1 - step("h", _minus / _plus) ** 2, ""),
    ],
)

_errors = [variable(partial(r"\ell", f"z_{k}")) for k in (1, 2, 3)]
_arriving = dot(_errors, [variable(f"V_{{{k}}}") for k in (1, 2, 3)])
_slope, _input = 1 - variable("h") ** 2, variable("x")
HIDDEN_WEIGHT = Derivation(
    partial(r"\ell", "u"),
    [
        (
            step(partial(r"\ell", "h"), _arriving) * step(r"\frac{dh}{da}", _slope) * step(partial("a", "u"), _input),
            "the chain rule",
        ),
        (_arriving * _slope * _input, "$h$ feeds every logit"),
    ],
)
