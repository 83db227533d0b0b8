"""The exact paired permutation test on a mean difference.

Swapping a pair changes the sign of its difference. An arrangement is therefore a choice of the differences that
are negative, and its mean falls as their total size rises: counting arrangements is counting subsets by their sum.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Literal

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Step, count, frac, mean, num, probability, step

Alternative = Literal["two-sided", "greater", "less"]


def _whole(differences: Sequence[Fraction]) -> list[int]:
    """The smallest whole numbers in the same proportions."""
    scale = math.lcm(*(difference.denominator for difference in differences))
    scaled = [int(difference * scale) for difference in differences]
    common = math.gcd(*scaled) or 1
    return [value // common for value in scaled]


def _halves(differences: Sequence[int]) -> tuple[list[int], list[int]]:
    sizes = sorted(abs(difference) for difference in differences if difference)
    return sizes[::2], sizes[1::2]


def _subset_sums(sizes: Sequence[int]) -> Counter[int]:
    ways = Counter({0: 1})
    for size in sizes:
        for reached, number in list(ways.items()):
            ways[reached + size] = ways.get(reached + size, 0) + number
    return ways


def counting_cost(differences: Sequence[Fraction]) -> int:
    """A bound on the partial sums that `permutation_test` visits, found without visiting them."""
    halves = _halves(_whole(differences))
    return sum(min(1 << index, reach + 1) for half in halves for index, reach in enumerate(accumulate(half)))


def _at_least_and_at_most(differences: Sequence[int]) -> tuple[int, int]:
    """How many arrangements have a sum at least, and at most, the observed one. The halves meet in the middle."""
    first, second = map(_subset_sums, _halves(differences))
    sums = sorted(second)
    running = [0, *accumulate(second[each] for each in sums)]

    def within(limit: int) -> int:
        subsets = sum(number * running[bisect_right(sums, limit - reached)] for reached, number in first.items())
        return subsets << differences.count(0)

    return within(-sum(d for d in differences if d < 0)), within(sum(d for d in differences if d > 0))


def light_subsets(sizes: Sequence[Fraction | int], limit: Fraction | int) -> list[tuple[int, ...]]:
    """The sets of positions whose sizes add up to at most `limit`, lightest first."""
    found: list[tuple[Fraction | int, tuple[int, ...]]] = [(0, ())]
    for position, size in enumerate(sizes):
        found += [(weight + size, (*chosen, position)) for weight, chosen in found if weight + size <= limit]
    return [chosen for _, chosen in sorted(found)]


@dataclass(frozen=True)
class PermutationTest:
    """For each alternative, the arrangements at least as extreme as the observed one, itself included, and p."""

    differences: tuple[Fraction, ...]
    mean_difference: Step
    arrangements: int
    extreme: dict[Alternative, Step]
    p: dict[Alternative, Step]


def permutation_test(differences: Sequence[Node]) -> PermutationTest:
    """Count over all 2^n ways to swap the scores within pairs."""
    if not differences:
        raise Unsolvable("there are no pairs")
    exact = tuple(Fraction(node.result.p, node.result.q) for node in differences)
    greater, less = _at_least_and_at_most(_whole(exact))
    arrangements = 2 ** len(exact)
    either = min(2 * min(greater, less), arrangements)
    counts: dict[Alternative, int] = {"two-sided": either, "greater": greater, "less": less}
    extreme = {side: count("s", number) for side, number in counts.items()}
    formula = rf"\frac{{s}}{{2^{{{len(exact)}}}}}"
    p = {side: probability("p", frac(number, num(arrangements)), formula) for side, number in extreme.items()}
    return PermutationTest(exact, step(r"\bar{d}", mean(differences)), arrangements, extreme, p)


def sampled_p(extreme: int, rounds: int) -> Step:
    """The p-value from random arrangements, with the observed one counted among them."""
    return probability("p", frac(num(extreme) + 1, num(rounds) + 1), r"\frac{s + 1}{r + 1}")
