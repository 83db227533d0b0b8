"""What a family declares so that `solve` can work its methods on a user's own data."""

import re
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgspec

from mlrd_author.errors import InputError
from mlrd_author.marking.expressions import literal
from mlrd_author.script import Script
from mlrd_solvers.working import Node, dec, num

if typing.TYPE_CHECKING:
    from mlrd_author.solving.tables import Sheet

Results = Mapping[str, Any]
FromTable = Callable[["Sheet"], Mapping[str, Any]]
MOST_DIGITS, LONGEST_NAME = 40, 60
_SHORT = re.compile(r"-?[0-9]{1,15}(?:\.([0-9]{1,20}))?")  # Most numbers, which can be read the quick way.


class Input(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """The base of a method's input. A value of the wrong type gets an error that names its field."""


class Number(Fraction):
    """A field's number, read exactly from 3, 0.35 or "3/8". Its `node` prints as it was typed."""

    in_decimals = False

    @property
    def node(self) -> Node:
        return dec(self) if self.in_decimals else num(self)


def read_number(value: object) -> Number:
    if isinstance(value, bool) or not isinstance(value, int | str | float | Decimal | Fraction):
        raise ValueError(f"Expected a number, got {str(value)[:30]!r}")
    if short := _SHORT.fullmatch(str(value)):
        number = Number(int(short[0].replace(".", "")), 10 ** len(short[1] or ""))
        number.in_decimals = number.denominator > 1
        return number
    text = str(value).strip().lower().replace("−", "-").replace(" ", "").replace("\u00a0", "")
    unsigned = text.removeprefix("-") if text.startswith("-") else text.removeprefix("+")
    pieces = [literal(piece) for piece in unsigned.removesuffix("%").split("/", 1)]
    if any(len(piece.as_tuple().digits) > MOST_DIGITS or abs(piece.adjusted()) > MOST_DIGITS for piece in pieces):
        raise ValueError(f"A number may have at most {MOST_DIGITS} digits")
    if pieces[1:] == [0]:
        raise ValueError(f"{text} divides by zero")
    exact = Fraction(pieces[0]) / Fraction(pieces[1] if pieces[1:] else 1) / (100 if text.endswith("%") else 1)
    number = Number(-exact if text.startswith("-") else exact)
    number.in_decimals = "/" not in text and exact.denominator > 1
    return number


class Name(str):
    """A field's name for a state, class or node. One that was typed as a number goes back to JSON as one."""

    is_number = False


@dataclass(frozen=True)
class Method:
    name: str
    kind: type[Input]
    solve: Callable[[Any, Script], Results]
    example: str
    from_table: FromTable | None


def method(
    name: str, *, example: str, from_table: FromTable | None = None
) -> Callable[[Callable[[Any, Script], Results]], Method]:
    """Declare a method: a function of its `Input` and a script, which returns its named results.

    `example` is commented TOML to start from. `from_table` turns the `Sheet` of a CSV file
    or spreadsheet into the input's fields. Numbers may stay as text.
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
