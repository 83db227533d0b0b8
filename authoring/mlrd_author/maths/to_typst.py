"""Formulas as Typst maths."""

from functools import lru_cache

from mlrd_author.maths.parse import Tree, parse

_STRING = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": " ", "\r": " "})
_SPACES = {",": "thin", ":": "med", ";": "thick", " ": "space", "!": "#h(-0.17em)", "quad": "quad", "qquad": "wide"}
_WRAPPERS = {
    "bar": "macron({})",
    "vec": "arrow({})",
    "mathbf": "bold(upright({}))",
    "mathrm": "upright({})",
    "mathit": "italic({})",
    "mathcal": "cal({})",
    "mathbb": "bb({})",
    "boldsymbol": "bold({})",
}
_STYLES = {"text": "words", "textit": "wordsit", "textbf": "wordsbf", "texttt": "wordstt"}
# Typst would stretch or space these; TeX leaves them alone.
_SYMBOLS = {"|": 'class("normal", \\|)', "‖": 'class("normal", ‖)', "/": 'class("normal", \\/)', "'": "'"}
_LIMITS = ("max", "min", "lim", "argmax", "argmin", "arg max", "arg min")


def quoted(text: str) -> str:
    """A Typst string literal. Nothing inside it is markup."""
    return '"' + text.translate(_STRING) + '"'


def _symbol(text: str) -> str:
    return _SYMBOLS.get(text) or (text if text.isalnum() or not text.isascii() else "\\" + text)


def _delimiter(tree: Tree) -> str:
    return "\\" + tree.text if tree.text.isascii() and tree.text else tree.text


def _row(items: tuple[Tree, ...], tall: bool) -> str:
    """Typst prints the spaces that stand beside text, so none is written there."""
    written, tight = "", True
    for item in items:
        piece = _typst(item, tall)
        is_text = item.kind in _STYLES
        written += piece if tight or is_text or piece == "'" else " " + piece
        tight = is_text
    return written


def _typst(tree: Tree, tall: bool) -> str:
    kind, children = tree.kind, tree.children
    match kind:
        case "group" if len(children) == 1 and children[0].text in ("−", "+", ","):
            return f'class("normal", {_typst(children[0], tall)})'
        case "group":
            return _row(children, tall)
        case "symbol":
            return _symbol(tree.text)
        case "number" | "operator":
            return tree.text
        case "space":
            return _SPACES[tree.text]
        case "function":
            return f"op({quoted(tree.text)}, limits: #{str(tree.text in _LIMITS).lower()})"
        case "script":
            base, low, high = (_typst(child, tall and not index) for index, child in enumerate(children))
            scripts = (f", b: {low}" if low else "") + (f", t: {high}" if high else "")
            attached = f"attach({base or quoted('')}{scripts})"
            return f"display({attached})" if tall and children[0].text in ("∑", "∏", *_LIMITS) else attached
        case "frac" | "tfrac" | "dfrac" | "binom":
            above, below = (_typst(child, False) for child in children)
            built = f"{'binom' if kind == 'binom' else 'frac'}({above}, {below})"
            if kind == "tfrac":
                return f"inline({built})"
            return f"display({built})" if tall or kind == "dfrac" else built
        case "fence":
            return f"lr({_delimiter(children[0])} {_typst(children[1], tall)} {_delimiter(children[2])})"
        case "pmatrix" | "bmatrix":
            rows = "; ".join(", ".join(_typst(cell, False) for cell in row.children) for row in children)
            return f'display(mat(delim: "{"(" if kind == "pmatrix" else "["}", {rows}))'
        case "cases":
            rows = ", ".join(" & quad ".join(_typst(cell, False) for cell in row.children) for row in children)
            return f"display(cases({rows}))"
        case "text" | "textit" | "textbf" | "texttt":
            return f"#{_STYLES[kind]}({quoted(tree.text)});"
    return _WRAPPERS.get(kind, kind + "({})").format(_typst(children[0], tall))


@lru_cache(maxsize=2048)
def formula_typst(latex: str, *, tall: bool = False) -> str:
    """`tall` sets fractions and sums full size, in a line that can still break at its operators."""
    return _typst(parse(latex), tall)
