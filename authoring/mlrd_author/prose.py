"""Templates of exam prose: text, $maths$, *emphasis*, **bold**, `code` and placeholders.

A template is parsed before its placeholders are filled, so a "$5" or a "*" in a value stays text.
Placeholders are {name} in text and @name or @{name} in maths, where braces belong to LaTeX.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from sympy import Rational

from mlrd_author.blocks import Prose, Run, RunKind, joined, maths, plain
from mlrd_author.errors import FamilyError
from mlrd_author.maths import notation, numbers
from mlrd_solvers.names import tex, tex_word
from mlrd_solvers.working import Node, Step, dec, num

Lookup = Callable[[str], Any]
_SPAN = re.compile(r"\\(?P<text>[$*`{}])|\$(?P<maths>(?:\\.|[^$\\])+)\$|`(?P<code>[^`]+)`|(?P<toggle>\*\*?)")
_FIELD = re.compile(r"\{([A-Za-z_][\w.]*)(?::([\w%]+))?\}")
_MATHS_FIELD = re.compile(r"@\{([A-Za-z_][\w.]*)(?::([\w%]+))?\}|@([A-Za-z]\w*)")
_OPENING_QUOTE = re.compile(r"(?<=[\s(\[—–])['\"]|\A['\"](?!s\b)")
_CLOSING_QUOTES = str.maketrans("'\"", "’”")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_TAKES_AN = re.compile(r"(?i:(?!uni|use|usu|eu|one\b)[aeiou]|hour|honest|heir)|8|1[18]\b|[FHLMNRSX](?![a-z])")


def _curl(text: str, *, opens: bool = True) -> str:
    """Straight quotes become typographic. `opens` is false where the text follows on from a word."""
    padded = text if opens else "x" + text
    curled = _OPENING_QUOTE.sub(lambda quote: "‘" if quote[0] == "'" else "“", padded).translate(_CLOSING_QUOTES)
    return curled if opens else curled[1:]


def _fields(text: str, kind: RunKind, opens: bool, template: str) -> Iterator[tuple[RunKind, str, str | None]]:
    pieces = _FIELD.split(text)
    for index in range(0, len(pieces), 3):
        literal = pieces[index]
        if stray := re.search(r"[${}\\]", literal):
            raise FamilyError(f"a stray {stray[0]} in the text {template[:120]!r}")
        if literal:
            yield kind, _curl(literal, opens=opens and not index).replace("~", "\u00a0"), None
        if index + 1 < len(pieces):
            yield kind, pieces[index + 1], pieces[index + 2] or ""


@lru_cache(maxsize=2048)
def _parse(template: str) -> tuple[tuple[RunKind, str, str | None], ...]:
    """Pieces of (kind, text, format). A piece with a format, even an empty one, is a placeholder."""
    source = " ".join(template.split())
    pieces: list[tuple[RunKind, str, str | None]] = []
    kind: RunKind = "text"
    at = 0
    for span in _SPAN.finditer(source):
        pieces += _fields(source[at : span.start()], kind, at == 0, source)
        at = span.end()
        if span["toggle"]:
            kind = "text" if kind != "text" else "bold" if span[0] == "**" else "emph"
        elif span["code"]:
            pieces += _fields(span["code"], "code", True, source)
        else:
            pieces.append(("maths", span["maths"], None) if span["maths"] else (kind, span["text"], None))
    pieces += _fields(source[at:], kind, at == 0, source)
    if kind != "text":
        raise FamilyError(f"an unclosed * in the text {source[:120]!r}")
    return tuple(pieces)


def _number_latex(node: Node, style: str) -> str:
    match style:
        case "":
            return notation.value(node)
        case "dec":
            return notation.value(dec(node)) if numbers.ends_within(node.result, 6) else _number_latex(node, "sf")
        case "sf":
            return numbers.decimal_latex(numbers.rounded(node.result))
        case "frac":
            return numbers.fraction_latex(node.result)
        case "%":
            return numbers.decimal_latex(numbers.rounded((node * 100).result)) + r"\%"
        case "full":
            return notation.result(node)
        case "working":
            return notation.substitution(node)
        case "symbol" if isinstance(node, Step):
            return node.symbol
    if re.fullmatch(r"[0-9]dp", style):
        return numbers.to_places(node.result, int(style[0]))
    raise FamilyError(f"unknown format {style!r} for a number")


def _latex(value: Any, style: str) -> str:
    if isinstance(value, str):
        return value if style == "tex" else tex_word(value) if style == "it" else tex(value)
    if isinstance(value, Prose):
        return "".join(run.text if run.kind == "maths" else tex(run.text) for run in value.runs)
    if isinstance(value, list | tuple):
        return r",\ ".join(_latex(entry, style) for entry in value)
    return _number_latex(num(value), style)


def _listed(entries: list[Prose], style: str) -> Prose:
    if style in ("commas", "spaces") or len(entries) < 2:
        return joined(" " if style == "spaces" else ", ", entries)
    return joined(", ", entries[:-1]) + plain(" or " if style == "or" else " and ") + entries[-1]


def phrase(value: Any, style: str = "", kind: RunKind = "text") -> Prose:
    """Any value as prose: a word, a number, a step, or a list of those."""
    if isinstance(value, Prose):
        return value
    if isinstance(value, Node) and isinstance(value.result, str) and not style:
        value = value.result.replace("-", "–") if getattr(value, "kind", "") == "edge" else value.result
    if isinstance(value, str):
        article = ("an " if _TAKES_AN.match(value) else "a ") if style == "a" else ""
        return maths(value) if style == "tex" else plain(article) + plain(_curl(value), kind)
    if isinstance(value, list | tuple):
        inner = "" if style in ("or", "commas", "spaces") else style
        return _listed([phrase(entry, inner, kind) for entry in value], style)
    if not isinstance(value, Node | int | Fraction | Rational) or isinstance(value, bool):
        raise FamilyError(f"{value!r} cannot be printed: use a word, an exact number, a step or a list")
    if style in ("words", "nth"):
        whole, names = int(value), _SMALL if style == "words" else _ORDINALS
        return plain(names[whole] if 0 <= whole < len(names) else f"{whole}{'th' * (style == 'nth')}", kind)
    latex = _number_latex(num(value), style)
    return plain(latex, kind) if latex.replace(".", "").isdigit() else maths(latex)


def _capitalised(prose: Prose) -> Prose:
    if not prose or prose.runs[0].kind == "maths":
        return prose
    first = prose.runs[0]
    return Prose((Run(first.kind, first.text[:1].upper() + first.text[1:]), *prose.runs[1:]))


def _find(path: str, lookup: Lookup) -> Any:
    name, *attributes = path.split(".")
    try:
        value = lookup(name)
        for attribute in attributes:
            value = value[int(attribute)] if attribute.isdecimal() else getattr(value, attribute)
    except (LookupError, AttributeError, TypeError) as error:
        raise FamilyError(f"nothing fills the placeholder {path!r} ({error!r})") from error
    return value


def fill_maths(template: str, lookup: Lookup) -> str:
    return _MATHS_FIELD.sub(lambda field: _latex(_find(field[1] or field[3], lookup), field[2] or ""), template)


def fill(template: str, lookup: Lookup) -> Prose:
    """{Name} is {name} with a capital. {n:s} is the "s" of a plural: nothing when n is 1."""
    runs: list[Run] = []
    for kind, text, style in _parse(template):
        if style is None:
            runs.append(Run(kind, fill_maths(text, lookup) if kind == "maths" else text))
            continue
        value = _find(text[0].lower() + text[1:], lookup)
        if style == "s":
            many = len(value) if isinstance(value, list | tuple) else getattr(value, "result", value)
            value = "s" * (many != 1)
        filled = phrase(value, style, kind)
        runs += (_capitalised(filled) if text[0].isupper() else filled).runs
    return Prose(tuple(runs))


def say(template: str, **values: Any) -> Prose:
    """Prose from a template and the values of its placeholders."""
    return fill(template, values.__getitem__)
