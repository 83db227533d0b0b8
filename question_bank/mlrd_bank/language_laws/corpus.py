"""Draws an imaginary corpus, so that every figure in a question describes the same body of text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from mlrd_author.authoring import Stream, require
from mlrd_solvers.language_laws import stem, tokenise

STOP_WORDS = tuple("a an and at by for from in is of on the to was with".split())  # noqa: SIM905
_CHOICE = re.compile(r"\[([^]]*)\]")


def figures(value: float, kept: int) -> int:
    """A whole number with that many significant figures."""
    return round(round(value, kept - 1 - math.floor(math.log10(value))))


@dataclass(frozen=True)
class Corpus:
    """Its true exponents are in hundredths. They are printed only where no part asks for a fit."""

    tokens: int
    types: int
    hapaxes: int
    top_frequency: int
    zipf_k: int
    alpha: int
    heaps_k: int
    beta: int

    def line(self, rank: float) -> float:
        return self.zipf_k / math.pow(rank, self.alpha / 100)

    def frequency(self, rank: float) -> int:
        """Zipf's line in the middle ranks, flattened at the head, and sagging to the hapaxes at the tail."""
        last_repeated = self.types - self.hapaxes
        bend = math.pow(self.zipf_k / self.top_frequency, 200 / self.alpha) - 1
        sag = math.pow(1.5 / self.line(last_repeated), (rank / last_repeated) ** 2)
        return max(round(self.line(math.sqrt(rank**2 + bend)) * sag), 1)

    def vocabulary(self, tokens: float) -> float:
        return self.heaps_k * math.pow(tokens, self.beta / 100)


def jitter(data: Stream, value: float, percent: int) -> int:
    return round(value * (1 + data.integer(-100 * percent, 100 * percent) / 10_000))


def draw_corpus(tokens: int, data: Stream) -> Corpus:
    """Sizes are typical of English: the commonest word is about 6% of the text, and the hundredth 0.1%."""
    alpha, beta = data.integer(104, 122), data.integer(45, 58)
    zipf_k = figures(jitter(data, tokens / 1000 * math.pow(100, alpha / 100), 8), 2)
    heaps_k = round(jitter(data, 26 * math.sqrt(tokens), 15) / math.pow(tokens, beta / 100))
    types = figures(jitter(data, heaps_k * math.pow(tokens, beta / 100), 1), 3)
    hapaxes, top = figures(jitter(data, 0.46 * types, 12), 3), figures(jitter(data, 0.058 * tokens, 14), 3)
    corpus = Corpus(tokens, types, hapaxes, top, zipf_k, alpha, heaps_k, beta)
    require(corpus.line(types - hapaxes) > 2.1, "a tail that sags below the line")
    return corpus


def draw_passage(sentences: Sequence[str], length: int, data: Stream) -> str:
    """A passage in which words repeat, and which both lower-casing and stemming change."""

    def attempt() -> str:
        chosen = sorted(data.sample(range(len(sentences)), length))
        return _CHOICE.sub(lambda found: data.pick(found[1].split("|")), " ".join(sentences[at] for at in chosen))

    def teaches(passage: str) -> bool:
        words = tokenise(passage)
        types = set(words)
        repeated = sum(words.count(word) > 1 for word in types)
        return repeated > 1 and len(set(tokenise(passage, keep_case=True))) > len(types) > len(set(map(stem, types)))

    passage = next(filter(teaches, (attempt() for _ in range(40))), "")
    require(passage, "a passage that preprocessing changes")
    return passage
