"""Reads the files that users bring, within stated limits."""

from pathlib import Path

from mlrd_author.errors import InputError

MEGABYTE = 2**20
LARGEST_TEXT = 5 * MEGABYTE


def read_bytes(path: Path, limit: int = LARGEST_TEXT) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // MEGABYTE} MB")
    return content


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 with its byte-order mark, or Windows-1252."""
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # The error below says it better.
    decoded = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise InputError(f"{path} is not a text file; save it as UTF-8")
    return text
