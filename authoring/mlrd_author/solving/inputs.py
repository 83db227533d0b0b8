"""Reads a method's input from JSON, TOML or a table. Decimals are read exactly."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec

from mlrd_author import files, tabular
from mlrd_author.errors import InputError, unknown
from mlrd_author.marking.expressions import literal
from mlrd_author.solving.method import Input, Method, Name, Number, Rows, is_numeric

MOST_DIGITS, LONGEST_NAME = 40, 60


def read_number(value: object) -> Number:
    if isinstance(value, bool) or not isinstance(value, int | str | float | Decimal | Fraction):
        raise ValueError(f"Expected a number, got {str(value)[:30]!r}")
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


def _custom(kind: type, value: object) -> Number | Name:
    if kind is Number:
        return read_number(value)
    if isinstance(value, bool):
        value = str(value).lower()
    if (
        not isinstance(value, int | str)
        or not 0 < len(str(value).strip()) <= LONGEST_NAME
        or not str(value).isprintable()
    ):
        raise ValueError(f"Expected a name of 1 to {LONGEST_NAME} characters, got {str(value)[:30]!r}")
    name = Name(unicodedata.normalize("NFC", str(value).strip()))
    name.is_number = isinstance(value, int)
    return name


def convert(method: Method, fields: Mapping[str, Any]) -> Input:
    """A method that allows unknown fields gets them in its field `variables`, spelt as they were typed."""
    known = list(method.kind.__struct_encode_fields__)
    tidied: dict[str, Any] = {}
    variables: dict[str, Any] = {}
    for typed, value in fields.items():
        key = re.sub(r"[\s-]+", "_", typed.strip().lower())
        # In a formula, X and x are different variables.
        if not method.kind.__struct_config__.forbid_unknown_fields and (typed if len(key) == 1 else key) not in known:
            variables[typed.strip()] = value
        elif key in known:
            tidied[key] = value
        else:
            raise unknown("field", key, known)
    if variables and isinstance(listed := tidied.get("variables", {}), Mapping):
        tidied["variables"] = {**listed, **variables}
    try:
        return msgspec.convert(tidied, method.kind, strict=False, dec_hook=_custom)
    except msgspec.ValidationError as error:
        why, _, place = str(error).partition(" - at `$.")
        why = why.replace("Object missing required field", "the input needs the field").replace("`", "'")
        raise InputError(f"{place.rstrip('`')}: {why[0].lower()}{why[1:]}" if place else why) from None


def _without_title(rows: Rows) -> Rows:
    """A title, or a note below, fills only the first cell of its row. So does a lone column's heading."""

    def is_caption(row: list[str]) -> bool:
        return len(row) > 1 and not any(row[1:]) and not is_numeric(row[0])

    while len(rows) > 1 and is_caption(rows[0]):
        rows = rows[1:]
    while len(rows) > 1 and is_caption(rows[-1]):
        rows = rows[:-1]
    return rows


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"{max(keys, key=keys.count)!r} is given twice")
    return table


def read_fields(method: Method, path: Path) -> dict[str, Any]:
    if path.suffix.lower() in tabular.TABLES and path.suffix.lower() != ".txt":
        if method.from_table is None:
            raise InputError(f"{method.name} takes JSON or TOML, as its data is more than one table; see --example")
        return dict(method.from_table(_without_title(tabular.read_table(path))))
    text = files.read_text(path)
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    try:
        fields = (
            json.loads(text, parse_float=str, parse_constant=str, object_pairs_hook=_no_repeats)
            if is_json
            else tomllib.loads("\n".join(text.splitlines()), parse_float=Decimal)
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path} must hold named fields; see `mlrd-author solve {method.name} --example`")
    return fields
