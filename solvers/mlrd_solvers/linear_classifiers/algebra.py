"""Derivations, a line at a time. An inner product is one unknown, so the algebra is on scalars."""

from mlrd_solvers.working import Derivation, Node, exp, frac, variable

Y, F, T = variable("y"), variable("f"), variable("t")
X1, X2, Z1, Z2 = map(variable, ("x_1", "x_2", "z_1", "z_2"))
N, PENALTY = variable("n"), variable(r"\lambda")
HINGES, NORM = variable("H"), variable(r"\|\mathbf{w}\|^2")

LOG_LOSS_SLOPE = Derivation(
    r"\frac{d\ell}{df}",
    [(frac(-(Y * exp(-(Y * F))), 1 + exp(-(Y * F))), "chain rule"), (-(Y * (1 - frac(1, 1 + exp(-(Y * F))))), "")],
)

RESCALED_OBJECTIVE = Derivation(
    r"\frac{J}{\lambda}",
    [
        (frac(1, PENALTY) * (frac(HINGES, N) + frac(PENALTY, 2) * NORM), "where $H$ is the total hinge loss"),
        (frac(1, 2) * NORM + frac(1, N * PENALTY) * HINGES, ""),
    ],
)


def quadratic_kernel(offset: int) -> Derivation:
    """(x·z + c)², expanded into products of a term in x and the same term in z."""
    expanded = (
        X1**2 * Z1**2 + X2**2 * Z2**2 + 2 * X1 * X2 * Z1 * Z2 + 2 * offset * X1 * Z1 + 2 * offset * X2 * Z2 + offset**2
    )
    return Derivation("K", [((X1 * Z1 + X2 * Z2 + offset) ** 2, ""), (expanded, "")])


def band(low: int, high: int, inside: int) -> Derivation:
    """The quadratic in t that has the sign `inside` between its roots, and a leading coefficient of ±1."""
    if inside > 0:
        lines: list[Node] = [(T - low) * (high - T), (low + high) * T - T**2 - low * high]
    else:
        lines = [(T - low) * (T - high), T**2 - (low + high) * T + low * high]
    return Derivation("g(t)", [(line, "") for line in lines])
