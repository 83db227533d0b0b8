"""Moodle XML: calculations as cloze questions, and discussion as essays with their marking points."""

import base64
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path
from xml.etree import ElementTree as xml

from mlrd_author import catalogue, parallel
from mlrd_author.blocks import Block, Figure
from mlrd_author.compose import prompt_with_marks, question_blocks, solution_blocks
from mlrd_author.drawing import Order, draw
from mlrd_author.exports.cloze import boxes
from mlrd_author.marking.bounds import evaluate
from mlrd_author.model import Difficulty, Question
from mlrd_author.writers.html import Html, mathjax
from mlrd_author.writers.svg import svg

_CLOZE_PER_ESSAY = 10  # Each skill gets an essay for every so many variants.
_TYPING = "<p><em>Type numbers as decimals, to three significant figures.</em></p>"


class _Field:
    """A piece of HTML, with the figures that it refers to as attached files."""

    def __init__(self) -> None:
        self._files: list[str] = []
        self.html = Html(mathjax, self._image)

    def _image(self, figure: Figure) -> str:
        self._files.append(svg(figure, standalone=True))
        return f'<img src="@@PLUGINFILE@@/figure-{len(self._files)}.svg" alt="{escape(figure.alt)}">'

    def attach(self, parent: xml.Element, tag: str, text: str) -> None:
        field = xml.SubElement(parent, tag, format="html")
        xml.SubElement(field, "text").text = text
        for number, content in enumerate(self._files, 1):
            file = xml.SubElement(field, "file", name=f"figure-{number}.svg", path="/", encoding="base64")
            file.text = base64.b64encode(content.encode()).decode()


def _attach_blocks(parent: xml.Element, tag: str, blocks: Sequence[Block]) -> None:
    field = _Field()
    field.attach(parent, tag, field.html.blocks(blocks))


def _question(kind: str, tag: str, text: str) -> xml.Element:
    element = xml.Element("question", type=kind)
    xml.SubElement(xml.SubElement(element, tag), "text").text = text
    return element


def _category(*names: str) -> xml.Element:
    return _question("category", "category", "/".join(("$course$/top/mlrd-author", *names)))


def _cloze(question: Question, name: str) -> xml.Element:
    field, bounds = _Field(), evaluate(question.working)
    html = field.html
    pieces = [html.blocks(question.stem), _TYPING]
    last = max(index for index, part in enumerate(question.parts) if part.answers)
    for part in question.parts[: last + 1]:
        label = f"<p><strong>{part.label}</strong>{'' if part.answers else ' (not marked here)'}</p>"
        pieces += [html.blocks(part.before), label, html.blocks([*part.lead, *prompt_with_marks(part)])]
        weights = {label: max(1, group.marks // len(group.answers)) for group in part.groups for label in group.answers}
        pieces += [
            f"<p>{html.prose(each.prompt)}: {boxes(each, bounds, weights[each.label])}</p>" for each in part.answers
        ]
    element = _question("cloze", "name", name)
    field.attach(element, "questiontext", "\n".join(pieces))
    worked = _Field()
    solutions = (f"<h4>{part.label}</h4>{worked.html.blocks(part.solution)}" for part in question.parts if part.answers)
    worked.attach(element, "generalfeedback", "\n".join(solutions))
    return element


def _essay(drill: Question, name: str) -> xml.Element:
    element = _question("essay", "name", name)
    _attach_blocks(element, "questiontext", question_blocks(drill))
    settings = {
        "defaultgrade": drill.marks,
        "responseformat": "editor",
        "responserequired": 1,
        "responsefieldlines": 15,
    }
    for tag, value in settings.items():
        xml.SubElement(element, tag).text = str(value)
    _attach_blocks(element, "graderinfo", [block for part in drill.parts for block in solution_blocks(part)])
    return element


def _elements(topic: catalogue.Topic, seeds: range, difficulty: Difficulty, secret: str) -> Iterator[xml.Element]:
    # A private paper's numbers must not turn up in a quiz with the same seed.
    variant = secret and secret + "moodle"
    yield _category(topic.id, "calculations")
    for number, seed in enumerate(seeds, 1):
        question = draw(Order(topic, seed, difficulty), 1, variant)[0]
        yield _cloze(question, f"{topic.title} {number:03}")
    yield _category(topic.id, "discussion")
    for skill in topic.skills:
        for number, seed in enumerate(seeds[::_CLOZE_PER_ESSAY], 1):
            drill = draw(Order(topic, seed, difficulty, skill, stage="critique"), 1, variant)[0]
            if any(part.points for part in drill.parts):
                yield _essay(drill, f"{skill} {number:03}")


def _topic_xml(topic: str, seeds: range, difficulty: Difficulty, secret: str) -> str:
    return "".join(
        xml.tostring(each, "unicode") + "\n" for each in _elements(catalogue.topic(topic), seeds, difficulty, secret)
    )


def write_bank(
    path: Path,
    topics: Sequence[catalogue.Topic],
    seeds: range,
    difficulty: Difficulty,
    secret: str,
    advance: Callable[[int], None],
) -> None:
    work = partial(_topic_xml, seeds=seeds, difficulty=difficulty, secret=secret)
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
        for written in parallel.spread(work, [topic.id for topic in topics]):
            file.write(written)
            advance(1)
        file.write("</quiz>\n")
