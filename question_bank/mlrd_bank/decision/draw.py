"""Draws a test that is useful but imperfect, and stakes at which its reading matters."""

from fractions import Fraction
from itertools import accumulate, pairwise, product

from mlrd_author.authoring import Brief, Stream, require
from mlrd_solvers.decision.bayes import Stakes
from mlrd_solvers.working import dec, hundredths, num

from .case import Case, Screening, Trial

_WHOLE = 20  # Likelihoods and rates are twentieths.
_TRIES = 400
_CLEAR = Fraction(11, 10)


def clear_of(level: Fraction, ratios: list[Fraction]) -> bool:
    """Whether no ratio is within a tenth of a threshold."""
    return all(ratio > level * _CLEAR or level > ratio * _CLEAR for ratio in ratios)


def _likelihoods(data: Stream, size: int) -> list[tuple[int, int]]:
    """Twentieths for the positive and the negative class, by falling ratio."""
    for _ in range(_TRIES):
        pairs = zip(data.split(_WHOLE, size), data.split(_WHOLE, size), strict=True)
        ranked = sorted(pairs, key=lambda pair: pair[1] / pair[0])
        heights = accumulate(hit for hit, _ in ranked)
        area = sum(width * (2 * top - hit) for (hit, width), top in zip(ranked, heights, strict=True)) / 2 / _WHOLE**2
        distinct = all(3 * a * d >= 4 * b * c for (a, b), (c, d) in pairwise(ranked))
        informative = all(hit != alarm for hit, alarm in ranked)
        if distinct and informative and 0.72 <= area <= 0.9 and max(ranked[0][1], ranked[-1][0]) <= 3:
            return ranked
    return []


def _minimax_is_round(pairs: list[tuple[int, int]], alarm: int, miss: int) -> bool:
    """Whether the rule whose risk ignores the prior lies a simple share along a segment, at whole hundredths."""
    gap = miss * _WHOLE
    for rise, run in pairs:
        fall = miss * rise + alarm * run
        if gap <= fall:
            parts = Fraction(gap, fall).denominator
            return 1 < parts <= 10 and not (5 * rise % parts or 5 * run % parts)
        gap -= fall
    return False


def _accuracy_misleads(odds: Fraction, level: Fraction, ratios: list[Fraction]) -> bool:
    """Whether the most accurate rule flags something, and differs from the rule of least risk."""
    return odds < ratios[0] and clear_of(odds, ratios) and any((ratio > odds) != (ratio > level) for ratio in ratios)


def _stakes(brief: Brief[Screening], pairs: list[tuple[int, int]]) -> Stakes | None:
    """Stakes that suit the chosen parts, with a short threshold that flags some readings and passes others."""
    scenario, ratios = brief.scenario, [Fraction(*pair) for pair in pairs]
    losses = list(product(scenario.alarm_losses, scenario.miss_losses))
    if brief.wants("unknown_prior"):
        losses = [pair for pair in losses if _minimax_is_round(pairs, *pair)]
    for prior, (alarm, miss) in brief.data.shuffled(list(product(scenario.priors, losses))):
        level = Fraction((100 - prior) * alarm, prior * miss)
        short = level.denominator <= brief.by_difficulty(5, 10, 20) and level != 1
        if not (short and ratios[-1] < level < ratios[0] and clear_of(level, ratios)):
            continue
        if not brief.wants("fewest_errors") or _accuracy_misleads(Fraction(100 - prior, prior), level, ratios):
            return Stakes(hundredths(prior), num(alarm), num(miss))
    return None


def _trial(data: Stream) -> Trial:
    positives, negatives = data.pick([1, 2, 3]), data.pick([4, 5, 6, 7, 8])
    missed, alarms = data.sample(range(2, 9), 2)
    return Trial(positives * (_WHOLE - missed), positives * missed, negatives * alarms, negatives * (_WHOLE - alarms))


def draw(brief: Brief[Screening]) -> Case:
    level = brief.by_difficulty(0, 1, 2)
    readings = brief.scenario.readings
    inner = brief.shape.sample(readings[1:-1], level + 1)
    ranked = tuple(x for x in reversed(readings) if x in (readings[0], *inner, readings[-1]))
    pairs = _likelihoods(brief.data, len(ranked))
    require(pairs, "a useful test with distinct likelihood ratios")
    stakes = _stakes(brief, pairs)
    require(stakes, "stakes at which the reading matters")
    assert stakes
    positive, negative = (
        {x: dec(Fraction(share, _WHOLE)) for x, share in zip(ranked, row, strict=True)}
        for row in zip(*pairs, strict=True)
    )
    listed = tuple(sorted(ranked)) if level else ranked
    printed = tuple(filter(brief.wants, ("likelihoods", "curve")))
    return Case(brief.scenario, level, ranked, listed, positive, negative, stakes, _trial(brief.data), printed)
