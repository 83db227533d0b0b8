"""The answers file: written blank with a paper, and read back filled in."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from mlrd_author.errors import InputError
from mlrd_author.marking.reading import how_to_type
from mlrd_author.model import Paper

_CODE = re.compile(r"^[\s\"]*#\s*paper:?\s+([\w.-]+)", re.IGNORECASE | re.MULTILINE)
_LINE = re.compile(
    r"(?:q\.?\s*)?(\d{1,3})\s*\(?([a-h])\)?\s*\(?([ivx]*)\)?\s*[.,]?\s*(\d{1,3})(?:\s*[=:;\t]\s*|,\s*|\s+|$)(.*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sheet:
    """`code` is the paper that the file says it belongs to. `skipped` are lines that hold no answer."""

    code: str
    typed: dict[str, str]
    skipped: tuple[str, ...]


def _blank_lines(paper: Paper) -> Iterator[str]:
    yield f"# Paper {paper.code}"
    yield "# Type each answer after its = sign: 3/8, 0.375, 1.5e-3 and sqrt(13) all work."
    yield "# Give decimals to three significant figures. Leave out whatever you did not attempt."
    for question in paper.questions:
        for part in (part for part in question.parts if part.answers):
            yield from ("", f"# Question {question.number} {part.label}")
            for answer in part.answers:
                hint = "" if answer.kind == "number" else f" [{how_to_type(answer)}]"
                yield from textwrap.wrap(answer.asks + hint, 100, initial_indent="# ", subsequent_indent="#   ")
                yield f"{answer.label} = "


def blank_sheet(paper: Paper) -> str:
    return "\n".join(_blank_lines(paper)) + "\n"


def read_sheet(text: str, name: str) -> Sheet:
    typed: dict[str, str] = {}
    skipped = []
    for number, whole in enumerate(text.splitlines(), 1):
        line = whole.partition("#")[0].replace("\u00a0", " ").replace("\u200b", "").strip()
        match = _LINE.fullmatch(line)
        if not match:
            skipped += [f"line {number}: {line[:50]}"] * bool(line.strip(',;"'))
            continue
        label, value = f"{int(match[1])}{match[2]}{match[3]}.{int(match[4])}".lower(), match[5].strip()
        if value and typed.get(label, value) not in ("", value):
            raise InputError(
                f"{name}, line {number}: {label} is answered twice, as {typed[label][:30]} and as {value[:30]}"
            )
        typed[label] = value or typed.get(label, "")
    code = _CODE.search(text)
    return Sheet(code[1] if code else "", typed, tuple(skipped))
