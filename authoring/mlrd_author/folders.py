"""Puts a build's files in place: all of them or none, and never over a user's own work."""

import hashlib
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mlrd_author.errors import InputError

_SEAL = b"% Edit freely: a rebuild keeps a file that no longer matches this checksum. "


def _seal(checksum: str) -> bytes:
    return _SEAL + checksum[:16].encode() + b"\n"


def write_sealed(path: Path, pieces: Iterable[str]) -> None:
    """Write LaTeX under a comment that shows, later, whether anyone has edited it."""
    checksum = hashlib.sha256()
    with path.open("wb") as file:
        file.write(_seal(checksum.hexdigest()))
        for piece in map(str.encode, pieces):
            checksum.update(piece)
            file.write(piece)
        file.seek(0)
        file.write(_seal(checksum.hexdigest()))


def _is_users_work(old: Path, new: Path) -> bool:
    if not old.is_file() or old.suffix not in (".tex", ".txt"):
        return False
    if old.suffix == ".txt":
        return old.read_bytes() != new.read_bytes()
    with old.open("rb") as file:
        return file.readline() != _seal(hashlib.file_digest(file, "sha256").hexdigest())


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, frame: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    for number in caught[:1]:
        signal.raise_signal(number)


@contextmanager
def staging(out: Path) -> Iterator[Path]:
    """An empty folder on the same disk as `out`. Whatever is left in it is removed."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".building-", dir=out)
    except OSError as error:
        why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to the folder {out}: {why}") from None
    with scratch:
        (staged := Path(scratch.name, "files")).mkdir()
        yield staged


def publish(staged: Path, folder: Path) -> list[Path]:
    """Move the staged files into `folder`. Returns the user's files that were kept."""
    kept = []
    with _uninterrupted():
        try:
            staged.rename(folder)
            return []
        except OSError:
            if not folder.is_dir():
                raise
        moves = [(new, folder / new.relative_to(staged)) for new in sorted(staged.rglob("*")) if new.is_file()]
        for _, old in moves:
            if old.is_dir():
                raise InputError(f"cannot write {old}: it is a folder")
        for new, old in moves:
            old.parent.mkdir(parents=True, exist_ok=True)
            if not _is_users_work(old, new):
                new.replace(old)
                continue
            kept.append(old)
            if old.suffix == ".tex":
                new.replace(old.with_suffix(".generated.tex"))
    return kept


def write_file(path: Path, content: bytes) -> None:
    """Replace one file whole, or leave it as it was."""
    with staging(path.parent) as staged:
        (staged / "file").write_bytes(content)
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        (staged / "file").replace(path)
