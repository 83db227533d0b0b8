import csv
import json
import re
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from support import answers_of, bookmarks, pdf_pages, pdf_text

from mlrd_author import InputError, make_paper, storage
from mlrd_author.classes.roster import read_roster
from mlrd_author.model import Student
from mlrd_author.writers.text import wording

CLASS = [Student("Zoë Müller", "zm12"), Student("O’Neill, Sam", "007"), Student("Ada King", "ak3")]
CLEAN = 'Name,CRSid\nZoë Müller,zm12\n"O’Neill, Sam",007\nAda King,ak3\n'
PACK = ("worksheet", "--seed", 3, "--topics", "agreement", "--roster", "class.csv")


def roster(tmp_path, text, encoding="utf-8", name="class.csv"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_roster(tmp_path / name)


def sheets(folder):
    return {stored.student.id or stored.student.name: stored.paper() for stored in storage.load(folder)}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "cp1252"),
        ("NAME\tcrsid\nZoë Müller\tzm12\nO’Neill, Sam\t007\nAda King\tak3", "utf-16"),
        ("Student ID;Full name;College\nzm12;Zoë Müller;K\n007;O’Neill, Sam;J\n\nak3; Ada  King ;T\n;;\n", "utf-8"),
        ("Part IA, Lent\n,\n" + CLEAN + "Total: 3,\n", "utf-8"),
        (unicodedata.normalize("NFD", CLEAN), "utf-8"),
    ],
)
def test_a_class_list_as_people_save_it(tmp_path, text, encoding):
    assert roster(tmp_path, text, encoding) == CLASS


def test_other_shapes_of_class_list(tmp_path):
    assert roster(tmp_path, "Sam δ\n×\n```") == [Student("Sam δ"), Student("×")]
    assert roster(tmp_path, "Surname,First name,ID\nKing,Ada,ak3") == [Student("Ada King", "ak3")]
    assert roster(tmp_path, "Ada King\n\nZoë Müller\n") == [Student("Ada King"), Student("Zoë Müller")]
    assert roster(tmp_path, "King, Ada\nMüller, Zoë", name="class.txt") == [
        Student("King, Ada"),
        Student("Müller, Zoë"),
    ]
    book = openpyxl.Workbook()
    for row in (["Lent term"], [], [None, "Name", "ID"], [None, "Ada King", 1234], [None, "Sam", "007"]):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx") == [Student("Ada King", "1234"), Student("Sam", "007")]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (CLEAN + "Another Ada,AK3\n", r"duplicates: Ada King \(ak3\), Another Ada \(AK3\)"),
        ("Ada King\nada king\n", "duplicates"),
        ("King,Ada\nMüller,Zoë\n", "no heading"),
        ("Name,ID\nKing, Ada,ak3\nZoë,zm12\n", "comma"),
        ("Name\n", "no students"),
        ("\n\n", "empty"),
        ("Name\n" + "".join(f"Student {n}\n" for n in range(2001)), "limit is 2000"),
    ],
    ids=range(7),
)
def test_a_doubtful_class_list_says_why(tmp_path, text, why):
    with pytest.raises(InputError, match=why):
        roster(tmp_path, text)


@pytest.mark.parametrize(
    ("engine", "names"),
    [
        ("pdflatex", ["Łukasz Żak", "R&D_50% #1", r"\input{x}", "=1+1", "../../etc", "O'Brien"]),
        ("built-in", ["Nguyễn Văn", "Иван", "王小明", "Zoe\u0308", '#panic("x") $a$']),
    ],
)
def test_a_pack_prints_each_name_on_every_page_of_its_own_sheets(cli, engine, names):
    with Path("class.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["Name"], *([name] for name in names)])
    ran = cli(*PACK, "--split")
    assert engine in ran.err
    assert "Private" in ran.err
    papers = list(sheets(ran.folder).values())
    for side in ("paper.pdf", "mark-scheme.pdf"):
        pages, starts = pdf_pages(ran.folder / side), [page for _, page in bookmarks(ran.folder / side)]
        assert [start % 2 for start in starts] == [0] * len(names)
        for name, paper, start, end in zip(names, papers, starts, [*starts[1:], len(pages)], strict=True):
            assert all(unicodedata.normalize("NFC", name) in page and paper.code in page for page in pages[start:end])
    files = sorted((ran.folder / "students").iterdir())
    assert len(files) == len(names)
    assert all(re.fullmatch(r"\w[\w-]*\.pdf", file.name) for file in files)
    assert [sum(paper.code in pdf_text(file) for paper in papers) for file in files] == [1] * len(names)


def test_a_character_that_no_font_has_is_named(cli):
    Path("class.csv").write_text("Name\nAda\nKlingon \uf8d0\U0010fff0\n")
    cli(*PACK).refused("no installed font has", "U+")
    assert not Path("build").exists()


def test_adding_and_sorting_students_changes_nobody_elses_sheet(cli):
    Path("class.csv").write_text(CLEAN)
    before = sheets(cli(*PACK).folder)
    head, *rows = CLEAN.splitlines()
    Path("class.csv").write_text("\n".join([head, "New Person,np1", *sorted(rows)]))
    after = sheets(cli(*PACK).folder)
    assert after == before | {"np1": after["np1"]}
    assert len({wording(paper.questions[0]) for paper in after.values()}) == 4
    effort = [paper.questions[0].arithmetic for paper in after.values()]
    assert max(effort) <= 1.5 * min(effort)


def test_a_private_paper_depends_on_the_secret_and_shows_none_of_it(cli, monkeypatch, tmp_path):
    private = ("build", "--seed", 4321, "--topics", "agreement", "--private", "--html")
    monkeypatch.setenv("MLRD_AUTHOR_SECRET_FILE", str(tmp_path / "mine"))
    folder = cli(*private).folder
    assert cli(*private).folder == folder
    assert (tmp_path / "mine").stat().st_mode & 0o077 == 0
    for text in (
        pdf_text(folder / "paper.pdf"),
        *((folder / name).read_text() for name in ("paper.tex", "paper.html", "answers.txt")),
    ):
        assert (tmp_path / "mine").read_text().strip() not in text
        assert "4321" not in text
    mine = storage.load(folder)[0].paper().questions[0]
    assert wording(mine) != wording(make_paper(4321, topics=["agreement"]).questions[0])
    cli("check", folder.name).refused("private")
    monkeypatch.setenv("MLRD_AUTHOR_SECRET_FILE", str(tmp_path / "theirs"))
    assert wording(storage.load(cli(*private).folder)[0].paper().questions[0]) != wording(mine)


def test_a_self_study_sheet_is_checked_from_its_code(cli):
    Path("class.csv").write_text(CLEAN)
    ran = cli(*PACK, "--self-study")
    assert "Self-study" in ran.err
    paper = sheets(ran.folder)["007"]
    Path("mine.txt").write_text("\n".join(f"{a.label} = {a.shown}" for a in answers_of(*paper.questions)))
    result = json.loads(cli("check", paper.code, "mine.txt", "--json").out)
    assert result["score"] == result["out_of"] > 0


def test_a_folder_of_answers_makes_a_gradebook(cli):
    Path("class.csv").write_text(CLEAN + "=1+1,@x\n")
    folder = cli(*PACK).folder
    papers, handed_in = sheets(folder), Path("in")
    handed_in.mkdir()
    right = {key: [f"{a.label} = {a.shown}" for a in answers_of(*paper.questions)] for key, paper in papers.items()}
    slipped = [f"{a.label} = {a.slips[0].value}" for a in answers_of(*papers["007"].questions) if a.slips]
    (handed_in / "upload.txt").write_text("\n".join([f"# Paper {papers['zm12'].code}", *right["zm12"]]))
    (handed_in / "007.txt").write_text("\n".join(slipped))
    (handed_in / "stranger.txt").write_text("\n".join(right["ak3"]))
    ran = cli("check", folder / "mark-scheme.json", handed_in)
    rows = {row["name"]: row for row in csv.DictReader((folder / "gradebook.csv").read_text("utf-8-sig").splitlines())}
    assert rows["Zoë Müller"]["score"] == rows["Zoë Müller"]["out of"] != "0"
    assert int(rows["O’Neill, Sam"]["score"]) < int(rows["Zoë Müller"]["score"])
    assert (rows["Ada King"]["score"], rows["'=1+1"]["id"]) == ("", "'@x")
    assert rows["stranger"]["note"].startswith("not marked")
    assert "Skills to go over" in ran.out
    assert "Slips to go over" in ran.out
    (folder / "gradebook.csv").write_text("my own marks")
    assert cli("check", folder, handed_in).out.startswith(str(folder / "gradebook-2.csv"))
    assert (folder / "gradebook.csv").read_text() == "my own marks"
