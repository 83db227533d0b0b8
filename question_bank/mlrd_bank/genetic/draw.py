"""Draws an encoding, its limit, and a population whose fitnesses are whole and have a round total."""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import TypeVar

from mlrd_author.authoring import Brief, require
from mlrd_solvers.genetic.chromosomes import Encoding, Gene
from mlrd_solvers.working import num

from .case import Case, Tuning

T = TypeVar("T")
_SCALES = (120, 180, 240, 300, 360, 480, 600, 720)
_TOTALS = ((20, 25, 40, 50, 100), (20, 25, 30, 40, 50, 60, 80, 100), (40, 50, 60, 75, 80, 90, 100, 120, 150))
_RATES = (("0.1", "0.2", "0.05"), ("0.02", "0.04", "0.05", "0.1", "0.2"), ("0.02", "0.03", "0.06", "0.08", "0.15"))
_TRIES = 200


def search(propose: Callable[[], T | None], wanted: str) -> T:
    """The first proposal that is not None."""
    found = next(filter(None, (propose() for _ in range(_TRIES))), None)
    require(found, wanted)
    assert found is not None
    return found


@cache
def _populations(size: int, level: int) -> list[tuple[int, tuple[int, ...]]]:
    return [
        (scale, costs)
        for scale in _SCALES
        for costs in combinations([cost for cost in range(8, 61) if scale % cost == 0], size)
        if sum(scale // cost for cost in costs) in _TOTALS[level] and costs[-1] >= 2 * costs[0]
    ]


def _limits(x: Gene, y: Gene) -> list[int]:
    """Round limits that rule out between a fifth and a half of the pairs, and are not close to any product."""
    products = sorted(a * b for a in x.values for b in y.values)
    low, high = products[len(products) // 2], products[len(products) * 4 // 5]
    unit = 10 ** (len(str(low)) - 2)
    near = range(low // unit * unit + unit, high, unit)
    return [limit for limit in near if all(100 * abs(limit - value) > limit for value in products)]


def draw(brief: Brief[Tuning]) -> Case:
    data, level = brief.data, brief.by_difficulty(0, 1, 2)
    sizes = data.integer(6, 8), data.integer(5, 7), data.integer(3, 4)
    genes = tuple(Gene(each.first, each.gap, size) for each, size in zip(brief.scenario.settings, sizes, strict=True))
    limits = _limits(*genes[:2])
    require(limits, "a round limit that is close to no product")
    members = "ABCDEF"[: brief.shape.pick(brief.by_difficulty((4,), (4, 4, 6), (6,)))]
    scale, costs = data.pick(_populations(len(members), level))
    return Case(
        scenario=brief.scenario,
        level=level,
        encoding=Encoding(genes),
        limit=data.pick(limits),
        rate=num(data.pick(_RATES[level])),
        scale=scale,
        costs=dict(zip(members, data.shuffled(costs), strict=True)),
    )
