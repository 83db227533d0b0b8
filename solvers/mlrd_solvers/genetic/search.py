"""What a search costs, and which of its results are worth keeping."""

from collections.abc import Mapping
from itertools import permutations

from mlrd_solvers.working import Node, Operand, num

Scores = Mapping[str, tuple[int, int]]


def trials(population: int, generations: int, elite: int = 0) -> Node:
    """A first population and `generations` more, in which the elite are not tried again."""
    return population + generations * (num(population) - elite if elite else num(population))


def random_success(share: Operand, draws: Operand) -> Node:
    """The chance that independent uniform draws find at least one of a share of the space."""
    return 1 - (1 - num(share)) ** draws


def dominators(scores: Scores) -> dict[str, list[str]]:
    """For each member, those no worse on either cost and better on one."""
    return {
        member: [rival for rival, (a, b) in scores.items() if a <= own[0] and b <= own[1] and (a, b) != own]
        for member, own in scores.items()
    }


def above_chords(front: Scores) -> dict[str, tuple[str, str]]:
    """The members of a Pareto front that no weighted sum makes best, each with two whose chord it lies above."""
    found = {}
    for left, member, right in permutations(front, 3):
        (a, b), (x, y), (c, d) = front[left], front[member], front[right]
        if a < x < c and (y - b) * (c - a) > (d - b) * (x - a):
            found[member] = left, right
    return found
