"""Reads a class list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mlrd_author import files
from mlrd_author.errors import InputError
from mlrd_author.model import Student
from mlrd_author.recipe import digest
from mlrd_author.tabular import read_table

MOST_STUDENTS, LONGEST_NAME = 2000, 100
_ROWS_SEARCHED = 20
# For each field, its usual headings with the best first. Case, spaces and punctuation are ignored.
_HEADINGS = {
    "name": (
        "name",
        "fullname",
        "studentname",
        "candidatename",
        "displayname",
        "names",
        "student",
        "students",
        "candidate",
    ),
    "first": ("firstname", "firstnames", "forename", "forenames", "givenname", "givennames", "preferredname", "first"),
    "surname": ("surname", "lastname", "familyname", "last"),
    "id": (
        "crsid",
        "id",
        "studentid",
        "idnumber",
        "usn",
        "studentnumber",
        "studentno",
        "candidatenumber",
        "candidateno",
        "userid",
        "username",
    ),
}
_TITLE = re.compile(
    r"\b(class|list|roster|group|students|supervisions?|cohort|term|exported|report|mock|part i[ab]?)\b|:$",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(total|count)\b[\s:\d]*(students)?[\s:\d]*|\d+ (students|rows|records)", re.IGNORECASE)


def identity(student: Student) -> str:
    """What a student's numbers follow from: their id, or their name when they have none."""
    return unicodedata.normalize("NFKC", student.id or student.name).casefold()


def token(student: Student) -> str:
    """It opens with a digit, which tells it from a topic in a code."""
    letters = digest(7, identity(student))
    return str(ord(letters[0]) % 10) + letters[1:]


def file_stem(student: Student) -> str:
    """Safe on every system, and never the same for two students."""
    words = "".join(
        c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in f"{student.name} {student.id}"
    ).split()
    return "-".join(filter(None, ("-".join(words)[:50].rstrip("-"), token(student))))


def _columns(row: Sequence[str]) -> dict[str, int]:
    keys = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row]
    found = {field: next((keys.index(key) for key in usual if key in keys), None) for field, usual in _HEADINGS.items()}
    return {field: column for field, column in found.items() if column is not None}


def _student(row: Sequence[str], columns: dict[str, int]) -> Student:
    cells = {field: row[column] for field, column in columns.items()}
    # Beside a Surname column, a plain Name column holds first names, unless it has the surname too.
    given, surname = cells.get("first") or cells.get("name", ""), cells.get("surname", "")
    if "name" in cells and cells["name"] and (not surname or (surname in cells["name"] and " " in cells["name"])):
        return Student(cells["name"], cells.get("id", ""))
    return Student(f"{given} {surname}".strip(), cells.get("id", ""))


def _bare_list(path: Path, rows: list[list[str]]) -> list[Student]:
    if len(rows[0]) > 1 and path.suffix.lower() == ".txt":
        rows = [
            [" ".join(unicodedata.normalize("NFC", line).split())]
            for line in files.read_text(path).splitlines()
            if line.strip()
        ]
    if len(rows[0]) > 1:
        raise InputError(
            f"{path} has several columns, and no heading that says which is which; "
            "add a row of headings such as Name, or Surname and First name, and CRSid or ID"
        )
    names = [row[0] for row in rows]
    while len(names) > 1 and _TITLE.search(names[0]):
        del names[0]
    return [Student(name) for name in names if not _TOTAL.fullmatch(name)]


def _listed(path: Path) -> list[Student]:
    rows = read_table(path)
    head = max(range(min(len(rows), _ROWS_SEARCHED)), key=lambda index: (len(_columns(rows[index])), index))
    columns = _columns(rows[head])
    if not columns:
        return _bare_list(path, rows)
    if not rows[head][-1] and any(row[-1] for row in rows[head + 1 :]):
        raise InputError(f"{path} has a column with no heading, or a name with a comma that is not in quotes")
    body = [row for row in rows[head + 1 :] if row != rows[head] and not _TOTAL.fullmatch(" ".join(filter(None, row)))]
    students = [_student(row, columns) for row in body]
    for row, student in zip(body, students, strict=True):
        if not identity(student):
            raise InputError(f"{path} has a row with no name and no id: {', '.join(filter(None, row))[:60]}")
    return students


def read_roster(path: Path) -> list[Student]:
    students = _listed(path)
    if not students:
        raise InputError(f"{path} lists no students")
    if len(students) > MOST_STUDENTS:
        raise InputError(f"{path} lists {len(students)} students, and the limit is {MOST_STUDENTS}")
    for student in students:
        if len(student.name) + len(student.id) > LONGEST_NAME:
            raise InputError(f"in {path}, {student.name[:40]}… is longer than {LONGEST_NAME} characters")
        if control := re.search(r"[\x00-\x1f\x7f-\x9f]", student.name + student.id):
            raise InputError(f"in {path}, {student.name!r} holds U+{ord(control[0]):04X}, which cannot be printed")
    seen = Counter(map(identity, students))
    twice = [student for student in students if seen[identity(student)] > 1]
    if twice:
        named = ", ".join(dict.fromkeys(f"{each.name} ({each.id})" if each.id else each.name for each in twice[:10]))
        raise InputError(f"{path} has duplicates: {named}; give each student an id of their own")
    return students
