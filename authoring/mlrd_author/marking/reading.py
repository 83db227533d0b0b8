"""Reads every kind of answer as people type it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from mlrd_author.marking.expressions import LONGEST, Unreadable, read_number
from mlrd_author.model import Answer
from mlrd_solvers.discrete import NO, YES, as_partition
from mlrd_solvers.names import edge_name, in_order

_EQUALS = re.compile(r"=(?!>)|≈|≃")
_PUNCTUATION = str.maketrans("−–—‐’‘“”", "----''\"\"")
_SEPARATOR = re.compile(r"and\b|then\b|to\b|[\s,;:.&_'\"\-=>→⇒↔(){}\[\]|/]")
_GROUP_END = r"[|;/)}\]]"
_EMPTY = ("none", "no edges", "nothing", "empty", "{}", "{ }", "∅", "[]", "()")
_YES_NO = {"y": YES, "true": YES, "n": NO, "false": NO}

HOW_TO_TYPE = {
    "number": "a number",
    "vector": "a vector, as (1, 2.5)",
    "choice": "one of: {options}",
    "path": "a sequence, separated by commas, from: {options}",
    "set": "a list, or none, from: {options}",
    "edge": "an edge, as X-Y",
    "edges": "edges, as W-X, Y-Z, or none",
    "arcs": "edges, as W->X, Y->Z, or none",
    "partition": "groups, as {{W, X}}, {{Y, Z}}",
}


def how_to_type(answer: Answer) -> str:
    """Options are sorted, so that their order gives nothing away."""
    return HOW_TO_TYPE[answer.kind].format(options=", ".join(in_order(answer.options)))


def _spellings(options: Sequence[str]) -> tuple[dict[str, str], bool]:
    """Each way to type an option, longest first, and whether letter case must be kept to tell them apart."""
    cased = len({option.casefold() for option in options}) < len(set(options))
    spellings = {_folded(option, cased): option for option in options}
    initials = Counter(spelling[:1] for spelling in spellings)
    if set(options) == {YES, NO}:
        spellings |= _YES_NO
    elif max(initials.values(), default=1) == 1 and all(map(str.isalpha, initials)):
        spellings = {spelling[0]: option for spelling, option in spellings.items()} | spellings
    spellings = {
        spelling.replace("-", " "): option for spelling, option in spellings.items() if spelling[0] != "-"
    } | spellings
    return dict(sorted(spellings.items(), key=lambda pair: -len(pair[0]))), cased


def _folded(text: str, cased: bool) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).split())
    return text if cased else text.casefold()


def _names(text: str, options: Sequence[str]) -> list[str]:
    spellings, cased = _spellings(options)
    text = _folded(text, cased).replace("<->", "-")
    found, at = [], 0
    while at < len(text):
        spelling = next((spelling for spelling in spellings if text.startswith(spelling, at)), "")
        separator = _SEPARATOR.match(text, at)
        # "and" between names is a word, not the nodes A, N and D.
        is_word = (
            separator and len(separator[0]) > len(spelling) and text[at - 1 : at] == " " and separator.end() < len(text)
        )
        if spelling and not is_word:
            found.append(spellings[spelling])
            at += len(spelling)
        elif separator:
            at = separator.end()
        else:
            raise Unreadable(f"{text[at : at + 12]!r} is not one of: {', '.join(in_order(options))}")
    return found


def _top_level(text: str, separator: str) -> list[str]:
    pieces, depth = [""], 0
    for piece in re.split(f"({separator}|[()])", text):
        depth += (piece == "(") - (piece == ")")
        if not depth and re.fullmatch(separator, piece):
            pieces.append("")
        else:
            pieces[-1] += piece
    return pieces


def _entries(text: str) -> str:
    text = re.sub(r"(\^[Tt⊤]|[ᵀ'])$", "", text).replace("[", "(").replace("]", ")").strip()
    wrapped = text.startswith("(") and text.endswith(")") and len(_top_level(text, r"[,;\s]")) == 1
    return text[1:-1].strip() if wrapped else text


def _vector(text: str, answer: Answer) -> tuple[Decimal, ...]:
    length = answer.shown.count(",") + 1
    for separator in (";", r",\s+", ",", r"\s+"):
        pieces = _top_level(_entries(text), separator)
        if len(pieces) == length:
            return tuple(map(read_number, pieces))
    raise Unreadable(f"give {length} numbers, separated by commas")


def _edges(text: str, answer: Answer) -> tuple[str, ...]:
    ends = _names(text, answer.options)
    if not ends or len(ends) % 2:
        raise Unreadable("each edge needs two ends")
    directed = answer.kind == "arcs"
    return in_order({edge_name(a, b, directed=directed) for a, b in zip(ends[::2], ends[1::2], strict=True)})


def _partition(text: str, options: Sequence[str]) -> Any:
    if re.search(_GROUP_END, text):
        return as_partition([_names(block, options) for block in re.split(_GROUP_END, text)])
    blocks = [
        _names(block, options) for block in re.split(r",|\band\b" if re.search(r",|\band\b", text) else " ", text)
    ]
    # "AB, CD" is two groups, but a bare list of names is one.
    return as_partition(blocks if any(len(block) > 1 for block in blocks) else [_names(text, options)])


def read(text: str, answer: Answer) -> Any:
    """A Decimal, a tuple of them, or a discrete value in the form that the working uses."""
    if len(text) > LONGEST:
        raise Unreadable(f"it is longer than {LONGEST} characters")
    # In "189/12500 ≈ 0.0151" or "k = 0.4", the answer is what comes last.
    if not any("=" in option for option in answer.options):
        text = _EQUALS.split(text)[-1]
    text = text.strip().rstrip(".,;").strip()
    if answer.kind in ("set", "edges", "arcs") and text.lower() in _EMPTY and text not in answer.options:
        return ()
    match answer.kind:
        case "number":
            return read_number(text)
        case "vector":
            return _vector(text, answer)
        case "edges" | "arcs":
            return _edges(text, answer)
        case "partition":
            return _partition(text, answer.options)
    found = _edges(text, answer) if answer.kind == "edge" else tuple(_names(text, answer.options))
    if not found or (answer.kind in ("choice", "edge") and len(found) > 1):
        raise Unreadable("give " + how_to_type(answer))
    return found if answer.kind == "path" else in_order(set(found)) if answer.kind == "set" else found[0]
