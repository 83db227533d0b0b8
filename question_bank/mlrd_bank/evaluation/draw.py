"""Draws the numbers backwards: first the verdict, then data that leads to it."""

from fractions import Fraction
from functools import cache

from mlrd_author.authoring import Brief, Stream, require
from mlrd_author.family import Rejected
from mlrd_solvers.evaluation.permutation import light_subsets
from mlrd_solvers.evaluation.sign import ways_at_most
from mlrd_solvers.working import dec

from .case import SYSTEMS, Case, Pair, Rows, Task, fold_tails

LEVELS = {"1%": Fraction(1, 100), "5%": Fraction(1, 20), "10%": Fraction(1, 10)}
WIDE_F1_GAP = 8  # In hundredths. A reported test calls a gap of this size significant.
COSTS = range(2, 13)  # What the graver error may cost, where the other costs 1.
_LONGEST_TAIL, _MOST_LISTED, _TRIES = 5, 8, 2000


def _p(n: int, k: int, tails: int) -> Fraction:
    return Fraction(tails * ways_at_most(n, k), 2**n)


@cache
def _tallies(groups: int, tails: int, level: Fraction, significant: bool, *, odd: bool, turning: bool) -> list[Pair]:
    """Each (losses, ties) that gives the verdict. With `turning`, dropping the ties carries p past a usual level."""
    found = []
    for ties in range(3 if odd else 2, 9, 2):
        half = (ties + 1) // 2
        for losses in range(min(_LONGEST_TAIL - half + 1, (groups - ties - 1) // 2)):
            shared, dropped = _p(groups + ties % 2, losses + half, tails), _p(groups - ties, losses, tails)
            turns = any(dropped <= usual < shared for usual in LEVELS.values())
            if (shared <= level) == significant and (turns or not turning):
                found.append((losses, ties))
    # A clean sweep gives its verdict away, so it is kept only where nothing else will do.
    return [(losses, ties) for losses, ties in found if losses] or found


def _group_errors(data: Stream, groups: int, losses: int, ties: int) -> Rows:
    """The leader's errors in each group, and the other system's."""
    gaps = [0] * ties + [-data.integer(1, 2) for _ in range(losses)]
    gaps += [data.pick([1, 1, 1, 2, 2, 3]) for _ in range(groups - len(gaps))]
    fewer = [data.integer(1, 5) for _ in gaps]
    pairs = data.shuffled([(low + max(-gap, 0), low + max(gap, 0)) for low, gap in zip(fewer, gaps, strict=True)])
    return tuple(ahead for ahead, _ in pairs), tuple(behind for _, behind in pairs)


def _positives(brief: Brief[Task], errors: Pair, size: int) -> int:
    """The majority baseline errs on exactly the positives, so their number settles which systems it beats."""
    fewer, more = sorted(errors)
    if not brief.wants("baseline"):
        low, high = more + 1, min(2 * more, size // 4)
    elif brief.data.chance(0.6):
        low, high = fewer * 2 // 3, fewer - 2
    else:
        low, high = fewer + 1, more - 1
    unit = brief.by_difficulty(easy=5, standard=2, hard=1)
    options = [number for number in range(max(low, 20), high + 1) if number % unit == 0]
    require(options, "room for a rare class")
    return brief.data.pick(options)


def _misses(brief: Brief[Task], errors: Pair, positives: int) -> Pair:
    """One system misses fewer and the other raises fewer false alarms, so the choice rests on the need.

    Where the gap in F1 is to be tested, it is as often wide as narrow. Where errors are to be priced, the break-even
    cost lies among those that might be set.
    """
    wide = brief.data.chance()
    for _ in range(_TRIES // 20):
        first, second = (brief.data.integer(3, min(positives * 3 // 5, wrong - 3)) for wrong in errors)
        more_missed, more_false = first - second, (errors[0] - first) - (errors[1] - second)
        if more_missed * more_false >= 0 or min(abs(more_missed), abs(more_false)) < 2:
            continue
        grave, slight = (more_missed, more_false)[:: 1 if brief.scenario.priority == "recall" else -1]
        if brief.wants("costs") and not min(COSTS) * abs(grave) < abs(slight) < max(COSTS) * abs(grave):
            continue
        doubled_hits = 2 * (positives - first), 2 * (positives - second)
        a, b = (Fraction(100 * hits, hits + wrong) for hits, wrong in zip(doubled_hits, errors, strict=True))
        if not brief.wants("devise_permutation") or (abs(a - b) >= WIDE_F1_GAP) == wide:
            return first, second
    raise Rejected("a trade-off between the two kinds of error")


def _fold_gaps(brief: Brief[Task], folds: int) -> list[int]:
    """The leader's margin on each fold. Few swaps are as extreme, and any mean that is asked for is whole."""
    data, significant = brief.data, brief.data.chance()
    for _ in range(_TRIES):
        against = [data.integer(1, 3) for _ in range(data.pick([1, 1, 1, 2]))]
        gaps = [data.integer(1, 6) for _ in range(folds - len(against))] + [-size for size in against]
        if sum(gaps) <= 0 or (brief.wants("fold_spread") and sum(gaps) % folds):
            continue
        if not brief.wants("permutation"):
            return data.shuffled(gaps)
        extreme = len(light_subsets([abs(gap) for gap in gaps], sum(against)))
        if extreme <= _MOST_LISTED and (Fraction(fold_tails(folds) * extreme, 2**folds) <= LEVELS["5%"]) == significant:
            return data.shuffled(gaps)
    raise Rejected("folds on which few swaps are as extreme")


def _fold_scores(brief: Brief[Task], folds: int, accuracy: int) -> Rows:
    """The leader's accuracy on each fold, in per cent, and the other system's."""
    if not brief.wants("fold_scores"):
        return (), ()
    offsets = [brief.data.integer(-3, 3) for _ in range(folds)]
    while excess := sum(offsets):
        offsets[offsets.index(max(offsets) if excess > 0 else min(offsets))] -= 1 if excess > 0 else -1
    gaps = _fold_gaps(brief, folds)
    centre = min(accuracy + brief.data.integer(-1, 2), 92)
    ahead = [centre + offset for offset in offsets]
    # The gaps add to the variance of whichever system is derived from the other.
    if brief.data.chance():
        ahead = [score + gap - sum(gaps) // folds for score, gap in zip(ahead, gaps, strict=True)]
    require(max(ahead) < 100, "accuracies below 100%")
    behind = [score - gap for score, gap in zip(ahead, gaps, strict=True)]
    require(min(len(set(ahead)), len(set(behind))) > 1, "accuracies that vary from fold to fold")
    return tuple(ahead), tuple(behind)


def draw(brief: Brief[Task]) -> Case:
    shape, data = brief.shape, brief.data
    groups = shape.pick(brief.by_difficulty(easy=[12, 13, 14], standard=[12, 13, 14, 15], hard=[15, 16]))
    tails = shape.pick(brief.by_difficulty(easy=[2], standard=[2, 2, 1], hard=[2, 1]))
    # A result that is significant at 1% leaves no verdict for dropping the ties to turn.
    strict = brief.difficulty == "hard" and not brief.wants("dropped_ties") and shape.chance(1 / 3)
    level = LEVELS["1%" if strict else "5%"]
    odd = brief.difficulty == "hard" and shape.chance()
    folds = 5
    if brief.wants("permutation"):
        folds = shape.pick(brief.by_difficulty(easy=[6], standard=[6, 7, 8], hard=[7, 8]))
    elif brief.difficulty == "hard":
        folds = 6

    # A prediction fails only where the other system's lead is large, so that the wrong tail gives the wrong verdict.
    turning = brief.wants("dropped_ties")
    may_fail = tails == 1 and not turning
    fails = may_fail and data.chance(1 / 4)
    large_lead = fails or data.chance(0.6 if may_fail else 0.5)
    tallies = _tallies(groups, tails, level, large_lead, odd=odd, turning=turning)
    require(tallies, "counts that give the chosen verdict")
    leader = data.pick(SYSTEMS)

    def by_system(rows: Rows) -> Rows:
        return rows if leader == "A" else (rows[1], rows[0])

    group_errors = by_system(_group_errors(data, groups, *data.pick(tallies)))
    errors = sum(group_errors[0]), sum(group_errors[1])
    size = groups * data.pick(brief.by_difficulty(easy=[25, 50], standard=range(25, 55, 5), hard=range(24, 51)))
    positives = _positives(brief, errors, size)
    return Case(
        scenario=brief.scenario,
        size=size,
        positives=positives,
        leader=leader,
        predicted=SYSTEMS[leader == "A"] if fails else leader,
        group_errors=group_errors,
        misses=_misses(brief, errors, positives),
        tails=tails,
        level=dec(level),
        fold_count=folds,
        fold_scores=by_system(_fold_scores(brief, folds, 100 - 100 * min(errors) // size)),
    )


def three_class_matrix(data: Stream, supports: tuple[int, int, int], *, bold: bool) -> list[list[int]]:
    """Rows are predictions. A bold system finds the rarest class, and pays for it with errors on the largest."""
    common, middling, rare = supports
    lost = data.integer(1, rare // 4) if bold else data.integer(rare * 2 // 3, rare - 1)
    strays = data.integer(common // 25, common // 12) if bold else data.integer(2, common // 40)
    to_rare, muddled, to_common = data.integer(0, 2), data.integer(0, 2), data.integer(0, lost)
    missed = data.integer(1, middling // 4)
    return [
        [common - strays, missed, to_common],
        [strays - to_rare, middling - missed - muddled, lost - to_common],
        [to_rare, muddled, rare - lost],
    ]
