import json
from pathlib import Path

import msgspec
import pytest
from support import answers_of

from mlrd_author import check_answers, make_paper
from mlrd_author.marking.sheet import blank_sheet


@pytest.fixture(scope="module")
def paper():
    return make_paper(7)


def filled(paper, **changes):
    text = blank_sheet(paper)
    for answer in answers_of(*paper.questions):
        text = text.replace(f"\n{answer.label} = \n", f"\n{answer.label} = {changes.get(answer.label, answer.shown)}\n")
    return text


def test_the_printed_answers_earn_full_marks_however_the_paper_is_named(cli, paper):
    Path("mine.txt").write_text(filled(paper))
    Path("mark-scheme.json").write_bytes(msgspec.json.encode(paper))
    out_of = sum(group.marks for question in paper.questions for part in question.parts for group in part.groups)
    for named in ([paper.code], ["mark-scheme.json"], ["."], ["--seed", 7]):
        result = json.loads(cli("check", *named, "mine.txt", "--json").out)
        assert (result["score"], result["out_of"]) == (out_of, out_of)
        assert {each["verdict"] for each in result["answers"]} == {"correct"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(cli, paper, encoding):
    text = "My answers\r\n\r\n" + "\r\n".join(
        f"{a.label.upper()}:\t{a.shown}  # é" for a in answers_of(*paper.questions)
    )
    Path("mine.txt").write_bytes(text.encode(encoding))
    result = json.loads(cli("check", paper.code, "mine.txt", "--json").out)
    assert (result["score"], result["skipped"]) == (result["out_of"], ["line 1: My answers"])


def test_the_report_names_the_slip_the_first_wrong_step_and_a_drill(cli, paper):
    part, answer = next(
        (p, a) for q in paper.questions for p in q.parts for a in p.answers if a.slips and a.kind == "number"
    )
    Path("mine.txt").write_text(filled(paper, **{answer.label: answer.slips[0].value}))
    report = " ".join(cli("check", paper.code, "mine.txt").out.split())
    assert f"Your first wrong step is {answer.label}" in report
    assert "You have " + " ".join(answer.slips[0].why.split()[:3]) in report
    assert "Tick the points that you made" in report
    command = report.partition("Drill them with: mlrd-author ")[2].split()
    assert command == ["worksheet", "--skills", f"{part.skill}:2"]
    assert cli(*command).status == 0


def test_with_no_file_the_answers_are_asked_for_and_the_points_ticked(cli, paper):
    first = paper.questions[0]
    typed = [answer.shown for answer in answers_of(first)] + ["done"] + ["1 2 3 4 5 6 7 8"] * len(first.parts)
    report = cli("check", "--seed", 7, "--tick", typed="\n".join(typed)).out
    discussion = sum(part.points_cap for part in first.parts)
    assert f"Checked marks: {20 - discussion} of {20 - discussion}" in report
    assert f"Discussion marks: {discussion} of {discussion}" in report
    assert "Question 8" not in report


def test_answers_are_never_marked_against_another_paper(cli, paper):
    Path("mine.txt").write_text(filled(paper))
    cli("check", "--seed", 8, "mine.txt").refused(f"the answers are for the paper {paper.code}")
    cli("check", "7-AAAAA", "mine.txt").refused("does not match")


def test_a_file_with_two_answers_or_none_says_why(cli, paper):
    Path("twice.txt").write_text("7a.1 = 1\n7a.1 = 2")
    cli("check", paper.code, "twice.txt").refused("line 2", "answered twice")
    Path("prose.txt").write_text("I think it is a half")
    cli("check", paper.code, "prose.txt").refused("has no answer to this paper")
    cli("check", paper.code, "absent.txt").refused("cannot read absent.txt")


def damaged(encoded):
    data = json.loads(encoded)
    yield from (encoded[: len(encoded) // 2], b"", b"[1]", b'{"format": 1, "code": "x"}', b"\xff\xfe", b"[" * 100_000)
    for damage in (["add", [10**6]], ["launch", []], ["num", [], ["x"]], ["num", [], ["1/0"]]):
        for question in data["questions"]:
            question["working"] = [damage] * len(question["working"])
        yield json.dumps(data).encode()


def test_a_truncated_or_foreign_scheme_is_refused(cli, paper):
    for content in damaged(msgspec.json.encode(paper)):
        Path("mark-scheme.json").write_bytes(content)
        cli("check", "mark-scheme.json").refused("mark-scheme.json")
    Path("mark-scheme.json").write_text('{"format": 2, "code": "x"}')
    cli("check", "mark-scheme.json").refused("format 2", "upgrade")


def test_the_python_interface(paper):
    answer = answers_of(*paper.questions)[0]
    report = check_answers(paper, {answer.label: answer.exact})
    assert [each.verdict for each in report.answers[:2]] == ["correct", "blank"]
