"""Reads a table from CSV or a spreadsheet, as people really save them."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from pathlib import Path

from mlrd_author import files
from mlrd_author.errors import InputError

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".txt", *SPREADSHEETS)
MOST_CELLS = 1_000_000
_RULE = re.compile(r"```\w*|[-=_ ]{3,}")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad\x1a"))


def _split(text: str, delimiter: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True))


def _delimited(text: str) -> list[list[str]]:
    if declared := re.match(r'"?sep=(.)"?\s*\n', text):
        return _split(text[declared.end() :], declared[1])

    def rows_split(delimiter: str) -> int:
        widths = Counter(len(row) for row in _split(text[:20000], delimiter) if len(row) > 1)
        return max(widths.values(), default=0)

    # Of separators that split as many rows, a comma comes last: it may be a decimal comma.
    return _split(text, max("\t;|,", key=rows_split))


def _spreadsheet(path: Path) -> list[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(files.read_bytes(path)))
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        sheet = next((each for each in sheets if each.height), None)
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a spreadsheet: {error}") from None
    if sheet is not None and math.prod(last + 1 for last in sheet.end or ()) > MOST_CELLS:
        raise InputError(f"{path} has more than {MOST_CELLS} cells")
    return [
        [f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in (sheet.to_python(skip_empty_area=False) if sheet else [])
    ]


def _holds_data(row: list[str]) -> bool:
    is_comment = bool(row) and row[0].startswith("# ") and not any(row[1:])
    # A lone dash in each cell is a row of missing values.
    is_rule = _RULE.fullmatch("".join(row)) and max(map(len, row)) > 1
    return any(row) and not is_comment and not is_rule


def read_placed(path: Path) -> tuple[list[list[str]], list[int], list[int]]:
    """The rows that `read_table` gives, then the numbers that those rows and their columns have in the file."""
    try:
        raw = _spreadsheet(path) if path.suffix.lower() in SPREADSHEETS else _delimited(files.read_text(path))
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as a table: {error}") from None
    tidied = (
        [" ".join(unicodedata.normalize("NFC", cell).translate(_INVISIBLE).split()) for cell in row] for row in raw
    )
    rows = {number: row for number, row in enumerate(tidied, 1) if _holds_data(row)}
    if not rows:
        raise InputError(f"{path} is empty")
    used = sorted({column for row in rows.values() for column, cell in enumerate(row) if cell})
    if len(rows) * len(used) > MOST_CELLS:
        raise InputError(f"{path} has more than {MOST_CELLS} cells")
    cells = [[row[column] if column < len(row) else "" for column in used] for row in rows.values()]
    return cells, list(rows), [column + 1 for column in used]


def read_table(path: Path) -> list[list[str]]:
    """Rows of equal length, with cells stripped, and with no empty row, empty column, ruled line or comment."""
    return read_placed(path)[0]
