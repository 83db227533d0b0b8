"""Runs Typst, in this process."""

import re
import unicodedata
from functools import cache

import typst

from mlrd_author.engines.characters import beyond_pdftex
from mlrd_author.errors import BuildError, InputError
from mlrd_author.maths.parse import OPERATORS, SYMBOLS
from mlrd_author.maths.to_typst import quoted

FONT = "New Computer Modern"
_MATHS = frozenset("".join((*SYMBOLS.values(), *OPERATORS.values(), "\u2060")))
_NOT_ASCII = re.compile(r"[A-Za-z]?[^\x00-\x7f]+")
_NO_GLYPH = re.compile(r'the text `?"(.*)"`? could not be displayed')


@cache
def _fonts(system_fonts: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system_fonts)


def _compile(source: str, system_fonts: bool) -> bytes:
    compiler = typst.Compiler(font_paths=_fonts(system_fonts))  # Threads cannot share one.
    # PDF/A makes a missing character an error, where plain PDF would print a box.
    pdf = compiler.compile(source.encode(), format="pdf", pdf_standards="a-2b", timestamp=0, pdf_tags=False)
    assert isinstance(pdf, bytes)
    return pdf


def _lacks(source: str, system_fonts: bool) -> str:
    """The first text of the source that no font can set."""
    try:
        _compile(source, system_fonts)
    except typst.TypstError as error:
        if missing := _NO_GLYPH.search(error.message):
            return re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), missing[1])
    return ""


def needs_system_fonts(text: str) -> bool:
    """The machine's fonts are used only when the bundled ones lack a character, as output then depends on them."""
    unusual = [piece for piece in dict.fromkeys(_NOT_ASCII.findall(text)) if set(beyond_pdftex(piece)) - _MATHS]
    sample = f"#set text(font: {quoted(FONT)})\n#{quoted(' '.join(unusual))}"
    if not unusual or not _lacks(sample, False):
        return False
    if missing := _lacks(sample, True):
        named = ", ".join(f"{c} (U+{ord(c):04X} {unicodedata.name(c, 'unnamed')})" for c in missing)
        raise InputError(f"no installed font has {named}; install one that does, such as a Noto font")
    return True


def typeset(source: str) -> bytes:
    try:
        return _compile(source, needs_system_fonts(source))
    except typst.TypstError as error:
        raise BuildError(f"the built-in engine failed: {error.message}") from None
