"""Finds the data in a user's table, among its titles, headings, names, totals and notes, and says how it was read."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from mlrd_author import tabular
from mlrd_author.solving.abridged import shortened
from mlrd_author.solving.columns import Column, is_missing, is_numeral, key, mostly_numbers, number_in, spelt_as
from mlrd_author.solving.method import check

TOTALS = ("total", "totals", "grandtotal", "subtotal", "rowtotal", "columntotal")
CLASSES = ("class", "label", "category", "target", "classes", "labels")
# These may as well name a class or a state, so their figures must bear them out.
_SUMMARIES = ("sum", "all", "overall", "mean", "average", "avg")
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_NAMES = (
    *("id", "#", "index", "unnamed0", "row", "name", "item", "items", "subject", "document", "doc"),
    *("fold", "pair", "point", "record", "sample"),
)
_NUMBERING = re.compile(r"(.*[ _])?(id|no\.)", re.IGNORECASE)
_MOST_NAMED = 6


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)


def _summarises(cell: str, others: Iterable[str]) -> bool:
    """Whether a cell is the sum of two or more others, or their mean to the places that it shows."""
    values = [value for value in map(number_in, others) if value is not None]
    if (found := number_in(cell)) is None or len(values) < 2:
        return False
    places = len(re.split("[.,]", cell + ".")[1])
    return found == sum(values) or abs(found - sum(values) / len(values)) * 10 ** max(places, 1) <= 0.5


def across(columns: Iterable[Iterable[Any]]) -> list[list[Any]]:
    """Columns of values as rows."""
    return [list(row) for row in zip(*columns, strict=True)]


class Sheet:
    """A method's `from_table` calls `split`, then takes from `columns` what it needs. Rows keep the file's numbers."""

    def __init__(self, path: Path) -> None:
        self.rows, self.lines, self._places = tabular.read_placed(path)
        self.columns: list[Column] = []
        self.is_headed = False
        self.notes: list[str] = []
        self._every: list[Column] = []
        self._left_out: list[str] = []
        while len(self.rows) > 1 and self._is_title():
            self._leave_out(0)
        while len(self.rows) > 1 and self._is_footnote():
            self._leave_out(-1)
        used = [at for at in range(len(self._places)) if any(row[at] for row in self.rows)]
        if len(used) < len(self._places):
            self.rows, self._places = [[row[at] for at in used] for row in self.rows], [self._places[at] for at in used]

    def _stands_alone(self, index: int) -> bool:
        first, *rest = self.rows[index]
        if first.endswith(":") and sum(map(bool, rest)) == 1 < len(rest):
            return key(first) != "observations"
        return not (any(rest) or is_numeral(first) or is_missing(first)) and sum(first in row for row in self.rows) == 1

    def _is_title(self) -> bool:
        """A lone column's heading stands alone too, but has the data straight beneath it."""
        if any(any(row[1:]) for row in self.rows):
            return self._stands_alone(0)
        title, beneath = self.rows[0][0], self.rows[1][0]
        return self._stands_alone(0) and " " in title and not (is_missing(beneath) or re.search(r"\d|^.?inf", beneath))

    def _is_footnote(self) -> bool:
        """A word or two may be the name of a row whose values are missing."""
        text = self.rows[-1][0]
        return (":" in text or text.count(" ") > 1 or text.startswith("*")) and self._stands_alone(-1)

    def _leave_out(self, index: int) -> None:
        label = next(filter(None, self.rows.pop(index)))
        self._left_out.append(f"row {self.lines.pop(index)} ({shortened(label)!r})")

    def pop_row(self, label: str) -> list[str] | None:
        """Before `split`, take out the row that begins with this label, and give its other cells."""
        found = [index for index, row in enumerate(self.rows) if label in map(key, row)]
        check(len(found) < 2, "the table", f"has {len(found)} rows of {label}; join them into one")
        if not found or len(self.rows) == 1:
            return None
        self.notes.append(f"Row {self.lines.pop(found[0])} gave the {label}.")
        cells = zip(self.rows[0], self.rows.pop(found[0]), strict=True)
        return [cell for heading, cell in cells if cell and key(cell) != label and key(heading) not in _NOTES]

    @property
    def is_crossed(self) -> bool:
        """Whether the same names run along the top and down the side."""
        corner, *top = self.rows[0]
        top_names, side_names = (
            sorted(name.casefold() for name in names if name and key(name) not in (*TOTALS, *_SUMMARIES, *_NOTES))
            for names in (top, [row[0] for row in self.rows[1:]])
        )
        is_data = is_numeral(corner) or (corner and is_missing(corner))
        return len(top_names) > 1 and top_names == side_names and not is_data

    def _has_headings(self, known: Sequence[str]) -> bool:
        first, *body = self.rows[:500]
        if not body:
            return not any(map(is_numeral, first))
        pairs = list(zip(first, across(body), strict=True))
        if self.is_crossed or any(key(cell) in (*known, *_NAMES) and cell not in below for cell, below in pairs):
            return True
        if not first[0] and all(first[1:]) and Column("", 0, pairs[0][1], []).counts_rows:
            return True
        votes = [not is_numeral(cell) for cell, below in pairs if mostly_numbers(below) and not is_missing(cell)]
        return 2 * sum(votes) > len(votes)

    def _is_total(self, index: int, of_words: bool) -> bool:
        row = self.rows[index]
        label, *rest = [cell for cell in row if cell and not is_numeral(cell)] or [""]
        if (kind := key(label)) not in (*TOTALS, *_SUMMARIES):
            return False
        is_last, is_marked = index == len(self.rows) - 1, kind in TOTALS and not of_words
        if is_marked and label == next(filter(None, row)) and all(map(is_missing, rest)):
            return True
        if (of_words and not is_last) or any(
            label in other for other in islice(self.rows, self.is_headed, None) if other is not row
        ):
            return False
        at = row.index(label)
        body = [other for other in self.rows[self.is_headed :] if other is not row]
        body = [other for other in body if of_words or key(other[at]) not in (*TOTALS, *_SUMMARIES)]
        body = [other for other in body if not other[at].startswith("(")]  # Such as (documents), which is no word.
        agreed = [_summarises(cell, (other[n] for other in body)) for n, cell in enumerate(row) if is_numeral(cell)]
        is_borne_out = 2 * sum(agreed) > len(agreed) if agreed else not rest and len(row) > 1
        if is_marked or (is_last and is_borne_out):
            return True
        check(
            not agreed or (label.islower() or kind not in TOTALS if of_words else kind not in ("sum", "mean", "avg")),
            f"row {self.lines[index]}",
            f"{label!r} may be a summary of the other rows; delete the row, or rename it if it is data",
        )
        return False

    def _is_total_column(self, column: Column) -> bool:
        if key(column.heading) not in (*TOTALS, *_SUMMARIES):
            return False
        others = [each for each in self.columns if each is not column and each.is_numeric]
        return any(
            all(_summarises(cell, (each.cells[at] for each in parts)) for at, cell in enumerate(column.cells[:50]))
            for parts in (others, others[1:])
        )

    def split(self, *known: str, headed: bool | None = None, of_words: bool = False) -> None:
        """Find the headings, make the columns, and leave out totals and notes.

        `known` are headings that the method looks for. In a table `of_words`, "total" may be one of the words.
        """
        # A row of group headings, such as Details and Values, may stand above the real ones.
        matches = [len({key(cell) for cell in row}.intersection(known)) for row in self.rows[:2]]
        if matches[0] == 0 and matches[-1] > 1 and not any(map(is_numeral, self.rows[0] + self.rows[1])):
            self._leave_out(0)
        self.is_headed = self._has_headings(known) if headed is None else headed
        for index in reversed(range(self.is_headed, len(self.rows))):
            is_repeat = self.is_headed and self.rows[index] == self.rows[0] and headed is None
            if is_repeat or self._is_total(index, of_words):
                self._leave_out(index)
        body, lines = self.rows[self.is_headed :], self.lines[self.is_headed :]
        check(body, "the table", "has a heading and no rows")
        head = self.rows[0] if self.is_headed else [""] * len(self._places)
        self._every = [
            Column(heading, place, cells, lines)
            for heading, place, cells in zip(head, self._places, across(body), strict=True)
            if heading or any(cells)
        ]
        self.columns = [each for each in self._every if key(each.heading) not in _NOTES or key(each.heading) in known]
        self.columns = [each for each in self.columns if not self._is_total_column(each)]
        check(self.columns, "the table", "holds only notes")

    def take(self, *headings: str) -> Column | None:
        """The column with the first of these headings that there is, in any case and any position."""
        for heading in headings:
            if found := [column for column in self.columns if key(column.heading) == heading]:
                places = " and ".join(str(column.place) for column in found)
                check(len(found) == 1, f"columns {places}", f"are each headed {found[0].title}; keep one")
                self.columns.remove(found[0])
                return found[0]
        return None

    def take_index(self) -> Column | None:
        """Take every column that is headed as the rows' names or numbers, and give the best."""
        found = [
            column
            for column in self.columns
            if (key(column.heading) in _NAMES and (not column.is_numeric or all(map(str.isdigit, column.cells))))
            or _NUMBERING.fullmatch(column.heading)
            or (self.is_headed and not column.heading and column is self._every[0])
        ]
        if len(found) == len(self.columns):
            return None
        self.columns = [column for column in self.columns if column not in found]
        return min(found, key=lambda column: column.is_numeric, default=None)

    def take_names(self, needed: int | None = None) -> Column | None:
        """The rows' names: headed as such, or a first column of text, or a numbering beyond the `needed` columns."""
        index = self.take_index()
        if len(self.columns) > 1:
            first = self.columns[0]
            is_text = not first.is_numeric and not all(map(is_missing, first.cells))
            if (is_text and (index is None or index.is_numeric)) or (
                needed and len(self.columns) > needed and first.counts_rows
            ):
                return self.columns.pop(0)
        return index

    def take_each(self, **wanted: Sequence[str]) -> list[Column]:
        """A column for each thing wanted: by one of its headings, or else from those left over, in order."""
        named = [self.take(*headings) for headings in wanted.values()]
        if missing := named.count(None):
            if len(self.columns) > missing:
                self.take_names(missing)
            check(
                len(self.columns) == missing,
                "the table",
                f"needs columns for {', '.join(wanted)}, and has {_some([each.title for each in self._every])}; "
                f"head the right ones {', '.join(headings[0] for headings in wanted.values())}",
            )
        return [column or self.columns.pop(0) for column in named]

    def take_outcome(self, *headings: str, is_class: bool = False) -> Column:
        """The column that the features explain: by its heading, or a lone column of classes, or else the last."""
        if named := self.take(*headings):
            return named
        index = self.take_index()
        texts = [each for each in self.columns if not each.is_numeric and len(set(each.cells)) < len(each.cells)]
        keys = [key(column.heading) for column in self.columns]
        # Beside x and a third column, y is a coordinate.
        is_y = keys.count("y") == 1 and ("x" not in keys or len(keys) == 2)
        found = texts[0] if is_class and len(texts) == 1 else self.columns[keys.index("y") if is_y else -1]
        self.columns = [each for each in (index, *self.columns) if each and each is not found]
        return found

    def features(self) -> list[list[str]]:
        """The columns that are left, as a row of numbers for each point."""
        check(self.columns, "the table", "needs a column for each feature")
        return across(column.numbers("features") for column in self.columns)

    def square(self) -> list[str] | None:
        """Leave `columns` square, with the rows in the order of the columns, and give their names if there are any."""
        self.take(*TOTALS)
        check(self.columns, "the table", "holds only totals")
        height = len(self.columns[0].cells)
        texts = [each for each in self.columns if not each.is_numeric and not all(map(is_missing, each.cells))]
        if stubs := self.columns[0] if self.is_crossed else next(iter(texts), None):
            self.columns.remove(stubs)
        stubs = stubs or self.take_index()
        if len(self.columns) > height:
            self.take_index()
        top = [column.heading for column in self.columns]
        if stubs and self.is_headed and not (stubs.counts_rows and not any(map(is_numeral, top))):
            order: dict[str, int] = {}
            for index, name in enumerate(stubs.text("the rows' names")):
                if (heading := spelt_as(name, top)) is None:
                    stubs.refuse(index, f"heads no column; give the rows and the columns the same names ({_some(top)})")
                if order.setdefault(heading, index) != index:
                    stubs.refuse(index, "names an earlier row too; keep one of them")
            for column in self.columns:
                check(
                    column.heading in order, column.title, "has no row of the same name; add one, or delete the column"
                )
                column.cells, column.lines = (
                    [column.cells[order[name]] for name in top if name in order],
                    [column.lines[order[name]] for name in top if name in order],
                )
        check(height == len(top), "the table", f"must be square, and has {height} rows and {len(top)} columns of data")
        return top if self.is_headed else stubs.text("the rows' names") if stubs else None

    def reading(self) -> str:
        """How the table was read, for the first remark of the solution."""
        roles: dict[str, list[str]] = {}
        for column in self._every:
            roles.setdefault(column.role, []).append(column.title)
        left_out = self._left_out + roles.pop("", [])
        count = len(self.rows) - self.is_headed
        respelt = [f"{old!r} as {new!r}" for column in self._every for old, new in column.respelt.items()]
        return " ".join(
            [
                f"The table was read as {count} row{'s' * (count != 1)}",
                f"under the headings in row {self.lines[0]}," if self.is_headed else "without headings,",
                "with " + "; ".join(f"{_some(titles)} as {role}" for role, titles in roles.items()) + ".",
                *self.notes,
                *[f"Spellings were merged, to read {_some(list(dict.fromkeys(respelt)))}."] * bool(respelt),
                *[f"Left out: {_some(left_out)}."] * bool(left_out),
            ]
        )
