"""Encodings, and the operators that act on chromosomes. Positions count from 1, at the left."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from mlrd_solvers.working import Node, Operand, item, num, product, quiet, total, when


@dataclass(frozen=True)
class Gene:
    """Evenly spaced values, numbered in binary from 0. Codes from `size` upwards are spare."""

    first: int
    gap: int
    size: int

    @property
    def bits(self) -> int:
        return (self.size - 1).bit_length()

    @property
    def values(self) -> range:
        return range(self.first, self.first + self.gap * self.size, self.gap)

    def code(self, index: int) -> str:
        return f"{index:0{self.bits}b}"


@dataclass(frozen=True)
class Encoding:
    """Genes laid end to end."""

    genes: tuple[Gene, ...]

    @property
    def spans(self) -> list[range]:
        """Each gene's offsets in the chromosome."""
        return [range(*ends) for ends in pairwise(accumulate((gene.bits for gene in self.genes), initial=0))]

    @property
    def length(self) -> int:
        return sum(gene.bits for gene in self.genes)

    def split(self, chromosome: str) -> list[str]:
        return [chromosome[span.start : span.stop] for span in self.spans]

    def encode(self, values: Sequence[int]) -> str:
        return "".join(gene.code(gene.values.index(value)) for gene, value in zip(self.genes, values, strict=True))

    def decode(self, chromosome: str) -> tuple[int, ...] | None:
        """The values, or None if a gene holds a spare code."""
        read = [(gene, int(code, 2)) for gene, code in zip(self.genes, self.split(chromosome), strict=True)]
        return tuple(gene.values[at] for gene, at in read) if all(at < gene.size for gene, at in read) else None

    def reading(self, bits: Node, flipped: Collection[int] = ()) -> list[Node]:
        """`decode` as working on a path of bits, after some flips."""
        values = []
        for gene, span in zip(self.genes, self.spans, strict=True):
            places = enumerate(reversed(span))
            index = total(when(item(bits, at), "0" if at + 1 in flipped else "1", 2**power) for power, at in places)
            values.append(gene.first + gene.gap * quiet(index))
        return values


def crossover(first: str, second: str, cut: int) -> tuple[str, str]:
    """Swap the tails after position `cut`. The first child has the first parent's head."""
    return first[:cut] + second[cut:], second[:cut] + first[cut:]


def order_crossover(keeper: str, donor: str, start: int, stop: int) -> str:
    """Keep positions `start` to `stop`, and fill the rest from left to right in the donor's order."""
    kept = keeper[start - 1 : stop]
    rest = "".join(entry for entry in donor if entry not in kept)
    return rest[: start - 1] + kept + rest[start - 1 :]


def flip(chromosome: str, positions: Collection[int]) -> str:
    return "".join("10"[int(bit)] if at in positions else bit for at, bit in enumerate(chromosome, 1))


def hamming(first: str, second: str) -> int:
    return sum(a != b for a, b in zip(first, second, strict=True))


def gray(index: int) -> int:
    """The reflected binary code."""
    return index ^ (index >> 1)


def mutation_chance(before: str, after: str, rate: Operand) -> Node:
    """The chance that independent flips turn one string into exactly the other."""
    flips = hamming(before, after)
    powers = ((num(rate), flips), (quiet(1 - num(rate)), len(before) - flips))
    return product(base if power == 1 else base**power for base, power in powers if power)


def shared_schema(chromosomes: Sequence[str]) -> str:
    """The bits on which all agree, with * elsewhere."""
    return "".join(column[0] if len(set(column)) == 1 else "*" for column in zip(*chromosomes, strict=True))


def matches(schema: str, chromosome: str) -> bool:
    return all(wanted in ("*", bit) for wanted, bit in zip(schema, chromosome, strict=True))
