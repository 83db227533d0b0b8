"""Naive Bayes: counting, estimating and classifying, with token, presence or categorical features."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Literal

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import (
    Node,
    Operand,
    Step,
    argmax,
    choice,
    count,
    exp,
    frac,
    ln,
    log,
    num,
    probability,
    product,
    step,
    tex,
    tex_word,
    total,
)

Model = Literal["multinomial", "bernoulli", "categorical"]
Document = tuple[str, Sequence[str]]
_LONGEST_EXACT_BITS = 2_000  # Longer scores are slow to add, so they are normalised through their logarithms.


@dataclass(frozen=True)
class Training:
    """What was counted. A feature is a word, or one value of an attribute.

    `totals` is what a class's counts are out of: its tokens in the multinomial model, else its items.
    `outcomes` is how many alternatives share each feature's probability: |V|, 2, or its attribute's values.
    """

    model: Model
    sizes: Mapping[str, int]
    counts: Mapping[str, Mapping[str, int]]
    totals: Mapping[str, int]
    outcomes: Mapping[str, int]

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.sizes)

    def seen(self, feature: str, label: str) -> int:
        """The feature's count in the class."""
        return self.counts[label].get(feature, 0)

    def known(self, features: Iterable[str]) -> list[str]:
        """The features that training met, in order and with their repeats."""
        return [feature for feature in features if feature in self.outcomes]

    @cached_property
    def priors(self) -> dict[str, Step]:
        everything = sum(self.sizes.values())
        if not everything:
            raise Unsolvable("there are no training items")
        return {c: probability(f"P({tex(c)})", frac(size, everything)) for c, size in self.sizes.items()}

    @cached_property
    def tokens(self) -> dict[str, Step]:
        return {c: count(f"N_{{{tex(c)}}}", size) for c, size in self.totals.items()}

    @cached_property
    def vocabulary(self) -> Step:
        return count("|V|", max(self.outcomes.values()) if self.model == "multinomial" else len(self.outcomes))

    def spread(self, feature: str) -> Node:
        """The number of alternatives over which smoothing adds to the denominator."""
        return self.vocabulary if self.model == "multinomial" else num(self.outcomes[feature])

    def fraction(self, feature: str, label: str, omega: Fraction | int = 1) -> Fraction:
        """A likelihood without its working."""
        below = self.totals[label] + omega * self.outcomes[feature]
        if not below:
            raise Unsolvable(f"nothing was counted in the class {label}, so it has no estimates without smoothing")
        return Fraction(self.seen(feature, label) + omega) / below

    def plain_scores(self, features: Sequence[str], omega: Fraction | int = 1) -> dict[str, Fraction]:
        """Class size times the likelihoods of the features listed: enough to rank the classes, quickly."""
        known = self.known(features)
        return {
            c: prod((self.fraction(feature, c, omega) for feature in known), start=Fraction(size))
            for c, size in self.sizes.items()
        }


def from_counts(
    sizes: Mapping[str, int],
    counts: Mapping[str, Mapping[str, int]],
    model: Model = "multinomial",
    tokens: Mapping[str, int] | None = None,
    vocabulary_size: int | None = None,
) -> Training:
    """Training data from word counts. `tokens` and `vocabulary_size` are for a table that lists only some words."""
    words = sorted({word for row in counts.values() for word in row})
    if not words:
        raise Unsolvable("the training data has no words")
    if model == "bernoulli":
        return Training(model, sizes, counts, sizes, dict.fromkeys(words, 2))
    totals = {c: tokens[c] if tokens else sum(counts[c].values()) for c in sizes}
    return Training(model, sizes, counts, totals, dict.fromkeys(words, vocabulary_size or len(words)))


def from_documents(documents: Sequence[Document], model: Model = "multinomial") -> Training:
    """Training data from labelled documents. The Bernoulli model counts a word once a document."""
    sizes = Counter(label for label, _ in documents)
    counts: dict[str, Counter[str]] = {label: Counter() for label in sizes}
    for label, words in documents:
        counts[label].update(list(dict.fromkeys(words)) if model == "bernoulli" else words)
    return from_counts(sizes, counts, model)


def from_attributes(
    sizes: Mapping[str, int], counts: Mapping[str, Mapping[str, int]], attributes: Iterable[Sequence[str]]
) -> Training:
    """Training data from categorical features. Each attribute is the list of its values, which no other shares."""
    outcomes = {value: len(values) for values in attributes for value in values}
    return Training("categorical", sizes, counts, sizes, outcomes)


def likelihood_symbol(feature: str, label: str, mark: str = "") -> str:
    """LaTeX for P(feature | class). `mark` is a prime or a subscript that tells one model from another."""
    return rf"P{mark}({tex_word(feature)} \mid {tex(label)})"


@dataclass(frozen=True)
class Verdict:
    """The classification of one item. `terms` holds each class's factors, the prior first, with their powers."""

    terms: Mapping[str, Sequence[tuple[Node, int]]]
    mark: str = ""

    def factors(self, label: str) -> list[Node]:
        return [factor if power == 1 else factor**power for factor, power in self.terms[label]]

    @cached_property
    def scores(self) -> dict[str, Step]:
        return {c: probability(f"s{self.mark}({tex(c)})", product(self.factors(c))) for c in self.terms}

    @cached_property
    def decision(self) -> Step:
        return choice(rf"\hat{{c}}{self.mark}", argmax(self.scores))

    @cached_property
    def posteriors(self) -> dict[str, Step]:
        weights: dict[str, Node] = dict(self.scores)
        if not any(score.result for score in weights.values()):
            raise Unsolvable("every class scores zero")
        if max(score.result.q.bit_length() for score in weights.values()) > _LONGEST_EXACT_BITS:
            logs = self.log_scores()
            greatest = max(logs.values())
            weights = {c: exp(logs[c] - greatest) if c in logs else num(0) for c in weights}
        evidence = total(weights.values())
        return {c: probability(rf"P{self.mark}({tex(c)} \mid x)", w / evidence) for c, w in weights.items()}

    def log_scores(self, base: int | None = None) -> dict[str, Step]:
        """Each score as a sum of logarithms, natural unless `base` is given. A class that scores zero has none."""

        def term(factor: Node, power: int) -> Node:
            logarithm = log(factor, base) if base else ln(factor)
            return logarithm if power == 1 else power * logarithm

        name = rf"\log_{{{base}}}" if base else r"\ln"
        return {
            c: step(f"{name} {score.symbol}", total(term(*each) for each in self.terms[c]))
            for c, score in self.scores.items()
            if score.result
        }


@dataclass(frozen=True)
class Classifier:
    """Add-ω estimates from training data. Each is made once, so that an error in it can be followed through."""

    training: Training
    omega: Operand = 1
    mark: str = ""
    _made: dict[tuple[str, str], Step] = field(default_factory=dict, repr=False, compare=False)

    def likelihood(self, feature: str, label: str) -> Step:
        """P(feature | class)."""
        if (feature, label) not in self._made:
            omega, above = num(self.omega), num(self.training.seen(feature, label))
            below: Node = self.training.tokens[label]
            if omega.result:
                spread = self.training.spread(feature)
                above, below = above + omega, below + (spread if omega.result == 1 else omega * spread)
            self._made[feature, label] = probability(likelihood_symbol(feature, label, self.mark), frac(above, below))
        return self._made[feature, label]

    def _absences(self, present: Mapping[str, int], label: str) -> list[tuple[Node, int]]:
        """Absent words with equal counts have equal factors, so each count is one power."""
        alike: dict[int, list[str]] = {}
        for word in self.training.outcomes:
            if word not in present:
                alike.setdefault(self.training.seen(word, label), []).append(word)
        return [(1 - self.likelihood(words[0], label), len(words)) for words in alike.values()]

    def classify(
        self, features: Iterable[str], mark: str | None = None, priors: Mapping[str, Node] | None = None
    ) -> Verdict:
        """Score an item. Features that training never met are dropped."""
        present = Counter(self.training.known(features))
        by_presence = self.training.model == "bernoulli"
        terms = {
            c: [
                (prior, 1),
                *((self.likelihood(feature, c), 1 if by_presence else times) for feature, times in present.items()),
                *(self._absences(present, c) if by_presence else ()),
            ]
            for c, prior in (priors or self.training.priors).items()
        }
        return Verdict(terms, self.mark if mark is None else mark)
