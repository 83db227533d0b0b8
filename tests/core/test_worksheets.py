import json
import re
from pathlib import Path

import pytest
from support import answers_of, pdf_pages, pdf_text

from mlrd_author import make_paper, open_paper
from mlrd_author.writers.text import wording

SHEET = ("worksheet", "--seed", 1, "--skills", "hmm.viterbi:3,evaluation.sign-test:2")


@pytest.mark.parametrize("engine", ["latex", "builtin"])
def test_drills_with_a_key_in_a_separate_file(cli, engine):
    folder = cli(*SHEET, "--title", "Supervision 2", "--engine", engine).folder
    questions = open_paper(folder).questions
    assert [question.parts[0].skill for question in questions] == ["hmm.viterbi"] * 3 + ["evaluation.sign-test"] * 2
    assert len({wording(question) for question in questions}) == 5
    paper, scheme = pdf_text(folder / "paper.pdf"), pdf_pages(folder / "mark-scheme.pdf")
    assert "Supervision 2" in paper
    assert "Part (" not in paper
    assert "Key of final answers" in scheme[0]
    assert re.match(r"\s*1\s+Hidden Markov models", scheme[1])


@pytest.mark.parametrize("engine", ["latex", "builtin"])
def test_space_blanks_and_large_print_take_more_room_and_ask_the_same(cli, engine):
    plain = cli(*SHEET, "--engine", engine).folder
    for option in ("--space", "--large-print"):
        folder = cli(*SHEET, option, "--blanks", "--engine", engine, "--out", option[2:]).folder
        assert folder.name == plain.name
        assert len(pdf_pages(folder / "paper.pdf")) > len(pdf_pages(plain / "paper.pdf"))
        assert r"\blankcell &" in (folder / "paper.tex").read_text()


def test_a_worked_example_comes_first_and_answers_no_exercise(cli):
    folder = cli(*SHEET, "--example").folder
    paper, text = open_paper(folder), pdf_text(folder / "paper.pdf")
    keys = [[answer.exact for answer in answers_of(each)] for each in (*paper.examples, *paper.questions)]
    assert len(paper.examples) == 2
    assert not any(key in keys[2:] for key in keys[:2])
    assert text.index("Worked example") < text.index("1  ", text.index("Worked example"))
    assert "Credit any" not in text
    assert open_paper(paper.code) == paper


@pytest.mark.parametrize(
    ("which", "minutes"),
    [(("--topics", "hmm"), 20), (("--topics", "hmm,networks"), 90), (("--skills", "hmm.viterbi,hmm.joint"), 45)],
)
def test_minutes_of_work(cli, which, minutes):
    paper = open_paper(cli("worksheet", "--seed", 2, *which, "--minutes", minutes, "--engine", "builtin").folder)
    assert minutes - 9 <= 1.8 * sum(question.marks for question in paper.questions) <= minutes + 3


def test_a_paper_file_keeps_one_question_and_redraws_another(cli):
    file = 'Title = "Lent mock"\nrubric = "Answer either."\nanswer = 1\nseed = 7\n'
    file += '[[question]]\ntopic = "hmm"\n[[question]]\ntopic = "Networks"\nseed = {}\n'
    papers = []
    for seed in (7, 8):
        Path("paper.toml").write_text(file.format(seed))
        papers.append(open_paper(folder := cli("build", "paper.toml").folder))
    liked = next(question for question in make_paper(7).questions if question.topic == "hmm")
    assert wording(papers[0].questions[0]) == wording(papers[1].questions[0]) == wording(liked)
    assert wording(papers[0].questions[1]) != wording(papers[1].questions[1])
    assert re.search(r"36 minutes\s+Lent mock\s+Answer either", pdf_text(folder / "paper.pdf"))
    cli("check", folder.name).refused("mark-scheme.json")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("titel = 'x'", "unknown field `titel`"),
        ("seed = ", "Invalid value"),
        ("title = 'x'", "lists no topics"),
        ("topics = 'hmm'\nanswer = 2", "answer is 2"),
    ],
)
def test_a_bad_paper_file_names_the_cause(cli, text, why):
    Path("paper.toml").write_text(text)
    cli("build", "paper.toml").refused("paper.toml", why)


def test_a_new_family_works_everywhere(cli):
    assert cli("new", "my-screening").status == 0
    cli("new", "my-screening").refused("exists already")
    cli("new", "hmm").refused("taken")
    own = ("--bank", "my-screening")
    folder = cli("build", "--seed", 1, "--topics", "my-screening,hmm", *own).folder
    Path("mine.txt").write_text("\n".join(f"{a.label} = {a.shown}" for a in answers_of(*open_paper(folder).questions)))
    result = json.loads(cli("check", folder.name, "mine.txt", "--json", *own).out)
    assert result["score"] == result["out_of"]
    assert cli("stress", "my-screening", "--count", 12, *own).status == 0


def test_stress_reports_a_fault_with_its_line(cli):
    cli("new", "faulty")
    parts = Path("faulty/parts.py")
    parts.write_text(parts.read_text().replace("{cost}", "{price}"))
    ran = cli("stress", "faulty", "--count", 4, "--bank", "faulty")
    assert ran.status == 1
    assert re.search(r"FAULT: .*placeholder 'price'.*parts.py, line \d+", ran.out)
