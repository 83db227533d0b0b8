"""The chance that each member of a population is picked as a parent."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

from mlrd_solvers.discrete import YES
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import (
    Node,
    Operand,
    Step,
    choose,
    decide,
    frac,
    name,
    num,
    probability,
    step,
    switch,
    tex,
    total,
)


@dataclass(frozen=True)
class Wheel:
    """A roulette wheel. `ends` holds where each member's interval of [0, 1) stops."""

    total: Step
    chances: dict[str, Step]
    ends: dict[str, Step]


@dataclass(frozen=True)
class Standing:
    """How many members are less fit than one, and how many are exactly as fit, itself included."""

    below: int
    level: int

    @property
    def rank(self) -> Node:
        """From 1 for the least fit. Tied members share the mean of their ranks."""
        return num(self.below + frac(self.level + 1, 2).result)


def _chance(letter: str, member: str, value: Node, formula: str = "") -> Step:
    return probability(f"{letter}({tex(member)})", value, formula)


def roulette(fitness: Mapping[str, Operand]) -> Wheel:
    """Chances in proportion to fitness."""
    if any(num(value) < 0 for value in fitness.values()):
        raise Unsolvable("roulette selection is undefined when a fitness is negative")
    whole = step("F", total(fitness.values()), r"\sum_j f_j")
    if not whole.result:
        raise Unsolvable("roulette selection is undefined when every fitness is zero")
    chances = {member: _chance("P", member, value / whole, "f / F") for member, value in fitness.items()}
    ends: dict[str, Step] = {}
    last = None
    for member, chance in chances.items():
        ends[member] = last = step(f"c({tex(member)})", chance if last is None else last + chance)
    return Wheel(whole, chances, ends)


def spin(wheel: Wheel, number: Operand) -> Node:
    """The member whose interval holds the number. An interval includes its start and not its end."""
    *others, last = wheel.ends
    landed = name(last)
    for member in reversed(others):
        landed = switch(decide(number, "<", wheel.ends[member]), {YES: name(member)}, landed)
    return landed


def standings(fitness: Mapping[str, Operand]) -> dict[str, Standing]:
    """Each member's place in the order of fitness."""
    values = {member: num(value).result for member, value in fitness.items()}
    ordered = sorted(values.values())
    below = {member: bisect_left(ordered, value) for member, value in values.items()}
    return {member: Standing(below[member], bisect_right(ordered, values[member]) - below[member]) for member in values}


def by_rank(places: Mapping[str, Standing]) -> dict[str, Step]:
    """Chances in proportion to rank."""
    ranks = len(places) * (len(places) + 1) // 2
    return {
        member: _chance(r"P_{\text{rank}}", member, place.rank / ranks, r"\frac{r}{N(N + 1)/2}")
        for member, place in places.items()
    }


def tournament(places: Mapping[str, Standing], size: int, *, replacement: bool = True) -> dict[str, Step]:
    """The chance of being the fittest of `size` members drawn uniformly. A tie is settled at random."""
    n = len(places)
    if size < 1 or (size > n and not replacement):
        raise Unsolvable(f"a tournament of {size} cannot be drawn from {n} members")

    def draws(among: int) -> Node:
        return num(among) ** size if replacement else choose(among, size)

    chances = {}
    for member, place in places.items():
        wins = draws(place.below + place.level) - draws(place.below)
        outcomes = draws(n) if place.level == 1 else place.level * draws(n)
        chances[member] = _chance(r"P_{\text{win}}" if replacement else r"P'_{\text{win}}", member, wins / outcomes)
    return chances


def share_after(share: Operand, size: int, generations: int) -> Node:
    """The fittest member's share of a large population that tournaments alone renew."""
    draws: int = size**generations
    return 1 - (1 - num(share)) ** draws
