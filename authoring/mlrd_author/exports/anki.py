"""Anki decks of definitions, formulas and small calculations, drawn from the same parts as the papers."""

import itertools
import zlib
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
from mlrd_author.model import Difficulty, Question
from mlrd_author.writers.html import Html, mathjax, stylesheet

SMALL_CALCULATION = 15  # Operations.
_SEEDS_SEARCHED = 2  # Beyond the seeds asked for, so that each of a skill's parts is likely to turn up.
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
    """`key` makes the note's id. It holds no wording, so importing again updates a card in place."""

    kind: str
    key: tuple[str | int, ...]
    front: str
    back: str


def _whole(kind: str, key: tuple[str | int, ...], drill: Question) -> _Card:
    back = (
        block for part in drill.parts for block in (*part.solution, *(Bullet(point.prose) for point in part.points))
    )
    return _Card(kind, key, _HTML.blocks(question_blocks(drill)), _HTML.blocks(back))


def _formulas(topic: Topic, skill: str, name: str, drill: Question) -> Iterator[_Card]:
    seen = set()
    for answer in (answer for part in drill.parts for answer in part.answers if answer.formula):
        # A table's cells share one formula, which needs only one card.
        shape = "".join(filter(str.isalpha, answer.formula.partition(" = ")[2].split(r"\text")[0]))
        if shape not in seen:
            seen.add(shape)
            context = f"<p><small>{escape(topic.title)}: {escape(topic.skills[skill])}</small></p>"
            front = f"{context}<p>Give the formula for {_HTML.prose(answer.prompt)}.</p>"
            yield _Card("formula", (name, len(seen)), front, _HTML.prose(maths(answer.formula), tall=True))


def _cards(topic: Topic, skill: str, seeds: range, difficulty: Difficulty) -> Iterator[_Card]:
    for seed, stage in itertools.product(range(seeds.start, seeds.stop + _SEEDS_SEARCHED), (SETUP, CALCULATE)):
        drill, drawn = draw(Order(topic, seed, difficulty, skill, stage=stage))
        name = drawn.draft.plan.slots[0].spec.name
        if drill.arithmetic <= SMALL_CALCULATION:
            if drill.parts[0].stage == SETUP and any(part.points for part in drill.parts):
                yield _whole("definition", (name,), drill)
            elif seed in seeds and any(part.answers for part in drill.parts):
                yield _whole("calculation", (name, seed, difficulty), drill)
        yield from _formulas(topic, skill, name, drill)


def write_deck(
    path: Path, topics: Sequence[Topic], seeds: range, difficulty: Difficulty, advance: Callable[[int], None]
) -> None:
    decks = []
    for topic in topics:
        deck = genanki.Deck(2**30 + zlib.crc32(topic.id.encode()) % 2**30, f"mlrd-author::{topic.title}")
        notes: dict[str, genanki.Note] = {}
        backs = set()
        for skill in topic.skills:
            for card in _cards(topic, skill, seeds, difficulty):
                guid = genanki.guid_for(topic.id, card.kind, *card.key)
                if guid not in notes and card.back not in backs:
                    notes[guid] = genanki.Note(_MODEL, [card.front, card.back], tags=[skill, card.kind], guid=guid)
                    backs.add(card.back)
        for note in notes.values():
            deck.add_note(note)
        decks.append(deck)
        advance(1)
    genanki.Package(decks).write_to_file(path)
