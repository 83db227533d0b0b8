"""Builds the training set backwards from its widest margin, whose edges pass through lattice points."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product

from mlrd_author.authoring import Brief, Stream, require
from mlrd_solvers.linear_classifiers.logistic import PowerModel
from mlrd_solvers.linear_classifiers.separators import Example, Separator
from mlrd_solvers.working import dec

from .case import LATTICE, Case, Spot, Task, height

NAMES = "PQRSTUV"
# By the number of support vectors: a normal u, and the values of u·(x₊ − x₋) that give round weights.
_GAPS = {
    2: [((1, 1), (2, 4, 6)), ((1, 2), (5, 10)), ((1, 3), (10,))],
    3: [((1, 1), (2, 3, 4, 5)), ((1, 2), (4, 5, 6, 8)), ((1, 3), (4, 5, 8, 10)), ((2, 3), (5, 8, 10))],
}
_CENTRAL = [x for x in LATTICE if min(x) > 2 and max(x) < 8]


def _facing(lone: Spot, normal: Spot, level: int, count: int) -> list[tuple[Spot, ...]]:
    """Spots at `level` along the normal: the one opposite `lone`, or two that straddle that place."""
    along = (-normal[1], normal[0])
    offsets = {x: height(along, x) - height(along, lone) for x in LATTICE if height(normal, x) == level}
    if count == 1:
        return [(x,) for x, offset in offsets.items() if not offset]
    return [(a, b) for a, b in combinations(offsets, 2) if offsets[a] * offsets[b] < 0]


def _rule(examples: Sequence[Example], signs: Spot, normal: Spot, data: Stream) -> Separator:
    """It gets one or two examples slightly wrong, and puts another on the right side but inside the margin."""
    options = []
    for sizes in product((1, 2, 3), repeat=2):
        w = (signs[0] * sizes[0], signs[1] * sizes[1])
        if w[0] * normal[1] == w[1] * normal[0] or sizes in ((2, 2), (3, 3)):
            continue
        for near in examples:
            twice_bias = 2 * height(w, near.x) - near.y
            doubled = [each.y * (2 * height(w, each.x) - twice_bias) for each in examples]
            if sum(margin < 0 for margin in doubled) in (1, 2) and min(doubled) > -8:
                options.append((w, Fraction(twice_bias, 2)))
    require(options, "a rule of thumb that is nearly right")
    w, bias = data.pick(options)
    return Separator.of(w, dec(bias))


def _logistic(examples: Sequence[Example], signs: Spot, data: Stream) -> PowerModel:
    """Its bias suits the training set, which may be printed beside it."""
    sizes = data.pick([(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)])
    w = (signs[0] * sizes[0], signs[1] * sizes[1])
    levels = data.shuffled(sorted({height(w, x) for x in _CENTRAL} - {0}))
    bias = min(levels, key=lambda level: sum(each.y * (height(w, each.x) - level) <= 0 for each in examples))
    return PowerModel(data.pick([2, 2, 3]), Separator.of(w, bias))


def draw(brief: Brief[Task]) -> Case:
    data, signs = brief.data, brief.scenario.signs
    n = brief.by_difficulty(easy=5, standard=6, hard=7)
    supports = brief.shape.pick(brief.by_difficulty(easy=[2], standard=[2, 3, 3], hard=[3]))
    sizes, gaps = data.pick(_GAPS[supports])
    normal = tuple(sign * size for sign, size in zip(signs, data.shuffled(sizes), strict=True))
    gap, side, lone = data.pick(gaps), data.pick([1, -1]), data.pick(_CENTRAL)
    edges = {side: height(normal, lone), -side: height(normal, lone) - side * gap}
    options = _facing(lone, normal, edges[-side], supports - 1)
    require(options, "support vectors on the lattice")
    labelled = [(lone, side), *((x, -side) for x in data.pick(options))]
    own = data.integer(n // 2, (n + 1) // 2)
    for label, count in ((side, own - 1), (-side, n - own - supports + 1)):
        # Far enough from the margin to be told from a support vector by eye.
        clear = [x for x in LATTICE if max(sizes) < label * (height(normal, x) - edges[label]) <= 4 * max(sizes)]
        require(len(clear) > count, "room for the other examples")
        labelled += [(x, label) for x in data.sample(clear, count)]
    by_spot = {x: Example(name, x, y) for name, (x, y) in zip(NAMES, data.shuffled(labelled), strict=False)}
    examples = tuple(by_spot.values())
    facing = tuple(each for each in examples if (each.x, each.y) in labelled[1:supports])
    rule = _rule(examples, signs, normal, data)
    return Case(brief.scenario, examples, by_spot[lone], facing, rule, _logistic(examples, signs, data))
