"""Moodle's rules are from its documentation of Embedded Answers (Cloze) questions and of Moodle XML."""

import base64
import html
import re
import sqlite3
import zipfile
from fractions import Fraction
from xml.etree import ElementTree

from support import TOPICS, answers_of

from mlrd_author import make_paper

BOX = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE|MULTIRESPONSE_H|SHORTANSWER):([^}]*)\}")
ALTERNATIVE = re.compile(r"(=|%0%)((?:&#|[^#])+)(?:#(.+))?")


def alternatives(box):
    return [ALTERNATIVE.fullmatch(each).groups() for each in box[3].split("~")]


def exported(cli, *options):
    assert cli("export", "moodle", *options).status == 0
    return ElementTree.parse("build/mlrd-moodle.xml").getroot()


def test_every_topic_is_well_formed_moodle_xml(cli):
    quiz = exported(cli, "--topics", "all", "--count", 3)
    assert quiz.tag == "quiz"
    assert len(quiz.findall("question[@type='cloze']")) == 3 * len(TOPICS)
    assert quiz.find("question/category/text").text == "$course$/top/mlrd-author/hmm/calculations"
    for text in quiz.findall("question[@type='cloze']/questiontext/text"):
        boxes = list(BOX.finditer(text.text))
        assert len(boxes) == len(re.findall(r"\{\d*:[A-Z]", text.text)) > 0
        assert all("=" in [mark for mark, _, _ in alternatives(box)] for box in boxes)
    essays = quiz.findall("question[@type='essay']")
    assert len(essays) > 2 * len(TOPICS)
    assert all("Credit any of these points" in essay.find("graderinfo/text").text for essay in essays)
    pictures = 0
    for field in quiz.findall("question/*[@format='html']"):
        files = {file.get("name"): base64.b64decode(file.text) for file in field.findall("file")}
        assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', field.find("text").text)) == set(files)
        pictures += sum(ElementTree.fromstring(content).tag.endswith("svg") for content in files.values())
    assert pictures


def test_tolerances_are_relative_and_slips_are_feedback(cli):
    quiz = exported(cli, "--topics", "naive-bayes,hmm", "--count", 12, "--self-study")
    questions = [
        make_paper(seed, topics=[topic]).questions[0] for topic in ("naive-bayes", "hmm") for seed in range(12)
    ]
    smallest = 1
    for question, text in zip(questions, quiz.findall("question[@type='cloze']/questiontext/text"), strict=True):
        boxes = [box for box in BOX.finditer(text.text) if box[2] == "NUMERICAL"]
        for answer, box in zip([a for a in answers_of(question) if a.kind == "number"], boxes, strict=True):
            (_, right, _), *slips = alternatives(box)
            value, tolerance = map(Fraction, right.split(":"))
            assert abs(Fraction(answer.shown) - value) <= tolerance <= abs(value) * Fraction(13, 100)
            assert [html.unescape(why) for _, _, why in slips] == [f"You may have {slip.why}." for slip in answer.slips]
            smallest = min(smallest, abs(value) or 1)
    assert smallest < Fraction(1, 1000)


def test_a_quiz_is_private_unless_asked_otherwise(cli):
    private, public = (exported(cli, "--topics", "hmm", "--count", 1, *more) for more in ((), ("--self-study",)))
    assert private.find("question/questiontext/text").text != public.find("question/questiontext/text").text


def test_anki_cards_keep_their_ids(cli):
    def notes():
        assert cli("export", "anki", "--topics", "hmm,agreement").status == 0
        with sqlite3.connect(zipfile.ZipFile("build/mlrd.apkg").extract("collection.anki2")) as collection:
            return collection.execute("select guid, tags, flds from notes").fetchall()

    first = notes()
    assert sorted(first) == sorted(notes())
    assert len({guid for guid, _, _ in first}) == len(first)
    assert {"definition", "formula", "calculation"} <= {tag for _, tags, _ in first for tag in tags.split()}
