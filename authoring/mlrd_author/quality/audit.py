"""The rules that every question must keep. Each function yields the faults that it finds."""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import sympy

from mlrd_author import catalogue
from mlrd_author.blocks import (
    Beside,
    Block,
    Bullet,
    Display,
    Figure,
    Item,
    Label,
    Para,
    Prose,
    Solution,
    Working,
    figures,
)
from mlrd_author.compose import question_blocks, solution_blocks
from mlrd_author.drawing import Drawn
from mlrd_author.engines.characters import beyond_pdftex
from mlrd_author.marking.marker import Marked, mark_question
from mlrd_author.maths.parse import parse
from mlrd_author.maths.to_text import text_of
from mlrd_author.model import Question
from mlrd_solvers.working import Step, walk

_ENGLISH = {
    "a doubled word": r"\b(?!had|that)([a-z]{2,}) \1\b(?!-)",
    "a space before punctuation": r"[a-z] [,.;?](?: |$)",
    "doubled punctuation": r"[.,;:?] ?[,;:]|(?<!\.)\.\.(?!\.)",
    "the wrong article": r"(?:^A| a) (?!uni|us[eua]|eu|one\b|and\b|or\b|is\b|in\b|at\b|as\b)[aeiou][a-z]|"
    r"\b[Aa]n (?!hour|honest|heir)[b-df-hj-np-tv-z][a-z]",
    "a plural after one": r"(?<![\d.,/:–-])(?<!and )(?<!to )(?<!or )\b1 "
    r"(?:marks|points|items|times|words|tokens|types|edges|nodes|pairs|paths|steps|days|ties)\b",
    "American spelling": r"\b(?:neighbor|behavior|color|favor|center|labeled|labeling|modeled|modeling|analyze)|"
    r"(?<=[a-z]{3})iz(?:e[sd]?|ing|ations?)\b",
}


def _prose_in(blocks: Iterable[Block]) -> Iterator[tuple[Prose, bool]]:
    """All prose, with whether it is running text."""
    for block in blocks:
        if isinstance(block, Item | Solution):
            yield from _prose_in(block.blocks)
        elif isinstance(block, Para | Bullet | Working | Display):
            yield block.prose, isinstance(block, Para | Bullet)
        elif isinstance(block, Beside):
            for item in block.items:
                if isinstance(item, Figure):
                    inside = [shape.prose for shape in item.shapes if isinstance(shape, Label)]
                else:
                    inside = [item.over, *item.head, *(cell for row in item.rows for cell in row)]
                yield from ((prose, False) for prose in (item.caption, *inside))


@lru_cache(maxsize=20_000)
def _english_faults(text: str) -> tuple[str, ...]:
    found = ((fault, re.search(pattern, text)) for fault, pattern in _ENGLISH.items())
    return tuple(f"{fault}: {text[max(hit.start() - 20, 0) : hit.end() + 20]!r}" for fault, hit in found if hit)


def _text_faults(question: Question) -> Iterator[str]:
    blocks = question_blocks(question, solution_blocks)
    for prose, running in _prose_in(blocks):
        for run in prose.runs:
            if run.kind == "maths":
                parse(run.text)
            if beyond := beyond_pdftex(run.text):
                yield f"pdfTeX cannot set {beyond}: write it as maths"
        # Formulas and cited words are not English.
        text = "".join(run.text if run.kind in ("text", "bold") else "X" for run in prose.runs) * running
        yield from _english_faults(text)
    yield from (f"in a figure, {fault} ({figure.alt[:40]})" for figure in figures(blocks) for fault in figure.faults)


def _mismarked(marked: Marked) -> str:
    return f"{marked.answer.asks!r} is marked {marked.verdict}: {marked.typed[:60]} {marked.note}"


def _marking_faults(question: Question) -> Iterator[str]:
    answers = [answer for part in question.parts for answer in part.answers]
    exact = {answer.label: answer.exact for answer in answers}
    for name, typed in (("exact", exact), ("printed", {answer.label: answer.shown for answer in answers})):
        for marked in (marked for part in mark_question(question, typed) for marked in part.answers):
            if marked.verdict != "correct":
                yield f"the {name} answer to {_mismarked(marked)}"
    for turn in range(max((len(answer.slips) for answer in answers), default=0)):
        typed = {answer.label: answer.slips[turn].value for answer in answers if turn < len(answer.slips)}
        for marked in (marked for part in mark_question(question, typed) for marked in part.answers):
            if marked.typed and marked.verdict not in ("slip", "follow-through"):
                yield f"a slip in {_mismarked(marked)}"
    for part in question.parts:
        asks = [answer.asks for answer in part.answers]
        if len(set(asks)) < len(asks):
            yield f"two answers of {part.skill} ask for the same thing: {max(asks, key=asks.count)!r}"


@cache
def _is_zero(difference: sympy.Expr) -> bool:
    return bool(sympy.simplify(sympy.expand_log(sympy.expand(difference))) == 0)


def _working_faults(drawn: Drawn) -> Iterator[str]:
    answers = drawn.draft.answers
    asked = {(step.symbol, step.formula, step.result): step for step in answers}
    for node in walk(answers):
        if isinstance(node, Step) and node not in answers and (node.symbol, node.formula, node.result) in asked:
            yield f"{node.symbol} is worked out twice, so an error in it cannot follow through: cache it on the case"
    for derivation in (derivation for script in drawn.draft.parts for derivation in script.derivations):
        for number, ((before, _), (after, _)) in enumerate(itertools.pairwise(derivation.lines), 2):
            if not _is_zero(before.value - after.value):
                yield f"line {number} of the derivation of {derivation.subject} does not follow"


def _structure_faults(question: Question) -> Iterator[str]:
    skills = {skill for topic in catalogue.topics().values() for skill in topic.skills}
    for part in question.parts:
        if part.skill not in skills:
            yield f"the skill {part.skill} is in no topic.toml"
        if not part.prompt:
            yield f"{part.skill} asks nothing"
        if part.stage == "calculate" and not any(
            other.answers for other in question.parts if other.label[:3] == part.label[:3]
        ):
            yield f"{part.skill} is a calculation with no answer to check"
        for point in part.points:
            if not re.search(r"[.?!][’”)]?$", text_of(point.prose)):
                yield f"a point of {part.skill} has no full stop: {point.text[-40:]!r}"


def audit(question: Question, drawn: Drawn) -> list[str]:
    checks = (_structure_faults(question), _text_faults(question), _marking_faults(question), _working_faults(drawn))
    return list(dict.fromkeys(itertools.chain(*checks)))
