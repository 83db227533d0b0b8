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
    from charset_normalizer import from_bytes

    # Left to choose among every code page, a detector misreads a short list of names.
    match = from_bytes(read_bytes(path), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is not a text file; save it as UTF-8")
    return str(match).removeprefix("\ufeff")
