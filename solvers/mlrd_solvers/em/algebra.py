"""Derivations, a line at a time. Q is the expected log-likelihood, less the terms that stay constant."""

from mlrd_solvers.working import Derivation, frac, ln, variable

SIZE, SUM, DEVIATIONS = variable("N_A"), variable("S_A"), variable("D_A")
N, TRIALS, WEIGHT = variable("n"), variable("m"), variable(r"\pi")
CHANCE, MEAN = variable(r"\theta_A"), variable(r"\mu_A")
WIDTH, VARIANCE = variable(r"\sigma"), variable("v", positive=True)
Q_A, Q_B, R_A, R_B, EVIDENCE = (variable(name, positive=True) for name in ("q_A", "q_B", "r_A", "r_B", "p(x)"))

CHANCE_SLOPE = Derivation(
    r"\frac{\partial Q}{\partial \theta_A}",
    [
        (frac(SUM, CHANCE) - frac(TRIALS * SIZE - SUM, 1 - CHANCE), ""),
        (frac(SUM - TRIALS * SIZE * CHANCE, CHANCE * (1 - CHANCE)), "over one denominator"),
    ],
)
MEAN_SLOPE = Derivation(
    r"\frac{\partial Q}{\partial \mu_A}",
    [(-frac(2 * SIZE * MEAN - 2 * SUM, 2 * WIDTH**2), ""), (frac(SUM - SIZE * MEAN, WIDTH**2), "")],
)
WEIGHT_SLOPE = Derivation(
    r"\frac{\partial Q}{\partial \pi}",
    [
        (frac(SIZE, WEIGHT) - frac(N - SIZE, 1 - WEIGHT), ""),
        (frac(SIZE - N * WEIGHT, WEIGHT * (1 - WEIGHT)), "over one denominator"),
    ],
)
VARIANCE_SLOPE = Derivation(
    r"\frac{\partial Q}{\partial v}",
    [
        (frac(DEVIATIONS, 2 * VARIANCE**2) - frac(SIZE, 2 * VARIANCE), ""),
        (frac(DEVIATIONS - SIZE * VARIANCE, 2 * VARIANCE**2), "over one denominator"),
    ],
)
BOUND = Derivation(
    "F",
    [
        (Q_A * ln(frac(R_A * EVIDENCE, Q_A)) + Q_B * ln(frac(R_B * EVIDENCE, Q_B)), "as $p(x, k) = r_k p(x)$"),
        ((Q_A + Q_B) * ln(EVIDENCE) + Q_A * ln(frac(R_A, Q_A)) + Q_B * ln(frac(R_B, Q_B)), ""),
    ],
)
