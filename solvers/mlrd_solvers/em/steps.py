"""One iteration of EM, exactly and with its working."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Operand, Step, choose, dec, dot, frac, num, probability, quiet, step, total


@dataclass(frozen=True)
class Coins:
    """Binomial components. `weight` is that of A; `a` and `b` are the chances of success."""

    weight: Node
    a: Node
    b: Node
    trials: int

    @cached_property
    def _factors(self) -> tuple[Node, Node]:
        return quiet(self.a / self.b), quiet((1 - self.a) / (1 - self.b))

    def ratio(self, x: int) -> Node:
        """p(x | A) / p(x | B), in which the binomial coefficients cancel."""
        success, failure = self._factors
        return success**x * failure ** (self.trials - x)


@dataclass(frozen=True)
class Bells:
    """Gaussian components with means `a` and `b`, and densities proportional to 2^(-(x - mean)² / spread)."""

    weight: Node
    a: Node
    b: Node
    spread: int

    def ratio(self, x: int) -> Node:
        """p(x | A) / p(x | B), in which the normalising constants cancel."""
        from_a, from_b = (num((x - mean.result) ** 2) for mean in (self.a, self.b))
        return 2 ** frac(from_b - from_a, self.spread)


def binomial(trials: int, x: int, chance: Node) -> Node:
    """The probability of x successes."""
    return choose(trials, x) * chance**x * quiet(1 - chance) ** (trials - x)


def prior_odds(weight: Node) -> Node:
    """The odds on A before anything is seen."""
    return quiet(weight / (1 - weight))


def from_odds(odds: Node) -> Node:
    """The probability that has these odds."""
    return odds / (1 + odds)


@dataclass(frozen=True)
class Expectation:
    """For each value, the posterior odds on A and the responsibility of A."""

    odds: tuple[Step, ...]
    responsibilities: tuple[Step, ...]


def e_step(model: Coins | Bells, values: Sequence[int]) -> Expectation:
    """Bayes' rule, in the form of odds."""
    prior = prior_odds(model.weight)
    odds = tuple(step(f"o({x})", prior * model.ratio(x), domain="positive") for x in values)
    return Expectation(odds, tuple(probability(f"r({x})", from_odds(o)) for x, o in zip(values, odds, strict=True)))


@dataclass(frozen=True)
class Update:
    """`shares` are A's expected counts, a value at a time. The pairs hold A's figure and then B's."""

    shares: tuple[Node, ...]
    sizes: tuple[Step, Step]
    sums: tuple[Step, Step]
    weight: Step
    parameters: tuple[Step, Step]


def estimate(symbol: str, weighted_sum: Operand, size: Operand, trials: int | None, formula: str = "") -> Step:
    """A chance of success from counts out of `trials`, or a mean if that is None."""
    if trials is None:
        return step(symbol, frac(weighted_sum, size), formula)
    return probability(symbol, frac(weighted_sum, num(trials) * size), formula)


def m_step(
    values: Sequence[Operand], frequencies: Sequence[int], responsibilities: Sequence[Node], trials: int | None
) -> Update:
    """The parameters that maximise the expected log-likelihood. `trials` is None for Gaussians."""
    n = sum(frequencies)
    shares = tuple(dec(count * r) for count, r in zip(frequencies, responsibilities, strict=True))
    size_a = step("N_A", total(shares), r"\sum_x n_x r(x)", domain="positive")
    size_b = step("N_B", n - size_a, "n - N_A", domain="positive")
    if not (size_a > 0 and size_b > 0):
        raise Unsolvable("one component is responsible for none of the data")
    sum_a = step("S_A", dot(shares, values), r"\sum_x n_x r(x)\, x")
    sum_b = step("S_B", quiet(dot(frequencies, values)) - sum_a, r"\sum_x n_x x - S_A")
    letter, scale = (r"\mu", "") if trials is None else (r"\theta", "m ")
    a, b = (
        estimate(f"{letter}_{k}'", weighted_sum, size, trials, rf"\frac{{S_{k}}}{{{scale}N_{k}}}")
        for k, weighted_sum, size in (("A", sum_a, size_a), ("B", sum_b, size_b))
    )
    weight = probability(r"\pi'", size_a / n, r"\frac{N_A}{n}")
    return Update(shares, (size_a, size_b), (sum_a, sum_b), weight, (a, b))


def weighted_mean(values: Sequence[Operand], weights: Sequence[Operand]) -> Node:
    """Σ wx / Σ w."""
    return dot(weights, values) / quiet(total(weights))
