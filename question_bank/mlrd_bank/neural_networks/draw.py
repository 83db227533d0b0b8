"""Builds the ReLU network backwards from its hidden sums, so that exactly one unit is off."""

from mlrd_author.authoring import Brief, Stream
from mlrd_solvers.matrices import as_matrix
from mlrd_solvers.neural_networks.layers import Layer, Network
from mlrd_solvers.working import num

from .case import CLASSIFICATION, REGRESSION, Case, Project


def nonzero(reach: int) -> list[int]:
    return [value for value in range(-reach, reach + 1) if value]


def _unit(x: list[int], wanted: int, reach: int, data: Stream) -> tuple[int, int, int]:
    """Two weights and a small bias whose sum on `x` is `wanted`."""
    units = [(p, q, wanted - p * x[0] - q * x[1]) for p in nonzero(reach) for q in nonzero(reach)]
    return data.pick([unit for unit in units if 0 < abs(unit[2]) <= 4])


def _odds(totals: list[int], data: Stream) -> tuple[int, ...]:
    """Three different whole numbers above 1, since ln 1 would print as no logarithm at all."""
    while True:
        odds = data.split(data.pick(totals), 3, least=2)
        if len(set(odds)) == len(odds):
            return tuple(odds)


def _classifies(brief: Brief[Project]) -> bool:
    if any(map(brief.wants, REGRESSION)):
        return False
    return any(map(brief.wants, CLASSIFICATION)) or brief.shape.chance()


def draw(brief: Brief[Project]) -> Case:
    data, reach = brief.data, brief.by_difficulty(easy=3, standard=3, hard=4)
    width = brief.by_difficulty(easy=2, standard=3, hard=3)
    # The inputs have a positive sum, so that a unit whose weights are all alike and positive is on.
    x = data.shuffled(data.pick([(1, 2), (1, 3), (2, 3), *([(-1, 2), (-1, 3), (-2, 3)] * (2 if width > 2 else 0))]))
    sums = data.shuffled([-data.integer(1, 4), *data.sample(range(1, reach + 2), width - 1)])
    units = [_unit(x, wanted, reach, data) for wanted in sums]
    while True:
        v, c = data.sample(nonzero(reach), width), data.pick(nonzero(3))
        prediction = sum(weight * max(0, a) for weight, a in zip(v, sums, strict=True)) + c
        y = prediction - data.pick([-4, -3, -2, 2, 3, 4])
        if abs(y) <= 6:
            break
    network = Network(
        Layer(as_matrix(unit[:2] for unit in units), tuple(num(unit[2]) for unit in units), "relu"),
        Layer(as_matrix([v]), (num(c),), "linear"),
    )
    return Case(
        scenario=brief.scenario,
        level=brief.by_difficulty(easy=0, standard=1, hard=2),
        classifies=_classifies(brief),
        network=network,
        x=tuple(map(num, x)),
        y=num(y),
        d=data.integer(*brief.scenario.sizes),
        odds=_odds(brief.by_difficulty(easy=[10, 20], standard=[10, 16, 20, 25], hard=[12, 15, 18, 24]), data),
        truth=data.integer(0, 2),
        cohort=5 * data.integer(8, 30),
        each=data.integer(3, 4),
    )
