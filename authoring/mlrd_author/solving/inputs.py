"""Reads a method's input from JSON, TOML or a table. Decimals are read exactly."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from mlrd_author import files, tabular
from mlrd_author.errors import InputError, unknown
from mlrd_author.solving.method import LONGEST_NAME, Input, Method, Name, Number, read_number
from mlrd_author.solving.tables import Sheet

READING = "(reading)"  # Among the fields from a table, the remark on how it was read.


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


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"{max(keys, key=keys.count)!r} is given twice")
    return table


def read_fields(method: Method, path: Path) -> dict[str, Any]:
    if path.suffix.lower() in tabular.TABLES and path.suffix.lower() != ".txt":
        if method.from_table is None:
            raise InputError(f"{method.name} takes JSON or TOML, as its data is more than one table; see --example")
        sheet = Sheet(path)
        return {**method.from_table(sheet), READING: sheet.reading()}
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
