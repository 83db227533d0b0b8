"""Runs Typst, in this process."""

import re
import unicodedata
from functools import cache

import typst

from mlrd_author.errors import BuildError, InputError

_NO_GLYPH = re.compile(r'the text `?"(.*)"`? could not be displayed')


@cache
def _compiler(system_fonts: bool) -> typst.Compiler:
    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=system_fonts))


def _compile(source: str, system_fonts: bool) -> bytes:
    # PDF/A makes a missing character an error, where plain PDF would print a box.
    pdf = _compiler(system_fonts).compile(
        source.encode(), format="pdf", pdf_standards="a-2b", timestamp=0, pdf_tags=False
    )
    assert isinstance(pdf, bytes)
    return pdf


def typeset(source: str) -> bytes:
    """The machine's fonts are used only when the bundled ones lack a character, as output then depends on them."""
    for system_fonts in (False, True):
        try:
            return _compile(source, system_fonts)
        except typst.TypstError as error:
            missing = _NO_GLYPH.search(error.message)
            if not missing:
                raise BuildError(f"the built-in engine failed: {error.message}") from None
    text = re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), missing[1] if missing else "")
    named = ", ".join(
        f"{character} (U+{ord(character):04X} {unicodedata.name(character, 'unnamed')})" for character in text
    )
    raise InputError(f"no installed font has {named}; install one that does, such as a Noto font")
