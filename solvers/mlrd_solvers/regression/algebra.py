"""Derivations, a line at a time. A product of matrices is one unknown, so the algebra is on scalars."""

from mlrd_solvers.working import Derivation, frac, variable

N, PENALTY, RATE = variable("n"), variable(r"\lambda"), variable(r"\eta")
W, C, AW = variable(r"\mathbf{w}"), variable(r"\mathbf{c}"), variable(r"A\mathbf{w}")
YY, WW = variable(r"\mathbf{y}^\top \mathbf{y}"), variable(r"\mathbf{w}^\top \mathbf{w}")
WC, WAW = variable(r"\mathbf{w}^\top \mathbf{c}"), variable(r"\mathbf{w}^\top A \mathbf{w}")
LOSS, GG, GAG = (
    variable(r"L(\mathbf{w})"),
    variable(r"\mathbf{g}^\top \mathbf{g}"),
    variable(r"\mathbf{g}^\top A \mathbf{g}"),
)
GAW, GC = variable(r"\mathbf{g}^\top A \mathbf{w}"), variable(r"\mathbf{g}^\top \mathbf{c}")
SPREAD, TRUTH, NOISE, SHIFT = variable("S"), variable("v"), variable(r"\sigma"), variable("k")

RIDGE_OBJECTIVE = Derivation(
    r"J(\mathbf{w})", [(frac(1, N) * (YY - 2 * WC + WAW) + PENALTY * WW, "expanding the squares")]
)
RIDGE_GRADIENT = Derivation(
    r"\nabla J",
    [
        (frac(1, N) * (2 * AW - 2 * C) + 2 * PENALTY * W, "as $A$ is symmetric"),
        (frac(2, N) * (AW + N * PENALTY * W - C), "collecting terms"),
    ],
)

LOSS_ALONG_LINE = Derivation(
    r"L(\mathbf{w} - \eta \mathbf{g})",
    [
        (LOSS + frac(1, N) * (2 * RATE * GC - 2 * RATE * GAW + RATE**2 * GAG), "expanding"),
        (LOSS - RATE * (frac(2, N) * (GAW - GC)) + frac(RATE**2, N) * GAG, ""),
    ],
)
SLOPE_ALONG_LINE = Derivation(r"\frac{dL}{d\eta}", [(frac(2 * RATE, N) * GAG - GG, "")])

# One feature, y = vx + noise, S = Σx², and a ridge estimate Σxy / (S + k).
RIDGE_ERROR = Derivation(
    "E",
    [
        (
            (frac(SPREAD * TRUTH, SPREAD + SHIFT) - TRUTH) ** 2 + frac(NOISE**2 * SPREAD, (SPREAD + SHIFT) ** 2),
            "squared bias plus variance",
        ),
        (frac(SHIFT**2 * TRUTH**2 + NOISE**2 * SPREAD, (SPREAD + SHIFT) ** 2), ""),
    ],
)
RIDGE_ERROR_SLOPE = Derivation(
    r"\frac{dE}{dk}",
    [
        (
            frac(
                2 * SHIFT * TRUTH**2 * (SPREAD + SHIFT) - 2 * (SHIFT**2 * TRUTH**2 + NOISE**2 * SPREAD),
                (SPREAD + SHIFT) ** 3,
            ),
            "quotient rule",
        ),
        (frac(2 * SPREAD * (SHIFT * TRUTH**2 - NOISE**2), (SPREAD + SHIFT) ** 3), ""),
    ],
)
