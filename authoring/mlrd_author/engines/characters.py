"""Which characters pdfTeX can set with Latin Modern in T1."""

import re

# Latin-1, Latin Extended-A less the letters that T1 lacks, and common punctuation.
_BEYOND_PDFTEX = re.compile(
    "[^\n -~\u00a0-\u00ac\u00ae-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "\u0218-\u021b\u2003–—‘’“”•…€→←−]"
)


def beyond_pdftex(text: str) -> str:
    """The distinct characters of the text that would stop pdfTeX."""
    return "".join(dict.fromkeys(_BEYOND_PDFTEX.findall(text)))
