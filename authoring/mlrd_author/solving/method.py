"""What a family declares so that `solve` can work its methods on a user's own data."""

import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import msgspec

from mlrd_author.errors import InputError
from mlrd_author.script import Script
from mlrd_solvers.working import Node, dec, num

Results = Mapping[str, Any]
Rows = list[list[str]]


class Input(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """The base of a method's input. A value of the wrong type gets an error that names its field."""


class Number(Fraction):
    """A field's number, read exactly from 3, 0.35 or "3/8". Its `node` prints as it was typed."""

    in_decimals = False

    @property
    def node(self) -> Node:
        return dec(self) if self.in_decimals else num(self)


class Name(str):
    """A field's name for a state, class or node. One that was typed as a number goes back to JSON as one."""

    is_number = False


@dataclass(frozen=True)
class Method:
    name: str
    kind: type[Input]
    solve: Callable[[Any, Script], Results]
    example: str
    from_table: Callable[[Rows], Mapping[str, Any]] | None


def method(
    name: str, *, example: str, from_table: Callable[[Rows], Mapping[str, Any]] | None = None
) -> Callable[[Callable[[Any, Script], Results]], Method]:
    """Declare a method: a function of its `Input` and a script, which returns its named results.

    `example` is commented TOML to start from. `from_table` turns the rows of a CSV file, stripped
    and with any title and empty rows gone, into the input's fields. Numbers may stay as text.
    """

    def declare(solve: Callable[[Any, Script], Results]) -> Method:
        return Method(name, next(iter(typing.get_type_hints(solve).values())), solve, example.lstrip("\n"), from_table)

    return declare


def check(condition: object, field: str, why: str) -> None:
    """Refuse impossible data, naming the field."""
    if not condition:
        raise InputError(f"{field}: {why}")


def at_most(count: int, limit: int, field: str, things: str) -> None:
    check(count <= limit, field, f"{count} {things} is past the limit of {limit}")


def check_distinct(names: Sequence[str], field: str) -> None:
    check(names, field, "is empty")
    seen: set[str] = set()
    for name in names:
        check(name not in seen, field, f"{name!r} is listed twice")
        seen.add(name)


def check_shape(
    rows: Sequence[Sequence[object]], field: str, height: int | None = None, width: int | None = None
) -> None:
    """A table with rows of one length. A size that is None may be anything but zero."""
    check(rows and rows[0], field, "is empty")
    check(height in (None, len(rows)), field, f"has {len(rows)} rows, and needs {height}")
    for number, row in enumerate(rows, 1):
        check(
            len(row) == (width or len(rows[0])),
            field,
            f"row {number} has {len(row)} entries, and needs {width or len(rows[0])}",
        )


def is_numeric(cell: str) -> bool:
    """Whether a cell of a table holds a number, as a heading does not."""
    from mlrd_author.solving.inputs import read_number

    try:
        read_number(cell)
    except ValueError:
        return False
    return True


def numeric_table(rows: Rows) -> tuple[list[str], list[str], Rows]:
    """A table of numbers as (column headings, row headings, body). Either kind of heading may be absent."""
    has_head = not all(map(is_numeric, rows[0][1:] or rows[0])) or not rows[0][0]
    body = rows[has_head:]
    check(body, "the table", "has a heading and no rows")
    has_stubs = not all(is_numeric(row[0]) for row in body) or not rows[0][0]
    return (
        rows[0][has_stubs:] * has_head,
        [row[0] for row in body] * has_stubs,
        [row[has_stubs:] for row in body],
    )
