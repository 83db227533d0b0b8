"""Seeded randomness that is the same on every machine and in every version of Python."""

import hashlib
import json
import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Stream:
    """Built on `Random.random()` alone, the one method whose output Python promises to keep."""

    def __init__(self, *key: str | int) -> None:
        self.key = key
        self._source: random.Random | None = None

    def child(self, *key: str | int) -> "Stream":
        """A fresh stream that depends on this one's key, and not on how much of it has been used."""
        return Stream(*self.key, *key)

    def unit(self) -> float:
        if self._source is None:
            digest = hashlib.sha256(json.dumps(self.key).encode()).digest()
            self._source = random.Random(int.from_bytes(digest))
        return self._source.random()

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        if high < low:
            raise ValueError(f"no integer lies from {low} to {high}")
        return low + int(self.unit() * (high - low + 1))

    def chance(self, probability: float = 0.5) -> bool:
        return self.unit() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def weighted(self, options: Sequence[T], weights: Sequence[float]) -> T:
        left = self.unit() * sum(weights)
        for option, weight in zip(options, weights, strict=True):
            left -= weight
            if left < 0:
                return option
        return options[-1]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        pool = list(options)
        return [pool.pop(self.integer(0, len(pool) - 1)) for _ in range(count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))

    def split(self, total: int, count: int, least: int = 1) -> list[int]:
        """`count` whole numbers, each at least `least`, that add up to `total`."""
        slots = total - count * least + count - 1
        bars = [-1, *sorted(self.sample(range(slots), count - 1)), slots]
        return [bars[index + 1] - bars[index] - 1 + least for index in range(count)]
