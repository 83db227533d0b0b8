"""Starts whose responsibilities are short fractions, and frequencies that those fractions divide."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, gcd

from mlrd_author.authoring import Brief, Stream, require
from mlrd_solvers.em.steps import Bells, Coins
from mlrd_solvers.working import num

from .case import Case, Survey, is_binomial

_SIMPLE = sorted({Fraction(above, below) for below in range(2, 7) for above in range(1, below)})
_LARGEST_GRAIN = (17, 33, 43)
_LARGEST_DENOMINATOR = (35, 70, 100)
# A weight for the high component, the low and high parameters, a Gaussian's spread, and each value's grain.
Start = tuple[Fraction, Fraction, Fraction, int, list[int]]


def _grains(weight: Fraction, ratios: list[Fraction], level: int) -> list[int]:
    """What each frequency must be a multiple of, for expected counts of at most one decimal place; or none."""
    denominators = [(weight * ratio / (weight * ratio + 1 - weight)).denominator for ratio in ratios]
    grains = [each // gcd(each, 10 if level else 1) for each in denominators]
    friendly = max(grains) <= _LARGEST_GRAIN[level] * (1 if level else 2)
    return grains if friendly and max(denominators) <= _LARGEST_DENOMINATOR[level] else []


@cache
def _binomial_starts(size: int, level: int) -> list[Start]:
    found = []
    for low, high in combinations(_SIMPLE, 2):
        if low <= Fraction(1, 2) <= high and high - low >= Fraction(1, 5):
            ratios = [(high / low) ** x * ((1 - high) / (1 - low)) ** (size - 1 - x) for x in range(size)]
            found += [(w, low, high, 0, grains) for w in _SIMPLE[1:-1] if (grains := _grains(w, ratios, level))]
    return found


@cache
def _gaussian_starts(size: int, level: int) -> list[Start]:
    """In units of the table's step, from its first value."""
    found = []
    for low, high in combinations(range(size), 2):
        # With this spread the likelihood ratio grows fourfold at each value. A wider one blurs the two kinds.
        spread = high - low
        powers = [Fraction((x - low) ** 2 - (x - high) ** 2, spread) for x in range(size)]
        if spread > 1 and abs(low + high - size + 1) <= 1:
            ratios = [Fraction(2) ** int(power) for power in powers]
            found += [
                (w, Fraction(low), Fraction(high), spread, grains)
                for w in _SIMPLE[1:-1]
                if (grains := _grains(w, ratios, level))
            ]
    return found


def _hump(size: int, binomial: bool, data: Stream) -> list[Fraction]:
    """The true distribution of the low kind. Reversed, it serves for the high kind."""
    if binomial:
        chance = Fraction(data.integer(14, 30), 100)
        return [comb(size - 1, x) * chance**x * (1 - chance) ** (size - 1 - x) for x in range(size)]
    heights = [data.integer(18, 32), 60, data.integer(12, 22) + 8 * (size - 5), 3, 0, 0][:size]
    return [Fraction(height, sum(heights)) for height in heights]


def _frequencies(grains: list[int], binomial: bool, data: Stream) -> tuple[int, ...]:
    n, share = data.integer(120, 320) + 6 * max(grains), Fraction(data.integer(35, 65), 100)
    low, high = (_hump(len(grains), binomial, data) for _ in range(2))
    expected = [n * (share * a + (1 - share) * b) for a, b in zip(low, reversed(high), strict=True)]
    return tuple(grain * max(1, round(count / grain)) for count, grain in zip(expected, grains, strict=True))


def draw(brief: Brief[Survey]) -> Case:
    scenario, level, binomial = brief.scenario, brief.by_difficulty(0, 1, 2), is_binomial(brief.scenario)
    size = brief.by_difficulty(4, brief.shape.integer(4, 5), 5) if binomial else brief.by_difficulty(5, 5, 6)
    weight, low, high, spread, grains = brief.data.pick(
        (_binomial_starts if binomial else _gaussian_starts)(size, level)
    )
    first, unit = brief.data.pick(scenario.firsts), scenario.unit
    weight, a, b = (weight, high, low) if brief.data.chance() else (1 - weight, low, high)
    frequencies = _frequencies(grains, binomial, brief.data)
    start: Coins | Bells
    if binomial:
        start = Coins(num(weight), num(a), num(b), size - 1)
    else:
        start = Bells(num(weight), num(first + unit * a), num(first + unit * b), spread * unit**2)
        require(min(frequencies[1], frequencies[-2]) > max(frequencies[0], frequencies[-1]), "two humps with tails")
    return Case(scenario, level, start, tuple(first + unit * index for index in range(size)), frequencies)
