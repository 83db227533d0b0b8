"""What users stored must open in every later release. Never regenerate the files in data/format-1."""

import json

from support import DATA

SAVED = DATA / "format-1"


def test_a_saved_paper_is_still_marked_as_it_was(cli):
    for answers in ("right", "mixed"):
        result = json.loads(cli("check", SAVED / "mark-scheme.json", SAVED / f"{answers}.txt", "--json").out)
        expected = json.loads((SAVED / f"{answers}.json").read_text())
        assert [result["score"], result["out_of"]] == expected["marks"]
        assert {each["label"]: each["verdict"] for each in result["answers"]} == expected["verdicts"]


def test_a_saved_class_is_still_marked(cli):
    result = json.loads(cli("check", SAVED / "class.json", SAVED / "class", "--json", "--out", ".").out)
    assert [(row["id"], row["score"] == row["out of"] > 0) for row in result["students"]] == [
        ("s1", True),
        ("s2", True),
    ]


def test_a_saved_paper_file_still_builds(cli):
    shown = json.loads(cli("show", SAVED / "paper.toml", "--json").out)
    assert (shown["title"], [question["topic"] for question in shown["questions"]]) == (
        "Lent term mock",
        ["hmm", "naive-bayes", "networks"],
    )
