"""The lasso, exactly. With a mean loss and a penalty λ‖w‖₁, the threshold is nλ/2."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from mlrd_solvers.matrices import fraction, solve_linear
from mlrd_solvers.regression.fitting import Moments
from mlrd_solvers.working import Node, Operand, Step, frac, num, step


def soft_threshold(value: Node, threshold: Operand) -> Node:
    """`value` moved towards zero by `threshold`, and stopped there."""
    if abs(value) <= threshold:
        return num(0)
    return value - threshold if value > 0 else value + threshold


def pulls(sums: Moments, weights: Sequence[Fraction]) -> list[Fraction]:
    """c − Aw. At the optimum it is ±threshold where a weight is not zero, and no larger where one is."""
    return [
        fraction(cross) - sum(map(mul, map(fraction, row), weights))
        for row, cross in zip(sums.gram, sums.cross, strict=True)
    ]


def lasso(sums: Moments, threshold: Fraction) -> tuple[Fraction, ...]:
    """An active-set method. Each round brings in the weight that is pulled hardest.

    The active weights move with it so as to stay optimal, and any that reaches zero is dropped. The
    objective falls in every round and the active columns stay independent, so it ends on any data.
    """
    gram = [[fraction(entry) for entry in row] for row in sums.gram]
    weights = [Fraction(0)] * len(gram)
    signs: dict[int, int] = {}
    while True:
        strength, pull, new = max((abs(pull), pull, j) for j, pull in enumerate(pulls(sums, weights)))
        excess, sign = strength - threshold, 1 if pull > 0 else -1
        if excess <= 0:
            return tuple(weights)
        while excess:
            moves = solve_linear([[gram[a][b] for b in signs] for a in signs], [-sign * gram[a][new] for a in signs])
            direction = dict(zip(signs, moves, strict=True))
            curvature = gram[new][new] + sign * sum(gram[new][a] * move for a, move in direction.items())
            stops = [(-weights[a] / move, a) for a, move in direction.items() if signs[a] * move < 0]
            distance, blocker = min(stops + ([(excess / curvature, new)] if curvature else []))
            for a, move in (direction | {new: Fraction(sign)}).items():
                weights[a] += distance * move
            excess -= distance * curvature
            signs.pop(blocker, None)
        signs[new] = sign


def first_removal(sums: Moments, kept: int) -> Step:
    """The least λ at which the lasso on two features keeps only `kept`, which must have the larger |c|."""
    j, k = kept + 1, 2 - kept
    own, shared = sums.gram[kept][kept], sums.gram[0][1]
    # This has the sign of the other feature's least-squares weight.
    unexplained = own * sums.cross[1 - kept] - shared * sums.cross[kept]
    agree = (unexplained > 0) == (sums.cross[kept] > 0)
    return step(
        r"\lambda",
        frac(2, sums.n) * abs(unexplained) / (own - shared if agree else own + shared),
        rf"\frac{{2}}{{n}} \times \frac{{\lvert A_{{{j}{j}}} c_{k} - A_{{12}} c_{j} \rvert}}"
        rf"{{A_{{{j}{j}}} {'-' if agree else '+'} A_{{12}}}}",
        domain="positive",
    )
