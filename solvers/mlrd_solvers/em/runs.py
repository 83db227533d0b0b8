"""Many iterations of EM, in long decimals: exact fractions multiply in length at every iteration."""

import decimal
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import comb
from operator import mul
from typing import Literal

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import PI

DIGITS = 30
Variances = Literal["fixed", "shared", "separate"]
_CONTEXT = decimal.Context(prec=DIGITS, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
_NEGLIGIBLE = Decimal("1e-300")
_COLLAPSED = Decimal("1e-40")  # Of a variance, relative to the largest squared value.


@dataclass(frozen=True)
class Data:
    """Counts out of `trials`, or measurements if that is None."""

    values: Sequence[Decimal]
    frequencies: Sequence[int]
    trials: int | None


@dataclass(frozen=True)
class State:
    """A's weight, then the chances or means of A and B, and their variances if they are Gaussian."""

    weight: Decimal
    parameters: tuple[Decimal, ...]
    variances: tuple[Decimal, ...] = ()


@dataclass(frozen=True)
class Visit:
    """Parameters, with the responsibilities of A and the log-likelihood that they give."""

    state: State
    responsibilities: tuple[Decimal, ...]
    log_likelihood: Decimal


def _densities(data: Data, state: State, k: int) -> list[Decimal]:
    """Without the binomial coefficient, which is the same for both components."""
    centre = state.parameters[k]
    if data.trials is None:
        twice = 2 * state.variances[k]
        scale = (PI.approx * twice).sqrt()
        return [(-((x - centre) ** 2) / twice).exp() / scale for x in data.values]
    # Decimal leaves 0⁰ undefined, and a chance can reach 0 or 1.
    return [
        (centre**x if x else Decimal(1)) * ((1 - centre) ** (data.trials - x) if x < data.trials else 1)
        for x in data.values
    ]


def _expect(data: Data, state: State, constant: Decimal) -> tuple[Visit, list[list[Decimal]]]:
    """Also each component's expected counts. B's are not found by subtraction, which would lose small ones."""
    joints = [[w * d for d in _densities(data, state, k)] for k, w in enumerate((state.weight, 1 - state.weight))]
    evidence = [a + b for a, b in zip(*joints, strict=True)]
    if not all(evidence):
        raise Unsolvable("a value is too far from both components to have any probability")
    a, b = (
        [j / e if j > e * _NEGLIGIBLE else Decimal(0) for j, e in zip(own, evidence, strict=True)] for own in joints
    )
    log_likelihood = sum((n * e.ln() for n, e in zip(data.frequencies, evidence, strict=True)), constant)
    return Visit(state, tuple(a), log_likelihood), [list(map(mul, own, data.frequencies)) for own in (a, b)]


def _maximise(data: Data, old: State, shares: list[list[Decimal]], update_weight: bool, variances: Variances) -> State:
    sizes = [sum(own, Decimal(0)) for own in shares]
    if not all(sizes):
        raise Unsolvable("one component is responsible for none of the data; start it nearer")
    weight = sizes[0] / sum(sizes) if update_weight else old.weight
    means = tuple(sum(map(mul, own, data.values)) / size for own, size in zip(shares, sizes, strict=True))
    if data.trials is not None:
        return State(weight, tuple(min(mean / data.trials, Decimal(1)) for mean in means))
    if variances == "fixed":
        return State(weight, means, old.variances)
    squares = [
        sum((share * (x - mean) ** 2 for share, x in zip(own, data.values, strict=True)), Decimal(0))
        for own, mean in zip(shares, means, strict=True)
    ]
    if variances == "shared":
        found = (sum(squares, Decimal(0)) / sum(sizes),) * 2
    else:
        found = (squares[0] / sizes[0], squares[1] / sizes[1])
    if min(found) <= _COLLAPSED * max(x * x for x in data.values):
        raise Unsolvable("a component collapses onto one value, where the likelihood is unbounded; fix the variances")
    return State(weight, means, found)


def run(data: Data, start: State, iterations: int, *, update_weight: bool, variances: Variances) -> list[Visit]:
    """The start, and then the result of each iteration, carried to `DIGITS` significant digits."""
    with decimal.localcontext(_CONTEXT):
        constant = Decimal(0)
        if data.trials is not None:
            ways = {x: Decimal(comb(data.trials, int(x))).ln() for x in set(data.values)}
            constant = sum((n * ways[x] for x, n in zip(data.values, data.frequencies, strict=True)), constant)
        visit, shares = _expect(data, start, constant)
        visits = [visit]
        for _ in range(iterations):
            visit, shares = _expect(data, _maximise(data, visit.state, shares, update_weight, variances), constant)
            visits.append(visit)
        return visits
