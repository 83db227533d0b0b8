"""Draws training data and a test item that show what the chosen parts are meant to show."""

import itertools
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from mlrd_author.authoring import Brief
from mlrd_author.family import Rejected
from mlrd_solvers.naive_bayes import Training, from_attributes, from_counts, from_documents
from mlrd_solvers.working import dec

from .case import Case, Sample, Task, wordings, words_of

EVIDENCE = 3  # Distinct known features in every test item, so that a class has equally many answers.
_TRIES = 60
_CLEAR_LEAD, _CLEAR_LOG_LEAD = Fraction(11, 10), Fraction(3, 2)


def _leader(training: Training, test: Sequence[str], omega: Fraction | int = 1, lead: Fraction = _CLEAR_LEAD) -> str:
    """The class that wins by a clear margin, or nothing."""
    scores = training.plain_scores(test, omega)
    first, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    return first if scores[first] > lead * scores[second] else ""


def _test_phrases(brief: Brief[Task]) -> list[str]:
    """Easy items repeat no word, and hard ones always do. A lexicon gets words of rival classes to weigh."""
    repeats = brief.by_difficulty(easy=[False], standard=[False, True], hard=[True])
    phrases = (phrase for pattern in brief.scenario.tests for phrase in wordings(pattern))
    cues = {word for words in brief.scenario.cues.values() for word in words}

    def has_repeat(phrase: str) -> bool:
        counted = [word for word in words_of(phrase) if word in cues or brief.scenario.form == "documents"]
        return len(set(counted)) < len(counted)

    def is_contested(phrase: str) -> bool:
        return sum(not set(words).isdisjoint(words_of(phrase)) for words in brief.scenario.cues.values()) > 1

    suitable = [phrase for phrase in phrases if has_repeat(phrase) in repeats]
    return list(filter(is_contested, suitable)) if brief.wants("lexicon") else suitable


def _documents(brief: Brief[Task], classes: Sequence[str], tests: Sequence[str]) -> Sample:
    sizes = (
        brief.by_difficulty(easy=[3, 2], standard=[4, brief.data.integer(2, 3)], hard=[5, 3])
        if len(classes) == 2
        else brief.by_difficulty(easy=[2, 2, 1], standard=[3, 2, 2], hard=[3, 3, 2])
    )
    documents = tuple(
        (label, brief.data.pick(wordings(pattern)))
        for label, size in zip(classes, brief.data.shuffled(sizes), strict=True)
        for pattern in brief.data.sample(brief.scenario.phrases[label], size)
    )
    training = from_documents([(label, words_of(phrase)) for label, phrase in documents])
    phrase = brief.data.pick(tests)
    return Sample(training, words_of(phrase), phrase, documents)


def _counts(brief: Brief[Task], classes: Sequence[str], tests: Sequence[str], starved: str) -> Sample:
    """`starved` names a class that must never have met one of the test item's words."""
    data, phrase = brief.data, brief.data.pick(tests)
    leans = {word: label for label, words in brief.scenario.cues.items() for word in words}
    test = [word for word in words_of(phrase) if word in leans]
    words = [*dict.fromkeys(test), *data.sample([word for word in leans if word not in test], 2)]
    vocabulary = data.pick([200, 300, 400, 500])
    # Smoothed denominators are round, except in hard questions.
    grain = brief.by_difficulty(easy=500, standard=100, hard=10)
    tokens = {c: grain * data.integer(1000 // grain, 2500 // grain) - vocabulary for c in classes}
    sizes = {c: 5 * round(tokens[c] / data.integer(55, 90)) for c in classes}
    counts = {
        c: {w: tokens[c] * (data.integer(14, 36) if leans[w] == c else data.integer(2, 11)) // 1000 for w in words}
        for c in classes
    }
    if starved and (foreign := [word for word in test if leans[word] != starved]):
        rare = data.pick(foreign)
        for c in classes:
            counts[c][rare] = 0 if c == starved else data.integer(2, 7) if c == leans[rare] else data.integer(1, 2)
    return Sample(from_counts(sizes, counts, tokens=tokens, vocabulary_size=vocabulary), words_of(phrase), phrase)


def _features(brief: Brief[Task], classes: Sequence[str], starved: str) -> Sample:
    data, task = brief.data, brief.scenario
    choices = brief.by_difficulty(easy=range(8, 19, 2), standard=range(10, 31), hard=range(21, 48))
    sizes = dict(zip(classes, data.sample(choices, len(classes)), strict=True))
    counts: dict[str, Counter[str]] = {c: Counter() for c in classes}
    for attribute in task.attributes:
        leans = attribute.leans if any(attribute.leans) else data.shuffled(classes)
        for c in classes:
            weights = [3 if lean == c else 1 for lean in leans]
            counts[c].update(attribute.values)
            counts[c].update(data.weighted(attribute.values, weights) for _ in range(sizes[c] - len(weights)))
    test = tuple(data.pick(attribute.values) for attribute in task.attributes)
    if starved:
        # Making one of only two values rare would leave an attribute that hardly varies.
        attribute = data.pick([each for each in task.attributes if len(each.values) > 2])
        typical = dict(zip(attribute.leans, attribute.values, strict=True))
        # A value typical of no class is the most plausible rarity.
        rare = typical.get("") or data.pick([typical[c] for c in classes if c != starved])
        test = tuple(rare if value in attribute.values else value for value in test)
        for c in classes:
            surplus = counts[c][rare] - (0 if c == starved else min(counts[c][rare], data.integer(1, 4)))
            heir = typical[c] if typical[c] != rare else data.pick([v for v in attribute.values if v != rare])
            counts[c][rare] -= surplus
            counts[c][heir] += surplus
    return Sample(from_attributes(sizes, counts, [attribute.values for attribute in task.attributes]), test)


def _twins(brief: Brief[Task], sample: Sample) -> tuple[tuple[str, ...], ...]:
    """Two new items whose decisions the protected attribute alone sets apart, if there are any."""
    options = [attribute.values for attribute in brief.scenario.attributes]
    place = [attribute.name for attribute in brief.scenario.attributes].index(brief.scenario.protected)
    for first in brief.data.shuffled(list(itertools.product(*options))):
        other = next(value for value in options[place] if value != first[place])
        pair = (first, (*first[:place], other, *first[place + 1 :]))
        if sample.test not in pair and {_leader(sample.training, twin) for twin in pair} == {*sample.training.sizes}:
            return pair
    return ()


def _suits(brief: Brief[Task], sample: Sample, winner: str, omega: Fraction) -> bool:
    training, test = sample.training, sample.test
    known = training.known(test)
    if len(set(known)) != EVIDENCE or any(sorted(words_of(text)) == sorted(test) for _, text in sample.documents):
        return False
    lead = _CLEAR_LOG_LEAD if brief.wants("logarithms") else _CLEAR_LEAD
    if _leader(training, test, lead=lead) != winner or len(set(training.sizes.values())) == 1:
        return False
    has_zero = any(not training.seen(feature, winner) for feature in known)
    if brief.wants("zero_count") and (not has_zero or _leader(training, test, 0) in ("", winner)):
        return False
    if brief.wants("add_omega") and _leader(training, test, omega) in ("", winner):
        return False
    return not (brief.wants("deadlock") and any(training.plain_scores(test, 0).values()))


def draw(brief: Brief[Task]) -> Case:
    """The winner is chosen first, so that no class is a favourite."""
    task = brief.scenario
    classes = brief.shape.shuffled(task.classes)
    omega = brief.shape.pick([Fraction(1, 10), Fraction(1, 5)])
    winner, tests = brief.data.pick(classes), _test_phrases(brief)
    starved = winner if brief.wants("zero_count", "add_omega") else ""
    for _ in range(_TRIES):
        if task.form == "documents":
            sample = _documents(brief, classes, tests)
        elif task.form == "counts":
            sample = _counts(brief, classes, tests, starved)
        else:
            sample = _features(brief, classes, starved)
        if _suits(brief, sample, winner, omega):
            twins = _twins(brief, sample) if brief.wants("prove_bias") else ()
            if twins or not brief.wants("prove_bias"):
                return Case(task, sample, dec(omega), brief.wants("estimates"), twins)
    raise Rejected("data that shows what the parts ask about")
