"""Finds where a formula may break across lines, for writers that cannot find out themselves."""

import re

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_DEEPER = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}
_BREAKS = frozenset(("=", "+", "-", "<", ">", r"\times", r"\approx", r"\to", r"\Rightarrow", r"\div"))
_SHORTEST_PIECE = 24  # Characters of LaTeX, so that a short formula stays whole.


def unbreakable_pieces(latex: str) -> list[str]:
    """Breaks come before operators and after lists' commas, outside all braces and stretched brackets."""
    pieces, depth = [""], 0
    for token in _TOKEN.findall(latex):
        if not depth and len(pieces[-1]) >= _SHORTEST_PIECE:
            if token in _BREAKS and pieces[-1].endswith(" ") and not pieces[-1].endswith(("= ", r"\ ", r"\approx ")):
                pieces.append("{}")
            elif pieces[-1].endswith((r",\ ", r"\quad ")):
                pieces.append("")
        depth += _DEEPER.get(token, 0)
        pieces[-1] += token
    return pieces
