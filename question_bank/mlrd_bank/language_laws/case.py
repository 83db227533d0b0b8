"""A scenario's words, one question's corpus, and the fitted laws that its parts share."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mlrd_author.authoring import Scenario
from mlrd_solvers import language_laws as laws
from mlrd_solvers.language_laws import Base, Heaps, LogLine, Tally, Zipf
from mlrd_solvers.working import Node, Step, dec, hundredths, num

from .corpus import Corpus

Source = Literal["unused", "given", "two points", "plot", "least squares"]


class Archive(Scenario, frozen=True):
    story: str
    document: str
    documents: str
    tool: str
    classes: tuple[str, str]
    top: str
    middling: str
    rare: str
    forms: tuple[str, ...]
    novelties: str
    errors: str
    writer: str
    writers: tuple[str, str]
    language: str
    sister: str
    overstemmed: str
    cased: str
    stopped: str
    stock: str
    drift: str
    sentences: tuple[str, ...]


def two_places(value: float) -> Node:
    return hundredths(round(100 * value))


@dataclass(frozen=True)
class Case:
    """`observed` holds (rank, frequency) and `sample` is (tokens, types) for the start of the corpus."""

    scenario: Archive
    corpus: Corpus
    passage: str
    observed: tuple[tuple[int, int], ...]
    sample: tuple[int, int]
    zipf_source: Source
    heaps_source: Source
    heaps_base: Base
    mentions_types: bool
    mentions_shift: bool
    shift_symbol: str

    @property
    def plain_law(self) -> str:
        return "Zipf's law with no rank shift" if self.mentions_shift else "Zipf's law"

    @cached_property
    def tally(self) -> Tally:
        return laws.tally(laws.tokenise(self.passage))

    @cached_property
    def zipf_logs(self) -> list[tuple[Node, Node]]:
        return [(two_places(math.log10(rank)), two_places(math.log10(count))) for rank, count in self.observed]

    @cached_property
    def zipf_line(self) -> LogLine:
        if self.zipf_source == "least squares":
            return laws.least_squares(self.zipf_logs, "10")
        return laws.line_through(self.zipf_logs[0], self.zipf_logs[-1], "10")

    @cached_property
    def zipf_steps(self) -> tuple[Step, Step]:
        """k and alpha, as the candidate finds them."""
        if self.zipf_source == "two points":
            return laws.zipf_two_point(self.observed[0], self.observed[-1])
        return self.zipf_line.zipf()

    @cached_property
    def zipf(self) -> Zipf:
        if self.zipf_source == "given":
            return Zipf(num(self.corpus.zipf_k), hundredths(self.corpus.alpha), None, self.shift_symbol)
        return Zipf(*self.zipf_steps, None, self.shift_symbol)

    @cached_property
    def heaps_logs(self) -> list[tuple[Node, Node]]:
        """Two points on the line, at round values of log N."""
        base, places = (math.e, ("9", "13")) if self.heaps_base == "e" else (10, ("4", "5.5"))
        return [(dec(x), two_places(math.log(self.corpus.vocabulary(base ** float(x)), base))) for x in places]

    @cached_property
    def heaps_line(self) -> LogLine:
        return laws.line_through(self.heaps_logs[0], self.heaps_logs[1], self.heaps_base)

    @cached_property
    def heaps_steps(self) -> tuple[Step, Step]:
        """K and beta, as the candidate finds them."""
        if self.heaps_source == "two points":
            return laws.heaps_two_point(self.sample, (self.corpus.tokens, self.corpus.types))
        return self.heaps_line.heaps()

    @cached_property
    def heaps(self) -> Heaps:
        if self.heaps_source == "given":
            return Heaps(num(self.corpus.heaps_k), hundredths(self.corpus.beta))
        return Heaps(*self.heaps_steps)
