"""Estimates the size of a label in Computer Modern, erring on the large side."""

from functools import lru_cache

from mlrd_author.blocks import Prose
from mlrd_author.maths.parse import FRACTIONS, Tree, parse

MILLIMETRES_PER_POINT = 0.3515
NORMAL_POINTS, SMALL_POINTS = 10, 9
_EMS = {
    character: width
    for characters, width in (
        ("il.,:;!'’|[]", 0.28),
        (" \u00a0fj-I", 0.34),
        ("rst()", 0.4),
        ("cez", 0.45),
        ("0123456789ago–/{}", 0.5),
        ("bdhknpquvxyJS", 0.56),
        ("m%", 0.84),
        ("MW→←⇒…—", 1.0),
    )
    for character in characters
}


def _ems(text: str) -> float:
    return sum(_EMS.get(character, 1.0 if character > "\u2e7f" else 0.75) for character in text)


def _extent(tree: Tree) -> tuple[float, float]:
    sizes = [_extent(child) for child in tree.children]
    if not sizes:
        padding = 0.5 if tree.kind == "operator" and tree.text != "−" else 0.0
        return (0.3 if tree.kind == "space" else _ems(tree.text) + padding), 0.85
    widths, heights = zip(*sizes, strict=True)
    if tree.kind in FRACTIONS:
        return (max(widths) + 0.25, 2.1) if tree.kind == "dfrac" else (0.8 * max(widths) + 0.25, 1.3)
    if tree.kind == "script":
        return widths[0] + 0.8 * max(widths[1:]), heights[0] + 0.2
    return sum(widths) + {"boxed": 0.7, "sqrt": 0.85}.get(tree.kind, 0), max(heights) + 0.6 * (tree.kind == "boxed")


@lru_cache(maxsize=4096)
def measure(prose: Prose, small: bool = False) -> tuple[float, float]:
    """Width and height in millimetres."""
    sizes = [
        _extent(parse(run.text))
        if run.kind == "maths"
        else (_ems(run.text) * (1.15 if run.kind == "bold" else 1), 0.85)
        for run in prose.runs
    ]
    em = MILLIMETRES_PER_POINT * (SMALL_POINTS * 1.03 if small else NORMAL_POINTS)
    return em * sum(width for width, _ in sizes), em * max((height for _, height in sizes), default=0)
