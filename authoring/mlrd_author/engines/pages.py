"""Splits and joins PDFs at their bookmarks, of which each document has one."""

import io
import itertools
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pikepdf


def _bookmarks(pdf: pikepdf.Pdf) -> list[tuple[str, int]]:
    numbers = {page.obj.objgen: number for number, page in enumerate(pdf.pages)}
    with pdf.open_outline() as outline:
        found = []
        for item in outline.root:
            target = item.action.D if item.action is not None else item.destination
            assert isinstance(target, pikepdf.Array)
            found.append((item.title, numbers[target[0].objgen]))
    return found


def page_counts(whole: bytes) -> list[int]:
    with pikepdf.open(io.BytesIO(whole)) as pdf:
        return [
            end - start for start, end in itertools.pairwise([*(page for _, page in _bookmarks(pdf)), len(pdf.pages)])
        ]


def split(whole: bytes) -> list[bytes]:
    pieces = []
    with pikepdf.open(io.BytesIO(whole)) as pdf:
        pages = list(pdf.pages)
        for start, end in itertools.pairwise([*(page for _, page in _bookmarks(pdf)), len(pages)]):
            with pikepdf.new() as piece:
                piece.pages.extend(pages[start:end])
                piece.save(
                    saved := io.BytesIO(), deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none
                )
                pieces.append(saved.getvalue())
    return pieces


def join(sources: Iterable[Path | io.BytesIO], target: Path | io.BytesIO) -> None:
    """Page contents stay on disk until they are written, so memory does not grow with them."""
    with ExitStack() as stack:
        whole = stack.enter_context(pikepdf.new())
        bookmarks, count = [], 0
        for source in sources:
            piece = stack.enter_context(pikepdf.open(source))
            bookmarks += [pikepdf.OutlineItem(title, count + page) for title, page in _bookmarks(piece)]
            whole.pages.extend(piece.pages)
            count += len(piece.pages)
        with whole.open_outline() as outline:
            outline.root.extend(bookmarks)
        whole.save(target, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)
