import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from support import pdf_pages, pdf_text

from mlrd_author import build_paper, make_paper, open_paper
from mlrd_author.blocks import Document, Para, plain
from mlrd_author.engines import pdflatex
from mlrd_author.engines.characters import beyond_pdftex
from mlrd_author.engines.choice import typeset

FILES = ["answers.txt", "mark-scheme.json", "mark-scheme.pdf", "mark-scheme.tex", "paper.pdf", "paper.tex"]
COMMAND = [sys.executable, "-m", "mlrd_author"]
QUICK = ("build", "--seed", 1, "--topics", "agreement")
both_engines = pytest.mark.parametrize("engine", ["latex", "builtin"])


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in sorted(Path(folder).rglob("*")) if path.is_file()}


def fake_tex(tmp_path, monkeypatch, script):
    program = tmp_path / "bin" / "pdflatex"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")


@both_engines
def test_a_mock_paper_and_its_scheme(cli, engine):
    ran = cli("build", "--seed", 7, "--engine", engine, "--out", "My Papers/a~b 100%/é")
    assert sorted(path.name for path in ran.folder.iterdir()) == FILES
    assert ("pdflatex" if engine == "latex" else "built-in") in ran.err
    data = json.loads((ran.folder / "mark-scheme.json").read_text())
    assert (data["format"], data["code"]) == (1, ran.folder.name)
    assert [question["number"] for question in data["questions"]] == [7, 8, 9]
    pages = pdf_pages(ran.folder / "paper.pdf")
    assert "Answer two questions" in pages[0]
    assert "not a paper of the" in " ".join(pages[0].split())
    assert "END OF PAPER" in pages[-1]
    for number, page in enumerate(pages, 1):
        assert data["code"] in page
        assert ("(TURN OVER)" in page) == (number % 2 == 1 and number < len(pages))
    assert "??" not in "".join(pages) + pdf_text(ran.folder / "mark-scheme.pdf")


@both_engines
def test_the_same_seed_and_engine_give_the_same_bytes(cli, engine):
    first, second = (contents(cli(*QUICK, "--engine", engine, "--html", "--out", out).folder) for out in "ab")
    assert first == second


def test_both_engines_print_the_same_digits(cli):
    for side in ("paper.pdf", "mark-scheme.pdf"):
        digits = []
        for engine in ("latex", "builtin"):
            folder = cli("build", "--seed", 3, "--topics", "mlrd", "--engine", engine, "--out", engine).folder
            lines = (line for line in pdf_text(folder / side).splitlines() if folder.name not in line)
            digits.append(Counter(re.findall("[0-9]", "".join(lines))))
        assert digits[0] == digits[1]


def test_a_batch_has_the_pages_of_single_builds(cli):
    cli("build", "--seed", 1, "--count", 5, "--topics", "agreement", "--out", "batch")
    alone = cli("build", "--seed", 4, "--topics", "agreement").folder
    for name in ("paper.pdf", "mark-scheme.pdf"):
        assert pdf_pages(Path("batch", alone.name, name)) == pdf_pages(alone / name)


def test_each_tex_file_compiles_alone(cli, tmp_path):
    folder = cli("build", "--seed", 2, "--engine", "builtin", "--title", "Mock 王").folder
    for name in ("paper", "mark-scheme"):
        shutil.copy(folder / f"{name}.tex", tmp_path)
        subprocess.run(
            ["pdflatex", "-halt-on-error", f"{name}.tex"], check=True, stdin=subprocess.DEVNULL, capture_output=True
        )
        assert "Mock [U+738B]" in pdf_text(f"{name}.pdf")


@both_engines
def test_a_title_stays_text(cli, engine):
    title = r"R&D_50% #1 \input{x} $x$ *a* <b> -- #panic() ~^"
    folder = cli(*QUICK, "--title", title, "--engine", engine, "--html").folder
    assert title in pdf_text(folder / "paper.pdf")
    assert "&lt;b&gt;" in (folder / "paper.html").read_text()


def test_nothing_that_a_student_gets_holds_an_answer(cli):
    folder = cli("build", "--seed", 9, "--html", "--blanks").folder
    paper = open_paper(folder)
    given = " ".join(
        [
            pdf_text(folder / "paper.pdf"),
            *((folder / n).read_text() for n in ("paper.tex", "paper.html", "answers.txt")),
        ]
    )
    parts = [part for question in paper.questions for part in question.parts]
    telling = [
        answer.shown for part in parts for answer in part.answers if re.fullmatch(r"0\.0*[1-9]\d\d", answer.shown)
    ]
    assert telling
    assert [text for text in telling + [p.text[:40] for part in parts for p in part.points] if text in given] == []
    assert not re.search(r"https?://|<script", (folder / "paper.html").read_text())


def test_a_rebuild_keeps_the_users_work(cli):
    folder = cli(*QUICK).folder
    fresh = (folder / "paper.tex").read_text()
    (folder / "paper.tex").write_text(edited := fresh.replace("MOCK", "PRACTICE"))
    (folder / "answers.txt").write_text("1a.1 = 3")
    ran = cli(*QUICK)
    assert (folder / "answers.txt").read_text() == "1a.1 = 3"
    assert (folder / "paper.tex").read_text() == edited
    assert (folder / "paper.generated.tex").read_text() == fresh
    assert ran.err.count("Kept your") == 2


def test_a_broken_tex_changes_nothing(cli, tmp_path, monkeypatch):
    cli(*QUICK)
    before = contents("build")
    fake_tex(tmp_path, monkeypatch, "echo '! Emergency stop.'; exit 1")
    cli(*QUICK, "--title", "New").refused("pdflatex failed: Emergency stop", status=1)
    assert contents("build") == before


def test_an_incomplete_tex_is_named_and_passed_over(cli, tmp_path, monkeypatch):
    fake_tex(tmp_path, monkeypatch, 'echo "! LaTeX Error: File \\`tikz.sty\' not found."; exit 1')
    cli(*QUICK, "--engine", "latex").refused("lacks tikz.sty", status=1)
    ran = cli(*QUICK)
    assert re.search("built-in engine.*lacks tikz.sty", ran.err)
    assert "END OF PAPER" in pdf_text(ran.folder / "paper.pdf")
    assert "lacks tikz.sty" in cli("doctor").out


def test_a_full_disk_changes_nothing(cli, monkeypatch):
    cli(*QUICK)
    before = contents("build")

    def full(path, *arguments, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("mlrd_author.folders.write_sealed", full)
    cli(*QUICK, "--title", "New").refused("No space left", status=1)
    assert contents("build") == before


def test_ctrl_c_changes_nothing(cli, tmp_path, monkeypatch):
    cli(*QUICK)
    before = contents("build")
    fake_tex(tmp_path, monkeypatch, f"touch {tmp_path}/started; exec sleep 30")
    build = subprocess.Popen(
        [*COMMAND, *map(str, QUICK), "--title", "New"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "started").exists() and build.poll() is None:
        time.sleep(0.05)
    os.killpg(build.pid, signal.SIGINT)
    assert (build.communicate()[1].strip(), build.returncode) == ("error: interrupted", 1)
    assert contents("build") == before


def test_an_unwritable_folder_is_refused(cli):
    Path("taken").write_text("mine")
    cli(*QUICK, "--out", "taken").refused("cannot write to the folder taken")
    cli(*QUICK, "--out", "taken/inside").refused("cannot write to the folder")
    assert Path("taken").read_text() == "mine"


def test_two_first_builds_at_once_share_one_format(cli, tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    builds = [subprocess.Popen([*COMMAND, *map(str, QUICK)], env=environment) for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    assert len(list(tmp_path.glob("cache/mlrd-author/*.fmt"))) == 1
    assert sorted(path.name for path in contents("build")) == FILES


def test_the_format_notices_a_change_and_does_without_a_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    style = tmp_path / "style.tex"
    preamble = f"\\documentclass{{article}}\\input{{{style}}}\n"

    def printed(word):
        style.write_text(f"\\def\\word{{{word}}}")
        pdflatex.cached_format.cache_clear()
        (tmp_path / "out.pdf").write_bytes(pdflatex.typeset(preamble, r"\begin{document}\word\end{document}")[0])
        return pdf_text(tmp_path / "out.pdf").split()[0]

    assert [printed("old"), printed("newer")] == ["old", "newer"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(style))
    assert printed("uncached") == "uncached"


def test_the_python_interface(tmp_path):
    paper = make_paper(5, topics=["agreement"], difficulty="easy")
    built = build_paper(paper, tmp_path, engine="builtin")
    assert (built.folder, built.engine) == (tmp_path / paper.code, "builtin")
    assert sorted(path.name for path in built.files) == FILES
    assert open_paper(built.folder / "mark-scheme.json") == paper


def test_a_paper_with_other_topics_does_not_claim_to_be_mlrd(cli):
    shown = cli("show", "--seed", 1, "--topics", "regression").out
    assert "Statistical Machine Learning" in shown
    assert not re.search("Real-world|Part IA", shown)


def test_pdftex_sets_every_character_that_it_is_trusted_with():
    text = "".join(character for character in map(chr, range(0x20, 0x2300)) if not beyond_pdftex(character))
    lines = tuple(Para(plain(text[start : start + 30])) for start in range(0, len(text), 30))
    assert "Ł" in text
    assert typeset([Document("Characters", lines, "")], "latex").faults == []
