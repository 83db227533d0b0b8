"""A clustering Z against gold classes Y: purity, pair counts, and mutual information in bits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Step, choose, count, frac, log, probability, sqrt, step, total


def pairs_within(sizes: Iterable[int]) -> Node:
    """The unordered pairs that lie inside groups of these sizes."""
    return total(choose(size, 2) for size in sizes if size > 1)


def entropy(sizes: Sequence[int]) -> Node:
    whole = sum(sizes)
    return total(frac(size, whole) * log(frac(whole, size), 2) for size in sizes if size)


@dataclass(frozen=True)
class Contingency:
    """`counts` has a row for each cluster and a column for each class.

    Where ARI or NMI would be 0/0 because the two partitions are the same trivial one, it is 1.
    """

    counts: Sequence[Sequence[int]]

    def __post_init__(self) -> None:
        if self.size < 2:
            raise Unsolvable("there must be at least two items to compare")

    @cached_property
    def cluster_sizes(self) -> list[int]:
        return [sum(row) for row in self.counts]

    @cached_property
    def class_sizes(self) -> list[int]:
        return [sum(column) for column in zip(*self.counts, strict=True)]

    @cached_property
    def size(self) -> int:
        return sum(self.cluster_sizes)

    @cached_property
    def purity(self) -> Step:
        majorities = total(max(row) for row in self.counts)
        return probability(r"\text{purity}", majorities / self.size, r"\frac{1}{N} \sum_k \max_j n_{kj}")

    @cached_property
    def pairs(self) -> Step:
        return count("M", choose(self.size, 2))

    @cached_property
    def same_cluster(self) -> Step:
        return count("m_Z", pairs_within(self.cluster_sizes))

    @cached_property
    def same_class(self) -> Step:
        return count("m_Y", pairs_within(self.class_sizes))

    @cached_property
    def same_both(self) -> Step:
        return count("m", pairs_within(cell for row in self.counts for cell in row))

    @cached_property
    def false_positives(self) -> Step:
        return count(r"\mathrm{FP}", self.same_cluster - self.same_both, "m_Z - m")

    @cached_property
    def false_negatives(self) -> Step:
        return count(r"\mathrm{FN}", self.same_class - self.same_both, "m_Y - m")

    @cached_property
    def apart_both(self) -> Step:
        apart = self.pairs - self.same_cluster - self.same_class + self.same_both
        return count(r"\mathrm{TN}", apart, "M - m_Z - m_Y + m")

    @cached_property
    def rand(self) -> Step:
        return probability(
            r"\mathrm{RI}", (self.same_both + self.apart_both) / self.pairs, r"\frac{m + \mathrm{TN}}{M}"
        )

    @cached_property
    def pair_f1(self) -> Step | None:
        """None when no two items share either a cluster or a class."""
        together = self.same_cluster + self.same_class
        return probability("F_1", 2 * self.same_both / together, r"\frac{2m}{m_Z + m_Y}") if together.result else None

    @cached_property
    def expected(self) -> Step:
        return step("E", self.same_cluster * self.same_class / self.pairs, r"\frac{m_Z m_Y}{M}")

    @cached_property
    def is_trivial(self) -> bool:
        """Whether both partitions are one group, or both are all singletons."""
        return int(self.same_cluster) == int(self.same_class) and int(self.same_class) in (0, int(self.pairs))

    @cached_property
    def ari(self) -> Step:
        if self.is_trivial:
            return step(r"\mathrm{ARI}", 1)
        room = (self.same_cluster + self.same_class) / 2 - self.expected
        return step(
            r"\mathrm{ARI}", (self.same_both - self.expected) / room, r"\frac{m - E}{\frac{1}{2}(m_Z + m_Y) - E}"
        )

    @cached_property
    def cluster_entropy(self) -> Step:
        return step("H(Z)", entropy(self.cluster_sizes), domain="positive")

    @cached_property
    def class_entropy(self) -> Step:
        return step("H(Y)", entropy(self.class_sizes), domain="positive")

    @cached_property
    def information(self) -> Step:
        terms = (
            frac(cell, self.size) * log(frac(self.size * cell, cluster * gold), 2)
            for row, cluster in zip(self.counts, self.cluster_sizes, strict=True)
            for cell, gold in zip(row, self.class_sizes, strict=True)
            if cell
        )
        return step("I(Z; Y)", total(terms), domain="positive")

    @cached_property
    def nmi(self) -> Step:
        both = self.cluster_entropy + self.class_entropy
        if not both.result:
            return probability(r"\mathrm{NMI}", 1)
        return probability(r"\mathrm{NMI}", 2 * self.information / both, r"\frac{2\,I(Z; Y)}{H(Z) + H(Y)}")

    @cached_property
    def nmi_geometric(self) -> Step:
        symbol, both = r"\mathrm{NMI}_{\text{geometric}}", self.cluster_entropy * self.class_entropy
        if not both.result:
            return probability(symbol, self.nmi)
        return probability(symbol, self.information / sqrt(both), r"\frac{I(Z; Y)}{\sqrt{H(Z) H(Y)}}")
