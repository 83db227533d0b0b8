"""The sign test under each rule for ties, its power, and the effect of repeating a test."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from mlrd_solvers.discrete import YES
from mlrd_solvers.working import (
    Node,
    Operand,
    Step,
    ceil,
    choose,
    count,
    decide,
    floor,
    frac,
    minimum,
    num,
    probability,
    switch,
    total,
    when,
)

TieRule = Literal["share", "drop", "fixed-n"]
MOST_WRITTEN_OUT = 30  # Trials; a longer tail is added up in plain integers.


def tally(first: Sequence[Fraction | int], second: Sequence[Fraction | int]) -> tuple[int, int, int]:
    """How often the first score is higher, how often it is lower, and how often they tie."""
    pairs = list(zip(first, second, strict=True))
    return sum(a > b for a, b in pairs), sum(a < b for a, b in pairs), sum(a == b for a, b in pairs)


def ways_at_most(n: int, k: int) -> int:
    """The number of outcomes of n tosses that have at most k heads."""
    ways, term = 0, 1
    for heads in range(min(k, n) + 1):
        ways += term
        term = term * (n - heads) // (heads + 1)
    return ways


def lower_tail(n: Node, k: Node) -> Node:
    """P(X <= k) for X ~ Bin(n, 1/2)."""
    if int(n) > MOST_WRITTEN_OUT:
        return num(Fraction(ways_at_most(int(n), int(k)), 2 ** int(n)))
    # Terms past k are present but switched off, so that a candidate's own k follows through.
    reach = max(int(k), int(n) // 2) + 2
    return frac(total(when(decide(k, ">=", i), YES, choose(n, i)) for i in range(reach)), 2**n)


def _p_value(tail: Node, tails: int, mark: str) -> Step:
    """One tail's probability, or twice that, and never more than 1."""
    symbol, below = "p" + mark, rf"P(X \le k{mark})"
    if tails == 1:
        return probability(symbol, tail, below)
    if 2 * tail > 1:
        return probability(symbol, minimum([1, 2 * tail]), rf"\min(1,\ 2{below})")
    return probability(symbol, 2 * tail, "2" + below)


@dataclass(frozen=True)
class SignTest:
    """`k` is the smaller count. The one-tailed test is in the direction of the larger."""

    n: Step
    k: Step
    one_tailed: Step
    two_tailed: Step

    def p(self, tails: int) -> Step:
        return self.one_tailed if tails == 1 else self.two_tailed


def sign_test(plus: Operand, minus: Operand, ties: Operand, rule: TieRule = "share", mark: str = "") -> SignTest:
    """Run the test. The rule "share" gives each side half of the ties, rounded up.

    "fixed-n" rounds up for the winner only. `mark` is LaTeX that follows each symbol, to tell two tests apart.
    """
    decided, fewer, tied = num(plus) + minus, minimum([plus, minus]), num(ties)
    half = tied / 2
    if rule == "drop":
        trials, smaller = decided, fewer
    elif int(tied) % 2 == 0:
        trials, smaller = decided + tied, fewer + half
    elif rule == "share":
        trials, smaller = decided + 2 * ceil(half), fewer + ceil(half)
    else:
        trials, smaller = decided + tied, fewer + floor(half)
    n, k = count("n" + mark, trials), count("k" + mark, smaller)
    tail = lower_tail(n, k)
    return SignTest(n, k, _p_value(tail, 1, mark), _p_value(tail, 2, mark))


def predicted_p(test: SignTest, wins: Node, losses: Node) -> Step:
    """The one-tailed p-value for a system that was predicted to be better, whether or not it came out ahead."""
    ahead = decide(wins, ">=", losses)
    tail = switch(ahead, {YES: lower_tail(test.n, test.k)}, 1 - lower_tail(test.n, test.k - 1))
    return probability("p", tail, r"P(X \le k)" if ahead.result == YES else r"1 - P(X \le k - 1)")


def chance_of_winning(n: int, least: int, win: Node) -> Node:
    """P(X >= least) for X ~ Bin(n, win): the power of a test that asks for that many wins."""
    losses = range(1, n - least + 1)
    return total([win**n, *(choose(n, lost) * win ** (n - lost) * (1 - win) ** lost for lost in losses)])


def any_false_positive(level: Node, tries: int) -> Step:
    """The chance that at least one of several independent tests rejects a true null hypothesis."""
    return probability(r"P(\text{at least one})", 1 - (1 - level) ** tries, r"1 - (1 - \alpha)^m")


def bonferroni(level: Node, tries: int) -> Step:
    """The level for each test that keeps the chance of any false positive within `level`."""
    return probability(r"\alpha'", level / tries, r"\frac{\alpha}{m}")
