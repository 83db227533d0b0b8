"""The answers file: written blank with a paper, and read back filled in."""

import itertools
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from mlrd_author.errors import InputError
from mlrd_author.marking.reading import how_to_type
from mlrd_author.model import Paper

_CODE = re.compile(r"^[\s\"]*#\s*paper:?[ \t]+\(?((?:\d+|p)-[\w.-]*\w)", re.IGNORECASE | re.MULTILINE)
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


def prompts(paper: Paper) -> dict[str, str]:
    """What each label asks for, and how to type it."""
    answers = (answer for question in paper.questions for part in question.parts for answer in part.answers)
    return {answer.label: answer.asks + f" [{how_to_type(answer)}]" * (answer.kind != "number") for answer in answers}


def sheet_text(code: str, asked: Mapping[str, str]) -> str:
    lines = [
        f"# Paper {code or '(put the identifier from the foot of your sheet here)'}",
        "# Type each answer after its = sign, as a fraction, a decimal or a short expression.",
        "# Give decimals to three significant figures. Leave out whatever you did not attempt.",
    ]
    for _, labels in itertools.groupby(asked, lambda label: label.partition(".")[0]):
        lines.append("")
        for label in labels:
            lines += [*textwrap.wrap(asked[label], 100, initial_indent="# ", subsequent_indent="#   "), f"{label} = "]
    return "\n".join(lines) + "\n"


def blank_sheet(paper: Paper) -> str:
    return sheet_text(paper.code, prompts(paper))


def stray_lines(sheet: Sheet, paper: Paper) -> list[str]:
    """Whatever in a file was not marked, so that nothing is dropped in silence."""
    known = prompts(paper)
    return [
        *sheet.skipped,
        *(
            f"{label}, which this paper does not ask"
            for label, text in sheet.typed.items()
            if text and label not in known
        ),
    ]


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
