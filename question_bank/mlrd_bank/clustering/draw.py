"""Draws the numbers, in plain integers. Clusters are planted first, then a start is found that reaches them."""

import itertools
import math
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


def _entropy(counts: Sequence[int]) -> float:
    return sum(count * math.log(sum(counts) / count) for count in counts if count) / sum(counts)


def _beats_singletons(counts: Sequence[Sequence[int]]) -> bool:
    """Whether the NMI is clearly above that of a cluster for each item."""
    cells = [count for row in counts for count in row]
    clusters, classes = (_entropy([sum(line) for line in lines]) for lines in (counts, zip(*counts, strict=True)))
    honest = 2 - 2 * _entropy(cells) / (clusters + classes)
    return honest > 2 * classes / (classes + math.log(sum(cells))) + 0.03


def _batch(data: Stream, clusters: int, classes: int, size: int, is_good: bool) -> Contingency:
    """Each cluster has a clear majority and each class leads some cluster, but the clustering is imperfect."""
    while True:
        leaders = data.shuffled([*range(classes), *data.sample(range(classes), clusters - classes)])
        counts = [[0] * classes for _ in leaders]
        for row, leader, members in zip(counts, leaders, data.split(size, clusters, 3), strict=True):
            row[leader] = members
            for _ in range(data.integer(0, members // 3)):
                row[leader] -= 1
                row[data.pick([other for other in range(classes) if other != leader])] += 1
        if sum(map(max, counts)) <= size - 2 and (not is_good or _beats_singletons(counts)):
            return Contingency(counts)


def _has_one_medoid(case: Case) -> bool:
    centre = case.centres[case.largest]
    least, next_least, *_ = sorted(gap(case.coordinates[name], centre) for name in case.members[case.largest])
    return 0 < least < next_least


def draw(brief: Brief[Collection]) -> Case:
    shape, data, is_traced = brief.shape, brief.data, brief.wants("wcss_trace")
    is_hard, is_run = brief.difficulty == "hard", brief.wants("k_means")
    sizes = brief.by_difficulty(easy=[(6, 2)], standard=[(6, 2), (7, 2), (7, 3)], hard=[(7, 2), (7, 3), (8, 3)])
    is_laborious = brief.wants("scaling", "local_optimum") and brief.wants("k_means", "nmi", "wcss_value", "seeding")
    n, k = (6, 2) if is_traced else shape.pick(sizes[:1] if is_laborious else sizes)
    iterations = 3 if is_hard and is_run and shape.chance() else 2
    # Squared distances from fractional centroids are drudgery, so parts that need many get whole ones.
    slack = int(is_hard and not brief.wants("wcss", "scaling", "soft_memberships", "medoid"))
    clusters, classes = brief.by_difficulty((2, 2), (3, 2), (3, 3)) if brief.wants("nmi") else (3, 3)
    size = data.pick(brief.by_difficulty([16, 20], [15, 16, 18, 20, 21, 24, 25], [22, 26, 27, 28, 30, 32]))
    batch = _batch(data, clusters, classes, size, brief.wants("singletons"))
    names = "ABCDEFGH"[:n]
    while True:
        points, start, found = _sample(data, n, k, iterations, slack)
        case = Case(
            scenario=brief.scenario,
            difficulty=brief.difficulty,
            coordinates=dict(zip(names, points, strict=True)),
            start=tuple(names[index] for index in start),
            trace=found,
            batch=batch,
            shows_every_iteration=is_traced,
            shows_sample=brief.wants("points"),
            shows_plot=is_run,
            works_through_run=brief.wants("k_means", "wcss"),
        )
        if brief.wants("medoid") and not _has_one_medoid(case):
            continue
        if not brief.wants("scaling") or any(moves_when_rescaled(case, point) for point in _free_points(case)):
            return case


def _free_points(case: Case) -> list[Whole]:
    taken = {*case.coordinates.values(), *map(tuple, case.centres)}
    return [point for point in itertools.product(range(1, EXTENT), repeat=2) if point not in taken]


def newcomer(case: Case, data: Stream, suits: Callable[[Whole], bool], wanted: str) -> Whole:
    """A point that is in no cluster yet and on no centroid, of which `suits` is true."""
    for point in filter(suits, data.shuffled(_free_points(case))):
        return point
    raise Rejected(wanted)


def moves_when_rescaled(case: Case, point: Whole) -> bool:
    before, after = clear_winner(point, case.centres), clear_winner(point, case.centres, case.scenario.factor)
    return None not in (before, after) and before != after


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


def clear_cases(case: Case, groups: Sequence[list[str]]) -> list[list[str]]:
    """The members of each group whose silhouettes are well away from 0. A group with none is left out."""

    def is_clear(name: str, home: list[str]) -> bool:
        def mean_to(group: list[str]) -> float:
            lengths = [math.dist(case.coordinates[name], case.coordinates[other]) for other in group if other != name]
            return sum(lengths) / len(lengths)

        a, b = mean_to(home), min(mean_to(group) for group in groups if group is not home)
        return abs(b - a) > 0.15 * max(a, b)

    return [clear for group in groups if (clear := [name for name in group if is_clear(name, group)])]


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
    bend, small = data.integer(2, 4), data.integer(14, 30)
    falls = [small]
    for _ in ELBOW_RANGE[bend + 1 :]:
        falls.append(falls[-1] - data.integer(1, max(falls[-1] // 4, 1)))
    steep = data.integer(7 * small, 10 * small)
    for _ in range(bend - 1):
        falls.insert(0, steep)
        # In two dimensions the early splits save much the most, so a straight descent could not happen.
        steep += data.integer(2 * steep // 5, 7 * steep // 10)
    return bend, list(itertools.accumulate(reversed(falls), initial=data.integer(4 * small, 7 * small)))[::-1]
