"""Short forms of a user's names, lists and numbers."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from mlrd_author.blocks import Prose
from mlrd_author.maths.numbers import is_whole
from mlrd_author.prose import say
from mlrd_solvers.working import Node, num


def shortened(name: str, longest: int = 24) -> str:
    return name if len(name) <= longest else name[: longest - 3] + "..."


def listed(entries: Sequence[Any], most: int = 24) -> Prose:
    if len(entries) <= most:
        return say("{entries}", entries=list(entries) or "none")
    return say("{shown:commas} and {more} more", shown=list(entries[:most]), more=len(entries) - most)


def whole_if_possible(value: Fraction | Node) -> Fraction | Node | int:
    """A whole number goes into the JSON as 3, where a fraction would go as "3"."""
    return int(value) if is_whole(num(value).result) else value
