"""Formulas as plain Unicode, for the terminal, answer sheets and text equivalents."""

import re
from functools import lru_cache

from mlrd_author.blocks import Prose
from mlrd_author.maths.parse import Tree, parse

_RAISED = dict(zip("0123456789+−()⊤∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀ*′", strict=True))
_LOWERED = dict(zip("0123456789+−", "₀₁₂₃₄₅₆₇₈₉₊₋", strict=True))
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "vec": "\u20d7"}
_SIMPLE = re.compile(r"[\w.]+(\([^()]*\))?|\|[^|]+\||\([^()]*\)")


def _bracketed(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _script(tree: Tree, sign: str, small: dict[str, str]) -> str:
    text = tree_text(tree)
    tight = text.replace(" ", "")
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    return sign + _bracketed(re.sub(r" ?([^\w ]) ?", r"\1", text))


def _needs_space(head: Tree, item: Tree, text: str, piece: str) -> bool:
    if head.kind.endswith("frac"):
        return piece[:1].isalnum() or piece[:1] in "(∑"
    if head.kind == "function" or head.text in ("∑", "∏"):
        return piece[:1] not in "({"
    return item.kind == "function" and text[-1:].isalnum()


def _row(items: tuple[Tree, ...]) -> str:
    text, previous = "", NO_ITEM
    for item in items:
        piece = tree_text(item)
        unary = previous.kind in ("operator", "none", "space") or (
            previous.kind == "symbol" and previous.text in "([{,⌈⌊"
        )
        head = previous.children[0] if previous.kind == "script" else previous
        if item.kind == "operator" and not (unary and piece in "−+±"):
            piece = f" {piece} "
        elif item.kind == "symbol" and piece in ",;:":
            piece += " "
        elif _needs_space(head, item, text, piece):
            piece = " " + piece
        text, previous = text + piece, item
    return re.sub(" +", " ", text).strip(" ")


NO_ITEM = Tree("none")


def tree_text(tree: Tree) -> str:
    kind, children = tree.kind, tree.children
    match kind:
        case "group":
            return _row(children)
        case "fence":
            return "".join(map(tree_text, children))
        case "script":
            return tree_text(children[0]) + _script(children[1], "_", _LOWERED) + _script(children[2], "^", _RAISED)
        case "frac" | "tfrac" | "dfrac":
            return "/".join(_bracketed(tree_text(child)) for child in children)
        case "binom":
            return f"C({tree_text(children[0])}, {tree_text(children[1])})"
        case "sqrt":
            return "√" + _bracketed(tree_text(children[0]))
        case "boxed":
            return f"⟦{tree_text(children[0])}⟧"
        case "space":
            return "" if tree.text == "!" else " "
        case "pmatrix" | "bmatrix" | "cases":
            return "[" + "; ".join(", ".join(map(tree_text, row.children)) for row in children) + "]"
    return tree_text(children[0]) + _ACCENTS.get(kind, "") if children else tree.text


@lru_cache(maxsize=2048)
def formula_text(latex: str) -> str:
    return tree_text(parse(latex))


def text_of(prose: Prose) -> str:
    text = "".join(formula_text(run.text) if run.kind == "maths" else run.text for run in prose.runs)
    return text.replace("\u00a0", " ")
