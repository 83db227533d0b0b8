"""Which characters pdfTeX can set with Latin Modern in T1."""

# ASCII, Latin-1, Latin Extended-A and Romanian, less the letters that T1 lacks, and common punctuation.
_LATIN = map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x17F), *range(0x218, 0x21C)))
_SETTABLE = frozenset(_LATIN).difference("\u00adĦħĸĿŀŉŦŧ").union("\n\u2003–—‘’“”•…€→←−")


def beyond_pdftex(text: str) -> str:
    """The distinct characters of the text that would stop pdfTeX."""
    return "".join(sorted(set(text) - _SETTABLE))
