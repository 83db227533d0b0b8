"""Marks a folder of answer files, and says what the class should go over."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlrd_author import files, folders
from mlrd_author.errors import InputError
from mlrd_author.marking.report import Report, mark, rank_skills, skill_totals
from mlrd_author.marking.report_text import drill_command
from mlrd_author.marking.sheet import Sheet, read_sheet, stray_lines
from mlrd_author.model import Student
from mlrd_author.storage import Stored

MOST_FILES = 5000
_SLIPS_SHOWN = 5


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def owner(papers: Sequence[Stored], sheet: Sheet, hint: str) -> Stored:
    """The paper that answers belong to: by the code in the file, or else by a student's id or name."""
    if sheet.code:
        found = [paper for paper in papers if paper.code.casefold() == sheet.code.casefold()]
        if not found:
            wanted = papers[0].code if len(papers) == 1 else "any sheet of this class"
            raise InputError(f"the answers are for the paper {sheet.code}, not for {wanted}")
        return found[0]
    if len(papers) > 1:
        said = _words(hint)
        papers = [
            paper
            for paper in papers
            if said and paper.student and said in map(_words, (paper.student.id, paper.student.name, paper.code))
        ]
    if len(papers) != 1:
        raise InputError(
            "nothing says whose sheet this is: start the file with '# Paper' and the identifier at the foot of "
            "the sheet, name it after the student's id, or use --student"
        )
    return papers[0]


def _text_cell(text: str) -> str:
    """A spreadsheet would run a cell that opens like a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text


@dataclass
class Gradebook:
    rows: list[dict[str, str | int]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    earned: Counter[str] = field(default_factory=Counter)
    offered: Counter[str] = field(default_factory=Counter)
    slips: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, student: Student, code: str, file: str, report: Report | None, note: str = "") -> None:
        row: dict[str, str | int] = {"name": student.name, "id": student.id, "sheet": code, "file": file, "note": note}
        self.rows.append(row)
        if report is None:
            return
        sat = report.sat
        row |= {"score": sum(each.score for each in sat), "out of": sum(each.out_of for each in sat)}
        row["discussion, to mark by hand"] = sum(each.discussion for each in sat)
        for question in report.questions:
            for part in (part for part in question.parts if part.out_of):
                heading = f"Q{question.question.number}{part.part.label} {part.part.skill} /{part.out_of}"
                row[heading] = part.score if question in sat else ""
        earned, offered = skill_totals(sat)
        self.earned.update(earned)
        self.offered.update(offered)
        made = (
            (part.part.skill, each.note)
            for question in sat
            for part in question.parts
            for each in part.answers
            if each.verdict == "slip"
        )
        # The same slip reads differently with each student's numbers.
        self.slips.update(
            dict.fromkeys(((skill, re.sub(r"(?<![\w/])\d[\d./]*\b", "n", note)) for skill, note in made), 1)
        )

    def csv(self) -> bytes:
        headings = dict.fromkeys(["name", "id", "score", "out of", *(key for row in self.rows for key in row)])
        writer = csv.DictWriter(text := io.StringIO(), list(headings))
        writer.writeheader()
        writer.writerows(
            {key: _text_cell(cell) if isinstance(cell, str) else cell for key, cell in row.items()} for row in self.rows
        )
        return text.getvalue().encode("utf-8-sig")

    def save(self, folder: Path) -> Path:
        """A supervisor adds discussion marks to a gradebook, so an earlier one is never overwritten."""
        content = self.csv()
        names = itertools.chain(["gradebook.csv"], (f"gradebook-{number}.csv" for number in itertools.count(2)))
        path = next(path for name in names if not (path := folder / name).exists() or path.read_bytes() == content)
        folders.write_file(path, content)
        return path

    def advice(self) -> Iterator[str]:
        yield f"Marked {sum('score' in row for row in self.rows)} of {len(self.rows)}."
        if weak := rank_skills(self.earned, self.offered):
            yield "Skills to go over:"
            yield from (f"  {skill}: {100 * score // out_of}% of the marks" for skill, score, out_of in weak)
            yield "  " + drill_command([skill for skill, _, _ in weak])
        if self.slips:
            yield "Slips to go over:"
        for (skill, note), count in self.slips.most_common(_SLIPS_SHOWN):
            yield f"  {count} student{'s' * (count > 1)}, {skill}: {note.removeprefix('You have ')}"


def mark_folder(papers: Sequence[Stored], folder: Path) -> Gradebook:
    """A file that cannot be marked gets a row that says why, and the rest are marked all the same."""
    paths = sorted(
        path for path in itertools.islice(folder.rglob("*.[tT][xX][tT]"), MOST_FILES + 1) if path.name[0] != "."
    )
    if not 0 < len(paths) <= MOST_FILES:
        raise InputError(f"{folder} must hold from 1 to {MOST_FILES} answer files, ending in .txt")
    book = Gradebook()
    handed_in: dict[str, list[tuple[str, Sheet]]] = {paper.code: [] for paper in papers}
    for path in paths:
        name = path.relative_to(folder).as_posix()
        try:
            sheet = read_sheet(files.read_text(path), name)
            handed_in[owner(papers, sheet, path.stem).code].append((name, sheet))
        except InputError as error:
            book.problems.append(f"{name}: {error}")
            book.add(Student(path.stem), "", name, None, f"not marked: {error}")
    for stored in papers:
        sheets = [(name, sheet) for name, sheet in handed_in[stored.code] if any(sheet.typed.values()) or sheet.skipped]
        if not sheets and stored.student:
            book.add(stored.student, stored.code, "", None, "no answers handed in")
        paper = stored.paper() if sheets else None
        for name, sheet in sheets:
            assert paper is not None
            report = mark(paper, sheet.typed)
            notes = [f"skipped {line}" for line in stray_lines(sheet, paper)]
            notes += [f"{each.answer.label} is unreadable" for each in report.answers if each.verdict == "unreadable"]
            notes += ["more than one file for this sheet"] * bool(stored.student and sheets[1:])
            book.add(stored.student or Student(Path(name).stem), stored.code, name, report, "; ".join(notes))
    return book
