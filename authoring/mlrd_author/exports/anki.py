"""Anki decks of definitions, formulas and small calculations, drawn from the same parts as the papers."""

import itertools
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

import genanki

from mlrd_author.blocks import Bullet, maths
from mlrd_author.catalogue import Topic
from mlrd_author.compose import question_blocks
from mlrd_author.drawing import Order, draw
from mlrd_author.family import CALCULATE, SETUP
from mlrd_author.model import Answer, Difficulty, Question
from mlrd_author.writers.html import Html, mathjax, stylesheet

SMALL_CALCULATION = 15  # Operations.
_SEEDS_SEARCHED = 4  # Beyond the seeds asked for, so that each of a skill's parts is likely to turn up.
_STAGES = (SETUP, CALCULATE)
_HTML = Html(mathjax)
_MODEL = genanki.Model(
    1_702_113_457,
    "mlrd-author",
    fields=[{"name": "Front"}, {"name": "Back"}],
    templates=[
        {
            "name": "Card",
            "qfmt": '<div class="paper">{{Front}}</div>',
            "afmt": '{{FrontSide}}<hr id="answer"><div class="paper">{{Back}}</div>',
        }
    ],
    css=stylesheet(),
)


@dataclass(frozen=True)
class _Card:
    """`key` makes the note's id. It holds no prose, so importing again updates a card in place."""

    kind: str
    key: tuple[str | int, ...]
    front: str
    back: str


def _whole(kind: str, key: tuple[str | int, ...], drill: Question) -> _Card:
    back = (
        block for part in drill.parts for block in (*part.solution, *(Bullet(point.prose) for point in part.points))
    )
    return _Card(kind, key, _HTML.blocks(question_blocks(drill)), _HTML.blocks(back))


def _formulas(topic: Topic, skill: str, drills: Sequence[Question]) -> Iterator[_Card]:
    """A formula of the course, and not of one question, is in the early stages of several scenarios."""
    scenarios: dict[str, set[str]] = defaultdict(set)
    first: dict[str, Answer] = {}
    for drill in drills:
        for answer in (answer for part in drill.parts if part.stage in _STAGES for answer in part.answers):
            if general := answer.formula.partition(" = ")[2]:
                scenarios[general].add(drill.scenario)
                first.setdefault(general, answer)
    for general, answer in first.items():
        if len(scenarios[general]) > 1:
            context = f"<p><small>{escape(topic.title)}: {escape(topic.skills[skill])}</small></p>"
            opening = _HTML.prose(maths(answer.formula.removesuffix(general) + r"\ ?"))
            front = f"{context}<p>Which formula gives {_HTML.prose(answer.prompt)}?</p><p>{opening}</p>"
            yield _Card("formula", (general,), front, _HTML.prose(maths(general), tall=True))


def _cards(topic: Topic, skill: str, seeds: range, difficulty: Difficulty) -> Iterator[_Card]:
    drills = []
    for seed, stage in itertools.product(range(seeds.start, seeds.stop + _SEEDS_SEARCHED), _STAGES):
        drill, drawn = draw(Order(topic, seed, difficulty, skill, stage=stage))
        name = drawn.draft.plan.slots[0].spec.name
        drills.append(drill)
        if drill.arithmetic <= SMALL_CALCULATION:
            if drill.parts[0].stage == SETUP and any(part.points for part in drill.parts):
                yield _whole("definition", (name,), drill)
            elif seed in seeds and any(part.answers for part in drill.parts):
                yield _whole("calculation", (name, seed, difficulty), drill)
    yield from _formulas(topic, skill, drills)


def write_deck(
    path: Path, topics: Sequence[Topic], seeds: range, difficulty: Difficulty, advance: Callable[[int], None]
) -> None:
    decks = []
    for topic in topics:
        deck = genanki.Deck(2**30 + zlib.crc32(topic.id.encode()) % 2**30, f"mlrd-author::{topic.title}")
        cards: dict[str, _Card] = {}
        for skill in topic.skills:
            for card in _cards(topic, skill, seeds, difficulty):
                guid = genanki.guid_for(topic.id, card.kind, *card.key)
                if cards.setdefault(guid, card) is card:
                    deck.add_note(genanki.Note(_MODEL, [card.front, card.back], tags=[skill, card.kind], guid=guid))
        decks.append(deck)
        advance(1)
    genanki.Package(decks).write_to_file(path)
