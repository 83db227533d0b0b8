"""Chooses an engine, and sets documents with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Literal, get_args

from mlrd_author.blocks import Document
from mlrd_author.engines import pdflatex
from mlrd_author.engines.characters import beyond_pdftex
from mlrd_author.errors import InputError
from mlrd_author.writers import latex

Engine = Literal["auto", "latex", "builtin"]


@dataclass(frozen=True)
class Typeset:
    """`remark` says why `auto` passed over a TeX that is installed."""

    pdf: bytes
    engine: Engine
    remark: str = ""
    faults: list[str] = field(default_factory=list)


def settle(engine: Engine, text: str = "") -> tuple[Engine, str]:
    """The engine that can set this text, with the reason if TeX is there and cannot."""
    if engine not in get_args(Engine):
        raise InputError(f"the engine is auto, latex or builtin, not {engine!r}")
    if engine == "builtin" or (engine == "auto" and not pdflatex.find()):
        return "builtin", ""
    if not (beyond := beyond_pdftex(text)):
        return engine, ""
    if engine == "latex":
        raise InputError(f"pdfTeX cannot set {' '.join(beyond[:10])}; use --engine auto or builtin")
    return "builtin", f"pdfTeX cannot set {' '.join(beyond[:10])}"


def typeset(documents: Sequence[Document], engine: Engine, sheets: str | None = None) -> Typeset:
    """One PDF that holds every document. `sheets` is their LaTeX, if it has been written already."""
    if sheets is None:
        sheets = "" if engine == "builtin" else latex.sheets(documents)
    engine, remark = settle(engine, sheets)
    if engine != "builtin":
        try:
            pdf, faults = pdflatex.typeset(latex.preamble(), latex.BEGIN + sheets + latex.END)
            return Typeset(pdf, "latex", faults=faults)
        except pdflatex.IncompleteTeX as lack:
            if engine == "latex":
                raise
            remark = str(lack)
    from mlrd_author.engines import builtin
    from mlrd_author.writers import typst

    # Typst's time and memory grow faster than its pages, so it sets one document at a time.
    pdfs = [builtin.typeset(typst.source(document)) for document in documents]
    if len(pdfs) == 1:
        return Typeset(pdfs[0], "builtin", remark)
    from mlrd_author.engines import pages

    pages.join(map(BytesIO, pdfs), whole := BytesIO())
    return Typeset(whole.getvalue(), "builtin", remark)
