"""Agreement between annotators: Cohen's kappa, and Fleiss' kappa with or without missing labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import (
    Node,
    Operand,
    Step,
    choose,
    count,
    dec,
    frac,
    mean,
    minimum,
    num,
    probability,
    quiet,
    step,
    tex,
    total,
)

Counts = tuple[tuple[int, ...], ...]


def proportion(part: Operand, whole: int) -> Node:
    """A quotient whose value prints as a decimal if every share of that whole is a short one."""
    return frac(part, dec(whole) if 2000 % whole == 0 else whole)


def corrected(observed: Operand, chance: Operand) -> Node:
    """The share of the possible agreement beyond chance that was achieved."""
    return (num(observed) - chance) / (1 - num(chance))


def cross_tabulate(pairs: Iterable[Sequence[str]], labels: Sequence[str]) -> Counts:
    """Rows are the first annotator's labels, and columns the second's."""
    seen = Counter(map(tuple, pairs))
    return tuple(tuple(seen[first, second] for second in labels) for first in labels)


def count_votes(ratings: Iterable[Iterable[str | None]], labels: Sequence[str]) -> Counts:
    """A row an item, and a column a label. None is a label that was not given."""
    return tuple(tuple(votes[label] for label in labels) for votes in map(Counter, ratings))


@dataclass(frozen=True)
class Kappa:
    """Observed and chance agreement. `mark` is LaTeX that follows the symbol, to tell two kappas apart."""

    observed: Step
    chance: Step
    mark: str = ""

    @cached_property
    def value(self) -> Step:
        if self.chance >= 1:
            raise Unsolvable("every label is the same, so P(E) = 1 and kappa is 0/0")
        a, e = self.observed.symbol, self.chance.symbol
        return step(rf"\kappa{self.mark}", corrected(self.observed, self.chance), rf"\frac{{{a} - {e}}}{{1 - {e}}}")

    def observed_for(self, target: Operand) -> Step:
        """The observed agreement that would give the kappa `target`, with chance agreement unchanged."""
        needed = self.chance + target * (1 - self.chance)
        return probability(r"P(A)_{\text{needed}}", needed, r"P(E) + \kappa_{\text{target}}(1 - P(E))")


@dataclass(frozen=True)
class Confusion:
    """How often a pair of annotators splits between two given labels: as observed, and by chance."""

    observed: Step
    chance: Step

    def merged(self, before: Kappa) -> Kappa:
        """Kappa once the two labels are one, so that these splits are agreements."""
        observed = probability("P(A)'", before.observed + self.observed, "P(A) + d")
        return Kappa(observed, probability("P(E)'", before.chance + self.chance, "P(E) + e"), "'")

    def half_credited(self, before: Kappa) -> Kappa:
        """Weighted kappa, where each of these splits counts as half an agreement."""
        observed = probability("P_w(A)", before.observed + self.observed / 2, r"P(A) + \frac{d}{2}")
        return Kappa(observed, probability("P_w(E)", before.chance + self.chance / 2, r"P(E) + \frac{e}{2}"), "_w")


def pooled_chance(shares: Sequence[Node], symbol: str = "P(E)") -> Step:
    """The chance that two draws from one distribution of labels match."""
    return probability(symbol, total(share**2 for share in shares), r"\sum_c p_c^2")


@lru_cache(maxsize=16384)
def _pairs_among(votes: int) -> Node:
    """Cached, since a large panel repeats the same few counts very many times."""
    return choose(votes, 2)


def _pooled_split(shares: Sequence[Step], x: int, y: int) -> Step:
    return probability("e", 2 * shares[x] * shares[y], rf"2\, {shares[x].symbol}\, {shares[y].symbol}")


@dataclass(frozen=True)
class PairTable:
    """Two annotators' labels for the same items: `cells[i][j]` got label i from the first and j from the second."""

    labels: Sequence[str]
    cells: Sequence[Sequence[int | Node]]

    @cached_property
    def size(self) -> int:
        if not (items := sum(int(cell) for row in self.cells for cell in row)):
            raise Unsolvable("the table holds no items")
        return items

    def _totals(self, letter: str, lines: Iterable[Iterable[int | Node]]) -> tuple[Step, ...]:
        named = zip(self.labels, lines, strict=True)
        return tuple(count(f"{letter}_{{{tex(label)}}}", total(line)) for label, line in named)

    @cached_property
    def first(self) -> tuple[Step, ...]:
        """How often the first annotator used each label."""
        return self._totals("r", self.cells)

    @cached_property
    def second(self) -> tuple[Step, ...]:
        return self._totals("s", zip(*self.cells, strict=True))

    @cached_property
    def observed(self) -> Step:
        agreed = total(row[index] for index, row in enumerate(self.cells))
        return probability("P(A)", proportion(agreed, self.size), r"\frac{\text{items agreed on}}{N}")

    def _by_chance(self, x: int, y: int) -> Node:
        return proportion(self.first[x], self.size) * proportion(self.second[y], self.size)

    @cached_property
    def cohen(self) -> Kappa:
        """Each annotator labels at random with their own frequencies."""
        chance = total(self._by_chance(label, label) for label in range(len(self.labels)))
        return Kappa(self.observed, probability("P(E)", chance, r"\sum_c \frac{r_c}{N} \times \frac{s_c}{N}"))

    @cached_property
    def shares(self) -> tuple[Step, ...]:
        """Each label's share of both annotators' labels together."""
        return tuple(
            probability(f"p_{{{tex(label)}}}", proportion(first + second, 2 * self.size))
            for label, first, second in zip(self.labels, self.first, self.second, strict=True)
        )

    @cached_property
    def pooled(self) -> Kappa:
        """Both label at random with the pooled frequencies: Fleiss' kappa for two, or Scott's pi."""
        return Kappa(self.observed, pooled_chance(self.shares))

    @cached_property
    def ceiling(self) -> Kappa:
        """The greatest Cohen's kappa of any table with these totals."""
        most = total(minimum(totals) for totals in zip(self.first, self.second, strict=True))
        observed = probability(r"P(A)_{\max}", proportion(most, self.size), r"\frac{1}{N} \sum_c \min(r_c, s_c)")
        return Kappa(observed, self.cohen.chance, r"_{\max}")

    def confusion(self, x: int, y: int, *, pooled: bool) -> Confusion:
        """Splits between the labels at positions `x` and `y`."""
        observed = probability("d", proportion(total([self.cells[x][y], self.cells[y][x]]), self.size))
        if pooled:
            return Confusion(observed, _pooled_split(self.shares, x, y))
        return Confusion(observed, probability("e", self._by_chance(x, y) + self._by_chance(y, x)))


@dataclass(frozen=True)
class Panel:
    """`counts[i][c]` annotators gave item i the label c. Items may have different numbers of labels.

    Results for items are keyed by position, and leave out any item with fewer than two labels.
    """

    labels: Sequence[str]
    counts: Sequence[Sequence[int]]

    @cached_property
    def pairs(self) -> dict[int, int]:
        """The pairs of annotators who both labelled each item."""
        found = {index: comb(sum(row), 2) for index, row in enumerate(self.counts) if sum(row) > 1}
        if not found:
            raise Unsolvable("no item has two labels, so there is no agreement to observe")
        return found

    @cached_property
    def is_even(self) -> bool:
        """Whether the items with two or more labels all have the same number."""
        return len(set(self.pairs.values())) == 1

    @cached_property
    def agreeing(self) -> dict[int, Step]:
        return {
            index: count(f"a_{{{index + 1}}}", total(_pairs_among(votes) for votes in self.counts[index] if votes > 1))
            for index in self.pairs
        }

    @cached_property
    def item_agreement(self) -> dict[int, Step]:
        return {
            index: probability(f"P_{{{index + 1}}}", frac(self.agreeing[index], pairs))
            for index, pairs in self.pairs.items()
        }

    @cached_property
    def observed(self) -> Step:
        """The mean of the items' agreement, so every item weighs the same however many labels it has."""
        if self.is_even:
            return self.over_pairs
        return probability("P(A)", mean(list(self.item_agreement.values())), r"\frac{1}{N} \sum_i P_i")

    @cached_property
    def over_pairs(self) -> Step:
        """Observed agreement with every pair of labels weighing the same."""
        pairs = sum(self.pairs.values())
        formula = r"\frac{\text{agreeing pairs}}{\text{all pairs}}"
        return probability("P(A)", frac(total(self.agreeing.values()), pairs), formula)

    @cached_property
    def totals(self) -> tuple[int, ...]:
        return tuple(map(sum, zip(*self.counts, strict=True)))

    @cached_property
    def shares(self) -> tuple[Step, ...]:
        """Each label's share of all the labels given, those of items with only one included."""
        return tuple(
            probability(f"p_{{{tex(label)}}}", frac(used, sum(self.totals)))
            for label, used in zip(self.labels, self.totals, strict=True)
        )

    @cached_property
    def fleiss(self) -> Kappa:
        return Kappa(self.observed, pooled_chance(self.shares))

    def confusion(self, x: int, y: int) -> Confusion:
        """Splits between the labels at positions `x` and `y`."""
        splits = {index: quiet(num(self.counts[index][x]) * self.counts[index][y]) for index in self.pairs}
        shares = total(frac(split, self.pairs[index]) for index, split in splits.items() if split > 0)
        return Confusion(probability("d", shares / len(self.pairs)), _pooled_split(self.shares, x, y))
