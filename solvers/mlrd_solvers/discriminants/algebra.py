"""The derivations that mark schemes print.

A product of vectors and matrices prints as its symbol, and stands for its expansion in two
dimensions, so that each line can be checked as an identity.
"""

from mlrd_solvers.discriminants.estimates import offset
from mlrd_solvers.matrices import Matrix, Vector, matvec
from mlrd_solvers.working import PI, Derivation, Node, Step, dot, exp, frac, ln, sqrt, step, variable


def _vector(letter: str) -> Vector:
    return variable(f"{letter}_1"), variable(f"{letter}_2")


def _symmetric(letter: str) -> Matrix:
    a, b, c = (variable(f"{letter}_{index}") for index in range(3))
    return (a, b), (b, c)


def _form(symbol: str, left: Vector, matrix: Matrix, right: Vector) -> Step:
    return step(symbol, dot(left, matvec(matrix, right)))


def _alone(named: Node) -> Step:
    """A line that is one symbol. Unwrapped, it would be printed as its expansion."""
    return step("", named)


def _log_odds() -> Derivation:
    x, a, b, precision = _vector("x"), _vector("a"), _vector("b"), _symmetric("p")
    half, prior = frac(1, 2), variable(r"\ln(\pi_B / \pi_A)")
    mu_a, mu_b, point, inverse = r"\boldsymbol{\mu}_A", r"\boldsymbol{\mu}_B", r"\mathbf{x}", r"\Sigma^{-1}"

    def form(left: str, u: Vector, right: str, v: Vector) -> Step:
        return _form(rf"{left}^\top {inverse} {right}", u, precision, v)

    from_a, from_b = (f"({point} - {mu_a})", offset(x, a)), (f"({point} - {mu_b})", offset(x, b))
    gap = f"({mu_b} - {mu_a})", offset(b, a)
    both = f"({mu_a} + {mu_b})", (a[0] + b[0], a[1] + b[1])
    from_middle = offset(x, [entry / 2 for entry in both[1]])
    final = step(r"\mathbf{w} \cdot (\mathbf{x} - \mathbf{m})", dot(matvec(precision, gap[1]), from_middle))
    return Derivation(
        r"g(\mathbf{x})",
        [
            (half * form(*from_a, *from_a) - half * form(*from_b, *from_b) + prior, ""),
            (form(*gap, point, x) + half * form(mu_a, a, mu_a, a) - half * form(mu_b, b, mu_b, b) + prior, ""),
            (form(*gap, point, x) - half * form(*gap, *both) + prior, ""),
            (final + prior, ""),
        ],
    )


def _fisher_spread() -> Derivation:
    w, u, scatter = _vector("w"), _vector("u"), _symmetric("s")
    v = w[0] + u[0], w[1] + u[1]
    best = _form(r"\mathbf{w}^\top S_W \mathbf{w}", w, scatter, w)
    excess = _form(r"\mathbf{u}^\top S_W \mathbf{u}", u, scatter, u)
    whole = _form(r"(\mathbf{w} + \mathbf{u})^\top S_W (\mathbf{w} + \mathbf{u})", v, scatter, v)
    cross = _form(r"\mathbf{u}^\top S_W \mathbf{w}", u, scatter, w)
    along_gap = step(r"\mathbf{u} \cdot \mathbf{d}", dot(u, matvec(scatter, w)))
    return Derivation(
        r"\mathbf{v}^\top S_W \mathbf{v}",
        [
            (_alone(whole), ""),
            (best + 2 * cross + excess, "$S_W$ is symmetric"),
            (best + 2 * along_gap + excess, r"$S_W \mathbf{w} = \mathbf{d}$"),
        ],
    )


def _log_loss() -> Derivation:
    v, square = variable("v", positive=True), variable(r"(z - \mu)^2", positive=True)
    width = step(r"2\pi v", 2 * PI * v)
    return Derivation(
        r"-\ln p(z)",
        [
            (-ln(1 / sqrt(width) * exp(-(square / (2 * v)))), ""),
            (frac(1, 2) * step(r"\ln(2\pi v)", ln(width)) + square / (2 * v), ""),
        ],
    )


LOG_ODDS, FISHER_SPREAD, LOG_LOSS = _log_odds(), _fisher_spread(), _log_loss()
