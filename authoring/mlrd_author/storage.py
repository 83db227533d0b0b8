"""Reads `mark-scheme.json`: one paper, or a class's sheets."""

import mmap
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from mlrd_author.errors import InputError
from mlrd_author.marking.bounds import evaluate
from mlrd_author.model import FORMAT, Paper, Question, Student

LARGEST_FILE = 2**31


class _Outline(msgspec.Struct):
    format: int
    code: str
    student: Student | None = None
    sheets: tuple[msgspec.Raw, ...] = ()


@dataclass(frozen=True)
class Stored:
    """A paper that is decoded only when it is wanted, as a class has many."""

    code: str
    student: Student | None
    encoded: msgspec.Raw
    source: str

    def paper(self) -> Paper:
        try:
            paper = msgspec.json.decode(self.encoded, type=Paper)
            for question in paper.questions:
                _verify(question)
        except (msgspec.DecodeError, RecursionError, LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{self.source} is damaged, or is not a mark scheme ({error}); build it again") from None
        return paper


def _verify(question: Question) -> None:
    working = question.working
    if any(not 0 <= arg < index for index, operation in enumerate(working) for arg in operation.args):
        raise ValueError("its working is out of order")
    bounds = evaluate(working)
    answers = [answer for part in question.parts for answer in part.answers]
    if len({answer.node for answer in answers}) < len(answers):
        raise ValueError("two answers share their working")
    for answer in answers:
        shape = {"number": "Span", "vector": "tuple"}.get(answer.kind, "frozenset")
        nodes = (answer.node, *(slip.node for slip in answer.slips))
        if not working[answer.node].names or any(node < 0 or type(bounds[node]).__name__ != shape for node in nodes):
            raise ValueError(f"{answer.label} does not fit its working")
    if not all(group.answers for part in question.parts for group in part.groups):
        raise ValueError("a group has no answers")


def class_file(code: str, sheets: Iterable[bytes]) -> Iterator[bytes]:
    """A class's JSON, a piece at a time."""
    yield b'{"format":%d,"code":%b,"sheets":[' % (FORMAT, msgspec.json.encode(code))
    for index, sheet in enumerate(sheets):
        yield (b",\n" if index else b"\n") + sheet
    yield b"\n]}\n"


def stored(paper: Paper) -> Stored:
    return Stored(paper.code, paper.student, msgspec.Raw(msgspec.json.encode(paper)), paper.code)


def names_a_file(source: str) -> bool:
    """Whether text is meant as a path, and not as a code."""
    return source.lower().endswith(".json") or Path(source).name != source or os.path.exists(source)  # noqa: PTH110


def load(path: Path) -> list[Stored]:
    """`path` is a mark-scheme.json, or the folder that holds one."""
    path = path / "mark-scheme.json" if path.is_dir() else path
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is larger than the limit of {LARGEST_FILE // 2**30} GB")
        with path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        content = content[3:] if content[:3] == "\ufeff".encode() else content
        outline = msgspec.json.decode(content, type=_Outline)
        if outline.format != FORMAT:
            raise InputError(
                f"{path} is in format {outline.format}, and this version reads format {FORMAT}; upgrade mlrd-author"
            )
        sheets = outline.sheets or (msgspec.Raw(content),)
        heads = [msgspec.json.decode(sheet, type=_Outline) for sheet in outline.sheets] or [outline]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (msgspec.DecodeError, RecursionError, ValueError) as error:
        raise InputError(f"{path} is cut short, or is not a mark-scheme.json ({error})") from None
    return [Stored(head.code, head.student, sheet, str(path)) for head, sheet in zip(heads, sheets, strict=True)]
