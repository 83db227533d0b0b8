"""Builds a class pack: the same parts for everyone, with each student's own numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec

from mlrd_author import folders, parallel, storage
from mlrd_author.building import PAPERS_PER_RUN, SIDES, Built, Options, deliver
from mlrd_author.classes.roster import file_stem, token
from mlrd_author.engines import pages
from mlrd_author.engines.characters import beyond_pdftex
from mlrd_author.engines.choice import Engine, settle, typeset
from mlrd_author.errors import InputError
from mlrd_author.marking.sheet import prompts, sheet_text
from mlrd_author.model import Student
from mlrd_author.papers import make
from mlrd_author.recipe import Recipe
from mlrd_author.writers import latex

MOST_QUESTIONS_IN_A_PACK = 20_000
_OWN_FOLDERS = {"paper": "students", "mark-scheme": "schemes"}


@dataclass(frozen=True)
class _Job:
    """Workers write their pieces to `scratch`, so that no process holds a whole pack."""

    recipe: Recipe
    options: Options
    split: bool
    staged: Path

    @property
    def scratch(self) -> Path:
        return self.staged.parent


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)


def _build_batch(job: _Job, batch: tuple[int, Sequence[Student]]) -> tuple[Engine, str, list[dict[str, str]]]:
    number, students = batch
    papers = [make(replace(job.recipe, student=student, token=token(student))) for student in students]
    stems = [file_stem(student) for student in students]
    for side, compose in SIDES.items():
        documents = [compose(paper, replace(job.options.layout, duplex=True)) for paper in papers]
        sheets = latex.sheets(documents)
        done = typeset(documents, job.options.engine, sheets)
        _write(job.scratch / f"{number}-{side}.pdf", done.pdf)
        _write(job.scratch / f"{number}-{side}.tex", sheets.encode())
        own = job.staged / _OWN_FOLDERS[side]
        for stem, pdf in zip(stems, pages.split(done.pdf), strict=True) if job.split else ():
            _write(own / f"{stem}.pdf", pdf)
        for stem, document in zip(stems, documents, strict=True) if job.options.html else ():
            from mlrd_author.writers.html import page

            _write(own / f"{stem}.html", page(document).encode())
    _write(job.scratch / f"{number}.json", b",\n".join(map(msgspec.json.encode, papers)))
    asked = [prompts(paper) for paper in papers]
    for stem, paper, own_prompts in zip(stems, papers, asked, strict=True):
        _write(job.staged / "answers" / f"{stem}.txt", sheet_text(paper.code, own_prompts).encode())
    return done.engine, done.remark, asked


def _latex_pieces(pieces: Sequence[Path], text: str) -> Iterator[str]:
    yield latex.opening(text)
    yield from (piece.read_text(encoding="utf-8") for piece in pieces)
    yield latex.END


def _assemble(job: _Job, code: str, batches: int, text: str) -> None:
    def pieces(ending: str) -> list[Path]:
        return [job.scratch / f"{number}{ending}" for number in range(batches)]

    for side in SIDES:
        pages.join(pieces(f"-{side}.pdf"), job.staged / f"{side}.pdf")
        folders.write_sealed(job.staged / f"{side}.tex", _latex_pieces(pieces(f"-{side}.tex"), text))
    with (job.staged / "mark-scheme.json").open("wb") as file:
        file.writelines(storage.class_file(code, map(Path.read_bytes, pieces(".json"))))


def build_pack(
    recipe: Recipe,
    students: Sequence[Student],
    name: str,
    options: Options,
    split: bool,
    advance: Callable[[int], None],
) -> Built:
    """The folder is named after the paper and the class list, so two classes never share one."""
    if len(students) * len(recipe.picks) > MOST_QUESTIONS_IN_A_PACK:
        raise InputError(f"a pack holds at most {MOST_QUESTIONS_IN_A_PACK} questions in all; split the class list")
    code = "-".join([make(recipe).code, *re.findall(r"\w+", name[:40])])
    text = " ".join([recipe.title, recipe.rubric, *(student.name + student.id for student in students)])
    engine, remark = settle(options.engine, text)
    if beyond_pdftex(text):
        from mlrd_author.engines.builtin import needs_system_fonts

        needs_system_fonts(text)  # A missing font stops the build before it starts.
    with folders.staging(options.out) as staged:
        job = _Job(recipe, replace(options, engine=engine), split, staged)
        batches = list(enumerate(parallel.batches(students, PAPERS_PER_RUN)))
        asked: dict[str, str] = {}
        for used, fallback, sheets in parallel.spread(partial(_build_batch, job), batches):
            engine, remark = used, remark or fallback
            for label, prompt in (pair for sheet in sheets for pair in sheet.items()):
                asked[label] = prompt if asked.get(label, prompt) == prompt else "As your sheet asks, in its order"
            advance(len(sheets))
        _assemble(job, code, len(batches), text)
        (staged / "answers.txt").write_text(sheet_text("", asked), encoding="utf-8")
        return deliver(staged, options.out / code, engine, remark)
