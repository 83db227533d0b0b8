"""Draws annotations whose disagreements have a pattern: one pair of labels is muddled more than the rest."""

from fractions import Fraction
from itertools import permutations

from mlrd_author.authoring import Brief, require
from mlrd_solvers.agreement import PairTable, Panel, count_votes, cross_tabulate
from mlrd_solvers.working import count, tex

from .case import LABEL_PAIRS, PANEL_PARTS, Case, Project, Ratings

_NAMES = (
    ("Asha", "Amir", "Anouk"),
    ("Bram", "Bea", "Bola"),
    ("Cleo", "Cai", "Conor"),
    ("Dev", "Dilys", "Dara"),
    ("Esme", "Emeka", "Elio"),
)
# Percentages of items disagreed on, which tend to give a strong, an acceptable and a poor kappa.
_DISAGREEMENT = ((7, 12), (14, 24), (27, 42))
_LEAST_KAPPA, _GREATEST_KAPPA = Fraction(3, 20), Fraction(22, 25)
_LEAST_CHANCE = Fraction(69, 200)
_LABELS = range(3)


def _muddled(brief: Brief[Project]) -> list[int]:
    """Usually the two closest labels, but not always, so that merging those does not always help."""
    close = brief.scenario.close
    weights = [2.5 if pair == close else 1 for pair in LABEL_PAIRS]
    return brief.data.shuffled(brief.data.weighted(LABEL_PAIRS, weights))


def _truths(brief: Brief[Project], size: int, least: int) -> list[int]:
    """True labels in unequal proportions, with at least `least` of each."""
    data, scenario = brief.data, brief.scenario
    weights = data.sample([1, 2, 3, 4], 2)
    weights.insert(scenario.labels.index(scenario.commonest), data.integer(4, 7))
    rest = [data.weighted(_LABELS, weights) for _ in range(size - 3 * least)]
    return data.shuffled([*_LABELS] * least + rest)


def _pair_ratings(brief: Brief[Project], size: int) -> list[tuple[str, str]]:
    data, labels = brief.data, brief.scenario.labels
    # The two chance models part only if the annotators' habits do, which takes many one-way splits.
    is_lopsided = brief.wants("two_models", "ceiling")
    low, high = data.pick(_DISAGREEMENT[is_lopsided:])
    splits = max(data.integer(size * low // 100, size * high // 100), 3)
    x, y = _muddled(brief)
    cells = list(permutations(_LABELS, 2))
    heavy = {(x, y): 12, (y, x): 1} if is_lopsided else {(x, y): 6, (y, x): 3}
    weights = [heavy.get((first, second), 1) for first, second in cells]
    disagreed = [data.weighted(cells, weights) for _ in range(splits)]
    agreed = [(truth, truth) for truth in _truths(brief, size - splits, max(size // 12, 1))]
    return [(labels[first], labels[second]) for first, second in disagreed + agreed]


def _pair(brief: Brief[Project]) -> tuple[PairTable, Ratings]:
    labels = brief.scenario.labels
    if not brief.wants("tally"):
        size = brief.shape.pick(brief.by_difficulty(easy=[50, 100], standard=[40, 50, 100, 200], hard=[60, 80, 120]))
        return PairTable(labels, cross_tabulate(_pair_ratings(brief, size), labels)), ()
    ratings = brief.data.shuffled(_pair_ratings(brief, brief.by_difficulty(easy=12, standard=20, hard=24)))
    cells = [
        [
            count(f"n({tex(first[0].upper())}, {tex(second[0].upper())})", cell)
            for second, cell in zip(labels, row, strict=True)
        ]
        for first, row in zip(labels, cross_tabulate(ratings, labels), strict=True)
    ]
    return PairTable(labels, cells), tuple(ratings)


def _panel_ratings(brief: Brief[Project], annotators: int, seen_by: list[int]) -> Ratings:
    """Each item is labelled by as many annotators as `seen_by` says, and a few of them dissent."""
    data, labels = brief.data, brief.scenario.labels
    muddled = _muddled(brief)
    truths = _truths(brief, len(seen_by), 1)
    votes = [[truth] * seen for truth, seen in zip(truths, seen_by, strict=True)]
    shared = [index for index, seen in enumerate(seen_by) if seen > 1]
    weights = [3 if truths[index] in muddled else 1 for index in shared]
    for _ in range(data.pick([2, 2, 3, 4, 5, 6])):
        index = data.weighted(shared, weights)
        others = [label for label in _LABELS if label != truths[index]]
        wrong = data.weighted(others, [4 if label in muddled else 1 for label in others])
        votes[index][data.integer(0, seen_by[index] - 1)] = wrong
    require(2 <= sum(len(set(row)) > 1 for row in votes) < len(shared), "both split and unanimous items")
    rows: list[list[str | None]] = [
        [*(labels[vote] for vote in row), *[None] * (annotators - len(row))] for row in votes
    ]
    ratings = tuple(tuple(data.shuffled(row)) for row in rows)
    require(all(sum(map(bool, column)) > 2 for column in zip(*ratings, strict=True)), "no idle annotator")
    return ratings


def _panel(brief: Brief[Project]) -> tuple[Panel, Ratings, int]:
    shape = brief.shape
    if brief.wants("partial", "patchy"):
        annotators, others = brief.by_difficulty(
            easy=(3, [3, 3, 3, 2, 2, 2]), standard=(4, [4, 4, 3, 3, 3, 2]), hard=(5, [5, 4, 4, 4, 3, 3, 3, 2])
        )
        seen_by, by_name = brief.data.shuffled(others), True
        seen_by.insert(shape.integer(1, len(others)), 1)
    else:
        sizes = brief.by_difficulty(easy=[(3, 6)], standard=[(4, 6), (5, 6), (3, 8)], hard=[(4, 8), (5, 8)])
        annotators, size = shape.pick(sizes)
        seen_by, by_name = [annotators] * size, shape.chance()
    ratings, labels = _panel_ratings(brief, annotators, seen_by), brief.scenario.labels
    panel = Panel(labels, count_votes(ratings, labels))
    require(min(panel.totals) > 1 and len(set(panel.totals)) > 1, "every label used, and not equally")
    return panel, ratings if by_name else (), annotators


def draw(brief: Brief[Project]) -> Case:
    names = tuple(map(brief.shape.pick, _NAMES))
    if brief.wants(*PANEL_PARTS, "panel", "patchy"):
        panel, ratings, annotators = _panel(brief)
        case = Case(brief.scenario, names[:annotators], panel, ratings, is_pooled=True)
    else:
        case = Case(brief.scenario, names[:2], *_pair(brief), is_pooled=brief.wants("pooled"))
    require(_LEAST_KAPPA < case.result.value < _GREATEST_KAPPA, "a kappa that is neither hopeless nor perfect")
    require(case.result.chance > _LEAST_CHANCE, "labels too unequal for a uniform guess at chance to pass")
    return case
