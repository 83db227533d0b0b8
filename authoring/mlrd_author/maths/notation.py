"""Prints the graph of working as LaTeX: formula, substitution, result."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from mlrd_author.maths import numbers
from mlrd_solvers.names import ARC, EDGE, tex
from mlrd_solvers.working import Node, Step

SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)
LONGEST_SUM = 14  # Terms; longer sums and products are abridged.
_WIDEST_FRACTION = 52  # Printed characters; a wider one is set in line, where it can break.
_MARKUP = re.compile(r"\\left|\\right|\\frac|\\text|[\s{}^_]|(?<=\\[a-z])[a-z]+")
_RELATIONS = {"<": ("<", r"\ge"), "<=": (r"\le", ">"), ">": (">", r"\le"), ">=": (r"\ge", "<")}
_FENCES = {"abs": (r"\lvert ", r"\rvert "), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}


def _wide(latex: str) -> bool:
    return len(_MARKUP.sub("", latex)) > _WIDEST_FRACTION


def _fenced(latex: str, opening: str = "(", closing: str = ")") -> str:
    if (r"\frac" in latex or r"\binom" in latex) and not _wide(latex):
        return rf"\left{opening}{latex}\right{closing}"
    return opening + latex + closing


def _number(node: Node) -> tuple[str, int]:
    latex = numbers.value_latex(node.result, node.in_decimals)
    if latex[0] == "-":
        return latex, SUM
    return latex, PRODUCT if r"\times" in latex else FRACTION if r"\frac" in latex else ATOM


def _within(node: Node, level: int) -> str:
    latex, own = _print(node)
    return latex if own >= level else _fenced(latex)


def _abridged(nodes: Sequence[Node]) -> list[Node | None]:
    return list(nodes) if len(nodes) <= LONGEST_SUM else [*nodes[:3], None, *nodes[-2:]]


def _is_off(term: Node) -> bool:
    return term.op == "switch" and term.args[0].result not in term.names and term.result == 0


def _sum(node: Node) -> tuple[str, int]:
    terms = [term for term in node.args if not _is_off(term)] or [node.args[0]]
    if len(terms) == 1:
        return _print(terms[0])
    pieces = [r"\cdots" if term is None else _print(term)[0] for term in _abridged(terms)]
    return pieces[0] + "".join(f" {piece}" if piece[0] == "-" else f" + {piece}" for piece in pieces[1:]), SUM


def _product(node: Node) -> tuple[str, int]:
    pieces = [r"\cdots" if factor is None else _within(factor, PRODUCT) for factor in _abridged(node.args)]
    if node.result is not None:
        return r" \times ".join(pieces), PRODUCT
    # Algebra is set without multiplication signs, except before a number.
    signed = (rf"\times {piece}" if piece[0].isdigit() else rf"\, {piece}" for piece in pieces[1:])
    return " ".join((pieces[0], *signed)), PRODUCT


def _quotient(node: Node) -> tuple[str, int]:
    above, below = (_print(arg)[0] for arg in node.args)
    if _wide(above) or _wide(below):
        return rf"{_within(node.args[0], PRODUCT)} \div {_within(node.args[1], FRACTION)}", PRODUCT
    return rf"\frac{{{above}}}{{{below}}}", FRACTION


def _print(node: Node) -> tuple[str, int]:
    """The LaTeX for a node, and how tightly it binds."""
    args = node.args
    match node.op:
        case "step" if isinstance(node, Step) and node.result is None:
            return node.symbol, ATOM
        case "variable":
            return node.names[0], POWER if "^" in node.names[0] else ATOM
        case "pi":
            return r"\pi ", ATOM
        case "switch":
            return _print(node.source)
        case "add":
            return _sum(node)
        case "sub":
            return f"{_print(args[0])[0]} - {_within(args[1], PRODUCT)}", SUM
        case "neg":
            return "-" + _within(args[0], PRODUCT), SUM
        case "mul":
            return _product(node)
        case "div":
            return _quotient(node)
        case "pow":
            return f"{_within(args[0], ATOM)}^{{{_print(args[1])[0]}}}", POWER
        case "sqrt":
            return rf"\sqrt{{{_print(args[0])[0]}}}", POWER
        case "exp":
            power = _print(args[0])[0]
            return (r"\exp" + _fenced(power) if r"\frac" in power else f"e^{{{power}}}"), POWER
        case "ln" | "tanh":
            return rf"\{node.op} {_within(args[0], FRACTION)}", PRODUCT
        case "log":
            return rf"\log_{{{args[1].result}}} {_within(args[0], FRACTION)}", PRODUCT
        case "abs" | "floor" | "ceil":
            return _fenced(_print(args[0])[0], *_FENCES[node.op]), ATOM
        case "choose":
            return rf"\binom{{{_print(args[0])[0]}}}{{{_print(args[1])[0]}}}", ATOM
        case "max" | "min" | "vector":
            listed = r",\ ".join(r"\ldots" if arg is None else _print(arg)[0] for arg in _abridged(args))
            return ("" if node.op == "vector" else "\\" + node.op) + _fenced(listed), POWER
    return (value(node), ATOM) if isinstance(node.result, str | tuple) else _number(node)


def _name(name: str, kind: str) -> str:
    if kind == "arcs":
        return r" \to ".join(map(tex, name.split(ARC)))
    return tex(name.replace(EDGE, "–") if kind in ("edge", "edges") else name)


def _braced(names: Sequence[str], kind: str) -> str:
    return r"\{" + r",\ ".join(_name(name, kind) for name in names) + r"\}" if names else tex("none")


def value(node: Node) -> str:
    """A node's value alone, as later working would use it."""
    result, kind = node.result, node.kind if isinstance(node, Step) else ""
    if result is None:
        return _print(node)[0]
    if isinstance(result, str):
        return _name(result, kind)
    if not isinstance(result, tuple):
        return _number(node)[0]
    if kind == "partition":
        return r",\ ".join(_braced(block, kind) for block in result)
    if kind == "path":
        return r",\ ".join(map(tex, result))
    if all(isinstance(entry, str) for entry in result):
        return _braced(result, kind)
    return _fenced(r",\ ".join(numbers.value_latex(entry, node.in_decimals) for entry in result))


def result(node: Node) -> str:
    """A node's value as a final answer: exact, and to three significant figures."""
    if isinstance(node, Step) and node.kind == "vector":
        exact, short = value(node), ", ".join(numbers.decimal_latex(numbers.rounded(x)) for x in node.result)
        if any(isinstance(entry, Decimal) for entry in node.result):
            return f"({short})"
        if r"\frac" not in exact:
            return exact
        return exact + (" = " if all(numbers.ends_within(x, 3) for x in node.result) else r" \approx ") + f"({short})"
    if node.result is None or isinstance(node.result, str | tuple):
        return value(node)
    return numbers.result_latex(node.result, node.in_decimals)


def substitution(node: Node) -> str:
    """The expression with its numbers in place; for a decision, the comparison that settles it."""
    inner = node.expression if isinstance(node, Step) else node
    while inner.op == "switch":
        inner = inner.source
    if inner.op == "decide":
        holds = inner.result == inner.names[1]
        return f"{_print(inner.args[0])[0]} {_RELATIONS[inner.names[0]][not holds]} {_print(inner.args[1])[0]}"
    if inner.op in ("argmax", "argmin"):
        best, *others = sorted(inner.args, reverse=inner.op == "argmax")
        ranked = [best, *{score.result: score for score in others}.values()][:4]
        figures = 3 if len({numbers.rounded(score.result) for score in ranked}) == len(ranked) else 6
        shown = [numbers.decimal_latex(numbers.rounded(score.result, figures)) for score in ranked]
        signs = [" > " if a > b else " < " if a < b else " = " for a, b in pairwise(ranked)]
        return "".join(text + sign for text, sign in zip(shown, [*signs, ""], strict=True))
    is_discrete = isinstance(inner.result, str | tuple) and inner.op != "vector"
    return "" if is_discrete else _print(inner)[0]


def boxed(latex: str) -> str:
    """A box cannot break across lines, so a very long result goes without one."""
    return latex if _wide(latex) else rf"\boxed{{{latex}}}"


def equals_sign(node: Node) -> str:
    """Approximately equals, where `result` can give no exact form."""
    if node.result is None or isinstance(node.result, str | tuple):
        return " = "
    return " = " if numbers.exact_latex(node.result, node.in_decimals) else r" \approx "


def stated(step: Step, node: Node, *, box: bool) -> str:
    """symbol = result. `node` is the step itself, or a slip made in it."""
    final = result(node if node is step else Step("", node, kind=step.kind))
    in_words = step.kind not in ("number", "vector") and re.fullmatch(r"\\text\{[^{}]*\}", step.symbol)
    sign = r"\text{:}\ " if in_words else equals_sign(node)
    return step.symbol + sign + (boxed(final) if box else final)


def line(step: Step, *, box: bool, formula: bool = True) -> str:
    """symbol = formula = substitution = result, leaving out whatever would only repeat."""
    final, middle = result(step), substitution(step)
    chain = [step.formula] if formula and step.formula else []
    reason = ""
    if step.kind not in ("number", "vector"):
        reason = r"\ \text{ since } " + re.sub("^-", "{-}", middle) if middle else ""
    elif middle != value(step) and not final.startswith(middle + " "):
        chain.append(middle)
    if not chain:
        return stated(step, step, box=box) + reason
    return " = ".join((step.symbol, *chain)) + equals_sign(step) + (boxed(final) if box else final) + reason


def hint(step: Step) -> str:
    """The step with its numbers in place, unless that is the answer itself."""
    middle = substitution(step)
    useful = step.kind in ("number", "vector") and middle != value(step)
    return f"{step.symbol} = {middle}" if useful else ""
