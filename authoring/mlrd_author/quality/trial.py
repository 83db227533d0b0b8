"""Draws a batch of seeds, and records what `stress` needs to know of each."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from mlrd_author import catalogue
from mlrd_author.blocks import Block, Document, Heading
from mlrd_author.compose import question_blocks, solution_blocks
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import BuildError
from mlrd_author.model import Difficulty, Question
from mlrd_author.quality.audit import audit
from mlrd_author.recipe import digest
from mlrd_author.writers.text import wording

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
MOST_PAGES = 2
_THOROUGH_EVERY = 10


@dataclass
class Trial:
    seed: int
    faults: list[str] = field(default_factory=list)
    scenario: str = ""
    parts: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    numbers: str = ""
    fingerprint: str = ""
    arithmetic: int = 0
    words: int = 0
    seconds: float = 0.0
    pages: int = 0
    rejections: Counter[str] = field(default_factory=Counter)
    answers: dict[str, str] = field(default_factory=dict)
    slips: frozenset[str] = frozenset()


def _variants(order: Order) -> list[str]:
    """A student's numbers for the same parts, and a drill of one skill. The seed takes each skill in turn."""
    skills = list(order.topic.skills)
    drill = Order(order.topic, order.seed, order.difficulty, skills[order.seed // _THOROUGH_EVERY % len(skills)])
    faults = [f"for a student: {fault}" for fault in audit(*draw(order, 1, "student"))]
    return faults + [f"in a drill of {drill.skill}: {fault}" for fault in audit(*draw(drill))]


def _try(order: Order) -> tuple[Trial, Question | None]:
    trial, started = Trial(order.seed), time.process_time()
    try:
        question, drawn = draw(order)
        trial.seconds = time.process_time() - started
        trial.faults = audit(question, drawn)
        if order.seed % _THOROUGH_EVERY == 0:
            trial.faults += _variants(order)
    except BuildError as error:
        trial.faults.append(re.sub(r", seed \d+", "", str(error)))
        return trial, None
    text, family = wording(question), order.topic.family
    answers = [answer for part in question.parts for answer in part.answers]
    trial.scenario, trial.arithmetic, trial.rejections = (question.scenario, question.arithmetic, drawn.rejections)
    trial.parts = tuple(slot.spec.name for slot in drawn.draft.plan.slots)
    trial.skills = tuple(part.skill for part in question.parts)
    trial.numbers = digest(
        12, *_NUMBER.findall(text), *(answer.exact for answer in answers if answer.kind in ("number", "vector"))
    )
    trial.fingerprint = family.fingerprint(drawn.draft.case) if family.fingerprint else ""
    trial.words = len(re.findall(r"[A-Za-z]{2,}", text))
    names = dict(zip("abcdefgh", trial.parts, strict=False))
    for part in question.parts:
        for index, answer in enumerate(part.answers, 1):
            # A choice is recorded by its place among the options, as names vary with the scenario.
            value = f"option {answer.options.index(answer.exact) + 1}" if answer.kind == "choice" else answer.exact
            trial.answers[f"{names[part.label[1]]}{part.label[3:]}, answer {index}"] = value
    trial.slips = frozenset(re.sub(r"[0-9]+", "n", slip.why)[:40] for answer in answers for slip in answer.slips)
    return trial, question


def _sheet(question: Question, seed: int, blocks: tuple[Block, ...]) -> Document:
    return Document(f"seed {seed}", (Heading("1", question.title), *blocks), f"seed {seed}")


def _typeset(drawn: Sequence[tuple[Trial, Question]]) -> None:
    """Sets the batch at once, and halves it to find the seeds behind any fault."""
    from mlrd_author.engines import pages
    from mlrd_author.engines.choice import typeset

    sides = [
        (trial, question, side)
        for trial, question in drawn
        for side in (question_blocks(question), question_blocks(question, solution_blocks))
    ]
    documents = [_sheet(question, trial.seed, side) for trial, question, side in sides]
    try:
        done = typeset(documents, "auto")
        faults = done.faults + ([] if done.engine == "builtin" else typeset(documents, "builtin").faults)
        for (trial, _), count in zip(drawn, pages.page_counts(done.pdf)[::2], strict=True):
            trial.pages = count
    except BuildError as error:
        faults = [str(error)]
    if faults and len(drawn) > 1:
        _typeset(drawn[: len(drawn) // 2])
        _typeset(drawn[len(drawn) // 2 :])
    elif faults:
        drawn[0][0].faults += [re.sub(r" at lines.*", "", fault) for fault in faults]


def run_batch(seeds: Sequence[int], topic: str, difficulty: Difficulty, typeset: bool) -> list[Trial]:
    found = catalogue.topic(topic)
    _ = found.family  # Loading is no part of a draw's time.
    tried = [_try(Order(found, seed, difficulty)) for seed in seeds]
    drawn = [(trial, question) for trial, question in tried if question is not None]
    if typeset and drawn:
        _typeset(drawn)
    for trial, _ in tried:
        trial.faults += [f"the question takes {trial.pages} pages"] * (trial.pages > MOST_PAGES)
    return [trial for trial, _ in tried]
