"""One column of a user's table. It knows where its cells came from, so that a bad one can be named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NoReturn

from mlrd_author.errors import InputError
from mlrd_author.solving.abridged import shortened
from mlrd_author.solving.method import LONGEST_NAME, Number, read_number

BLANKS = ("", "-", "–", "—")
_ABSENT = (*BLANKS, "?", "na", "n/a", "#n/a", "nan", "null")
_FAILED_FORMULA = re.compile(r"#[A-Z/0]+[!?]|#{3,}|Err:\d+")
_FIGURES = r"[-+−(]?[£$€]?[.,]?\d[\d.,/ ]*([eE][-+]?\d+)?[%)]?"
_NUMERAL, _QUANTITY = re.compile(_FIGURES), re.compile(rf"[<>~']?{_FIGURES}\D{{0,3}}")
_PLAIN = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,20})?")
_SAMPLE = 500


def key(heading: str) -> str:
    """A heading without its case, spaces, punctuation or bracketed unit."""
    return re.sub(r"(?<=\w) ?\(.*\)$|[^\w#]|_", "", heading.casefold())


def is_missing(cell: str) -> bool:
    return cell.lower() in _ABSENT or bool(_FAILED_FORMULA.fullmatch(cell))


def is_numeral(cell: str) -> bool:
    """Whether a cell is meant as a number, even if it cannot be read as one."""
    return bool(_NUMERAL.fullmatch(cell))


def number_in(cell: str) -> Number | None:
    try:
        return read_number(cell)
    except ValueError:
        return None


def mostly_numbers(cells: Sequence[str]) -> bool:
    """A few bad cells do not make a column one of names, and nor do units."""
    present = [cell for cell in cells[:_SAMPLE] if not is_missing(cell)]
    return 2 * sum(bool(_QUANTITY.fullmatch(cell)) for cell in present) >= len(present) > 0


def spelt_as(name: str, names: Sequence[str]) -> str | None:
    """The one of `names` that is meant: the same, or else the only one that differs just in case."""
    alike = [name] if name in names else [each for each in names if each.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def _folded(name: str) -> str:
    return name.casefold().removesuffix(".") or name


@dataclass(eq=False)
class Column:
    """Each way of reading the cells takes the column's `role`, for the remark on how the table was read."""

    heading: str
    place: int
    cells: list[str]
    lines: list[int]
    role: str = ""
    respelt: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return repr(shortened(self.heading)) if self.heading else f"column {self.place}"

    @cached_property
    def is_numeric(self) -> bool:
        return mostly_numbers(self.cells)

    @property
    def counts_rows(self) -> bool:
        return any(all(cell == str(n) for n, cell in enumerate(self.cells, start)) for start in (0, 1))

    def refuse(self, index: int, why: str) -> NoReturn:
        cell = repr(shortened(self.cells[index])) if self.cells[index] else "an empty cell"
        raise InputError(f"row {self.lines[index]}, column {self.title.removeprefix('column ')}: {cell} {why}")

    def text(self, role: str) -> list[str]:
        self.role = role
        return self.cells

    def numbers(self, role: str, *, gaps: bool = False) -> list[str]:
        """The cells, each of which is a number. With `gaps`, a blank or a dash is given as an empty string."""
        cells = ["" if gaps and cell in BLANKS else cell for cell in self.text(role)]
        for index, cell in enumerate(cells):
            if not _PLAIN.fullmatch(cell) and (cell or not gaps):
                try:
                    read_number(cell)
                except ValueError as why:
                    if is_numeral(cell) and "not a number" not in str(why):
                        self.refuse(index, f"cannot be read: {why}")
                    spare = "delete the row" if self.is_numeric else "head the column 'notes' to leave it out"
                    self.refuse(index, f"is not a number; type a plain number, or {spare}")
        return cells

    def counts(self, role: str, *, gaps: bool = False) -> list[int]:
        """Whole numbers, zero or more. With `gaps`, a blank or a dash is 0."""
        counts = []
        for index, cell in enumerate(self.text(role)):
            count = 0 if gaps and cell in BLANKS else number_in(cell)
            if count is None or count < 0 or count.denominator > 1:
                self.refuse(index, "is not a count; type a whole number in plain digits, or 0 for none")
            counts.append(int(count))
        return counts

    def labels(self, role: str, spellings: dict[str, str] | None = None, *, gaps: bool = False) -> list[str]:
        """Names, each spelt as it first was. Columns that name the same things share their `spellings`.

        With `gaps`, a missing name is given as an empty string.
        """
        spellings = {} if spellings is None else spellings
        read: dict[str, str] = {}
        for cell in dict.fromkeys(self.text(role)):
            # A dash is a name where it stands opposite a plus.
            is_gap = cell.lower() in _ABSENT and not (cell == "-" and "+" in self.cells)
            if _FAILED_FORMULA.fullmatch(cell) or (is_gap and not gaps and cell.lower() not in ("-", "null")):
                self.refuse(self.cells.index(cell), "is not a name; type one, or delete the row")
            if len(cell) > LONGEST_NAME:
                self.refuse(self.cells.index(cell), f"is too long for a name; cut it to {LONGEST_NAME} characters")
            name = re.sub(r"^(-?\d+)\.0+$", r"\1", cell)  # A spreadsheet may save 1 as 1.0.
            read[cell] = "" if is_gap and gaps else spellings.setdefault(_folded(name), name)
        self.respelt = {cell: name for cell, name in read.items() if name not in (cell, "")}
        return [read[cell] for cell in self.cells]
