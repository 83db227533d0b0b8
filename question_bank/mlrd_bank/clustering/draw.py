"""Draws the numbers, in plain integers. Clusters are planted first, then a start is found that reaches them."""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction

from mlrd_author.authoring import Brief, Stream
from mlrd_author.family import Rejected
from mlrd_solvers.clustering.agreement import Contingency
from mlrd_solvers.clustering.lloyd import Coordinates, Trace, Whole, trace

from .case import EXTENT, Case, Collection

_TRIES, _STARTS_TRIED, _BLOBS_TRIED, _REACH = 400, 5, 6, 3
_LEAST_GAP, _LEAST_CENTRE_GAP = 4, 26  # Squared distances.
ELBOW_RANGE = range(1, 9)


def gap(first: Coordinates, second: Coordinates) -> int | Fraction:
    """The squared distance."""
    return sum((a - b) ** 2 for a, b in zip(first, second, strict=True))


def _blob(data: Stream, centre: Whole, size: int, slack: int) -> list[Whole]:
    """Points whose mean is the centre, or misses it by at most `slack` over their number."""
    columns: list[list[int]] = []
    while len(columns) < len(centre):
        middle = centre[len(columns)]
        low, high = max(middle - _REACH, 1), min(middle + _REACH, EXTENT - 1)
        values = [data.integer(low, high) for _ in range(size - 1)]
        values.append(size * middle + data.integer(-slack, slack) - sum(values))
        if low <= values[-1] <= high:
            columns.append(values)
    return list(zip(*columns, strict=True))


def _spread(points: Sequence[Whole], least: int) -> bool:
    return all(gap(*pair) >= least for pair in itertools.combinations(points, 2))


def _roomy_blob(data: Stream, centre: Whole, size: int, slack: int) -> list[Whole]:
    """A blob with room for its labels. Empty if none is found, as a corner cannot hold a large one."""
    tries = (_blob(data, centre, size, slack) for _ in range(_BLOBS_TRIED))
    return next((blob for blob in tries if _spread(blob, _LEAST_GAP)), [])


def _sample(data: Stream, n: int, k: int, iterations: int, slack: int) -> tuple[list[Whole], list[int], Trace]:
    for _ in range(_TRIES):
        centres: list[Whole] = []
        while not centres or not _spread(centres, _LEAST_CENTRE_GAP):
            centres = [(data.integer(2, EXTENT - 2), data.integer(2, EXTENT - 2)) for _ in range(k)]
        blobs = [_roomy_blob(data, *pair, slack) for pair in zip(centres, data.split(n, k, 2), strict=True)]
        if not all(blobs):
            continue
        points = data.shuffled([point for blob in blobs for point in blob])
        if not _spread(points, _LEAST_GAP):
            continue
        planted = [next(index for index, blob in enumerate(blobs) if point in blob) for point in points]
        # A start with a centroid in every blob would converge at once.
        starts = [start for start in itertools.combinations(range(n), k) if len({planted[i] for i in start}) < k]
        for start in data.sample(starts, _STARTS_TRIED):
            found = trace(points, [points[index] for index in start])
            reaches_blobs = len(set(zip(planted, found.final.labels, strict=True))) == k
            is_full = all(len(set(state.labels)) == k for state in found.states)
            if len(found.states) == iterations and reaches_blobs and is_full and not found.ties:
                return points, list(start), found
    raise Rejected("a start that converges in the set number of iterations")


def _batch(data: Stream, clusters: int, classes: int, size: int) -> Contingency:
    """Each cluster has a clear majority and each class leads some cluster, but the clustering is imperfect."""
    while True:
        leaders = data.shuffled([*range(classes), *data.sample(range(classes), clusters - classes)])
        counts = [[0] * classes for _ in leaders]
        for row, leader, members in zip(counts, leaders, data.split(size, clusters, 3), strict=True):
            row[leader] = members
            for _ in range(data.integer(0, members // 3)):
                row[leader] -= 1
                row[data.pick([other for other in range(classes) if other != leader])] += 1
        if sum(map(max, counts)) <= size - 2:
            return Contingency(counts)


def draw(brief: Brief[Collection]) -> Case:
    shape, data, is_traced = brief.shape, brief.data, brief.wants("wcss_trace")
    sizes = brief.by_difficulty(easy=[(6, 2)], standard=[(6, 2), (7, 2), (7, 3)], hard=[(7, 2), (7, 3), (8, 3)])
    n, k = shape.pick(sizes[:1] if is_traced else sizes)
    is_long = brief.difficulty == "hard" and brief.wants("k_means") and not is_traced and shape.chance()
    points, start, found = _sample(data, n, k, 3 if is_long else 2, brief.by_difficulty(0, 0, 1))
    names = "ABCDEFGH"[:n]
    clusters, classes = brief.by_difficulty((2, 2), (3, 2), (3, 3)) if brief.wants("nmi") else (3, 3)
    size = data.pick(brief.by_difficulty([16, 20], [15, 16, 18, 20, 21, 24, 25], [22, 26, 27, 28, 30, 32]))
    return Case(
        scenario=brief.scenario,
        difficulty=brief.difficulty,
        coordinates=dict(zip(names, points, strict=True)),
        start=tuple(names[index] for index in start),
        trace=found,
        batch=_batch(data, clusters, classes, size),
        shows_every_iteration=is_traced,
        shows_plot=brief.wants("k_means"),
    )


def newcomer(case: Case, data: Stream, suits: Callable[[Whole], bool], wanted: str) -> Whole:
    """A point that is in no cluster yet and on no centroid, of which `suits` is true."""
    taken: list[Coordinates] = [*case.coordinates.values(), *case.trace.final.centroids]
    for _ in range(_TRIES // 4):
        point = (data.integer(1, EXTENT - 1), data.integer(1, EXTENT - 1))
        if all(gap(point, other) for other in taken) and suits(point):
            return point
    raise Rejected(wanted)


def clear_winner(point: Coordinates, centroids: Sequence[Coordinates], stretch: int = 1) -> int | None:
    """The nearest centroid once y is multiplied by `stretch`, unless another is nearly as near."""
    gaps = [(point[0] - x) ** 2 + (stretch * (point[1] - y)) ** 2 for x, y in centroids]
    least, next_least = sorted(gaps)[:2]
    return gaps.index(least) if 5 * next_least > 6 * least else None


def bands(case: Case, data: Stream) -> tuple[int, list[list[str]]]:
    """An axis, and three groups of at least two that its values alone separate."""
    for axis in data.shuffled([0, 1]):
        order = sorted(case.names, key=lambda name: case.coordinates[name][axis])
        values = [case.coordinates[name][axis] for name in order]
        cuts = [
            (low, high)
            for low in range(2, case.n - 3)
            for high in range(low + 2, case.n - 1)
            if values[low - 1] < values[low] and values[high - 1] < values[high]
        ]
        if cuts:
            low, high = data.pick(cuts)
            return axis, [sorted(band) for band in (order[:low], order[low:high], order[high:])]
    raise Rejected("three bands with no tie at a cut")


def rival_starts(data: Stream, count: int) -> tuple[list[Whole], tuple[int, ...], Trace]:
    """Values on a line, a start that converges in one iteration, and another run that ends clearly better or worse."""
    wants_worse = data.chance()
    while True:
        values: list[Whole] = [(value,) for value in sorted(data.sample(range(1, 21), count))]
        starts = data.shuffled(list(itertools.combinations(range(count), 2)))
        runs = [(start, trace(values, [values[index] for index in start])) for start in starts]
        clean = [(start, run) for start, run in runs if not run.ties and (run.final.wcss * 4).denominator == 1]
        for (start, own), (_, rival) in itertools.permutations(clean, 2):
            worse, better = (own, rival) if wants_worse else (rival, own)
            if len(own.states) == 1 and 8 * worse.final.wcss > 9 * better.final.wcss:
                return values, start, rival


def elbow_curve(data: Stream) -> tuple[int, list[int]]:
    """A number of clusters, and a convex curve of WCSS with its one sharp bend there."""
    bend, small = data.integer(2, 5), data.integer(14, 30)
    falls = [small]
    for _ in ELBOW_RANGE[bend + 1 :]:
        falls.append(falls[-1] - data.integer(1, max(falls[-1] // 4, 1)))
    steep = data.integer(7 * small, 10 * small)
    for _ in range(bend - 1):
        falls.insert(0, steep)
        steep += data.integer(steep // 10, steep // 4)
    return bend, list(itertools.accumulate(reversed(falls), initial=data.integer(4 * small, 7 * small)))[::-1]
