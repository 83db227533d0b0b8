"""Builds the points backwards from whole covariances and round weights, so that the working stays short."""

from fractions import Fraction
from functools import cache
from itertools import product
from operator import mul

from mlrd_author.authoring import Brief, Stream
from mlrd_author.family import Rejected

from .case import Case, Sorting
from .layout import Covariance, Layout, Point, weights

_TRIES = 60
_SHORT = (1, 2, 4, 5, 10)
_REACH, _LARGEST_VARIANCE = 4, 6
_SEPARATIONS = (4, 14)  # Squared Mahalanobis distances at which the classes are distinct, yet overlap.


@cache
def _clouds(n: int) -> dict[Covariance, list[tuple[Point, ...]]]:
    """Sets of n distinct points about the origin, by their covariance, which is whole and not singular."""
    heads = product(range(-_REACH, _REACH + 1), repeat=n - 1)
    sums = ((column, sum(map(mul, column, column))) for column in ((*head, -sum(head)) for head in heads))
    columns = [(xs, squares // n) for xs, squares in sums if 0 < squares <= n * _LARGEST_VARIANCE and not squares % n]
    found: dict[Covariance, list[tuple[Point, ...]]] = {}
    for (xs, a), (ys, c) in product([each for each in columns if list(each[0]) == sorted(each[0])], columns):
        b, remainder = divmod(sum(map(mul, xs, ys)), n)
        points = tuple(zip(xs, ys, strict=True))
        if not remainder and b * b < a * c and len(set(points)) == n:
            found.setdefault((a, b, c), []).append(points)
    return found


@cache
def _gaps(pooled: Covariance, parts: int) -> list[Point]:
    """Gaps between the means whose weights are multiples of 1/parts, and point another way than the gap does."""
    a, b, c = pooled
    det, found = a * c - b * b, []
    for x, y in product(range(-6, 7), repeat=2):
        u, v = c * x - b * y, a * y - b * x
        is_round = not (u * parts % det or v * parts % det)
        if is_round and x * y * u * v and u * y != v * x:
            found += [(x, y)] * (_SEPARATIONS[0] * det <= u * x + v * y <= _SEPARATIONS[1] * det)
    return found


@cache
def _designs(n: int, sign: int, parts: int) -> list[tuple[Covariance, Covariance, list[Point]]]:
    """Unequal covariances whose mean is whole and correlated as the scenario says, with the gaps that suit them."""
    designs = []
    for first, second in product([each for each in _clouds(n) if each[1] * sign >= 0], repeat=2):
        a, b, c = (x + y for x, y in zip(first, second, strict=True))
        is_whole = not (a % 2 or b % 2 or c % 2)
        if first != second and b and is_whole and (gaps := _gaps((a // 2, b // 2, c // 2), parts)):
            designs.append((first, second, gaps))
    return designs


def _placed(cloud: tuple[Point, ...], centre: Point, data: Stream) -> tuple[Point, ...]:
    return tuple((x + centre[0], y + centre[1]) for x, y in data.shuffled(cloud))


def _around(centre: Point, reach: int) -> list[Point]:
    xs, ys = (range(middle - reach, middle + reach + 1) for middle in centre)
    return list(product(xs, ys))


def _squared_correlation(covariance: Covariance) -> Fraction:
    a, b, c = covariance
    return Fraction(b * b, a * c)


def _attempt(brief: Brief[Sorting]) -> Case | None:
    data, scenario = brief.data, brief.scenario
    n = brief.by_difficulty(easy=4, standard=4, hard=5)
    first, second, gaps = data.pick(_designs(n, scenario.sign, brief.by_difficulty(easy=1, standard=2, hard=4)))
    gap = data.pick(gaps)
    x, y = (centre + data.integer(-3, 3) for centre in scenario.centres[:2])
    start = x - gap[0] // 2, y - gap[1] // 2
    layout = Layout((start, (start[0] + gap[0], start[1] + gap[1])), (first, second))
    if brief.wants("line_of_means") and layout.fisher_gain <= 1.1:
        return None
    if brief.wants("shared_or_separate") and _squared_correlation(first) == _squared_correlation(second):
        return None
    points = tuple(
        _placed(data.pick(_clouds(n)[covariance]), centre, data)
        for covariance, centre in zip(layout.covariances, layout.means, strict=True)
    )
    taken = {*points[0], *points[1]}
    nearby = data.shuffled([point for point in _around((x, y), 2) if point not in {*taken, *layout.means, (x, y)}])
    doubtful = (point for point in nearby if 0 < abs(layout.evidence(point)) < 3.6)
    query = next(filter(layout.is_credible, doubtful) if brief.wants("scores") else doubtful, None)
    if query is None or len(taken) < 2 * n:
        return None
    nearby.remove(query)
    disputed = None
    if brief.wants("ignored_correlation"):
        others = (point for point in (*nearby, *_around((x, y), 4)) if point != query)
        if not (disputed := next(filter(layout.is_disputed, others), None)):
            return None
    odds = Fraction(data.pick(brief.by_difficulty(easy=[2, 3], standard=[2, 3, 4], hard=[2, 3, 4])))
    return Case(scenario, points, odds if data.chance() else 1 / odds, tuple(nearby), query, disputed, layout)


def draw(brief: Brief[Sorting]) -> Case:
    for _ in range(_TRIES):
        if case := _attempt(brief):
            return case
    raise Rejected("classes and points that suit the chosen parts")


@cache
def singular_trials(sign: int, gap_signs: Point) -> list[tuple[Point, Point, int, list[Point]]]:
    """Two pairs of points whose deviations are parallel, and whose regularised weights are short decimals.

    Each is the deviations' direction, their multiple in each class, the ridge, and the suitable gaps between means.
    """
    trials = []
    directions = [(1, sign), (1, 2 * sign), (2, sign)]
    for (u, v), reach, ridge in product(directions, [(1, 1), (1, 2), (2, 1)], [1, 2, 4, 5]):
        size = 2 * (reach[0] ** 2 + reach[1] ** 2)
        regularised = size * u * u + ridge, size * u * v, size * v * v + ridge
        quadrant = product(*(range(way, 7 * way, way) for way in gap_signs))
        oblique = [(x, y) for x, y in quadrant if x * v != y * u and x * u + y * v]
        if gaps := [gap for gap in oblique if all(w and w.denominator in _SHORT for w in weights(regularised, gap))]:
            trials.append(((u, v), reach, ridge, gaps))
    return trials
