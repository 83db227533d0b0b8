"""Names of states, words, nodes and edges: their order, and their form inside a formula."""

import re
from collections.abc import Iterable

_DIGITS = re.compile(r"([0-9]+)")
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "%&#_${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
EDGE, ARC = "-", "->"


def tex(name: object) -> str:
    """A name as upright text inside a formula. Whatever it holds stays text."""
    return r"\text{" + str(name).translate(_ESCAPES) + "}"


def tex_word(word: object) -> str:
    """A cited word, in italics, inside a formula."""
    return r"\textit{" + str(word).translate(_ESCAPES) + "}"


def natural(name: str) -> list[str | int]:
    """A sort key that puts "2" before "10"."""
    return [int(piece) if index % 2 else piece for index, piece in enumerate(_DIGITS.split(name))]


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=natural))


def edge_name(first: str, second: str, *, directed: bool = False) -> str:
    """ "A-B" whichever end comes first, or "A->B" for a directed edge."""
    return first + ARC + second if directed else EDGE.join(in_order((first, second)))
