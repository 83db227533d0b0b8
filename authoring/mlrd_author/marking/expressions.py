"""Reads a number as a person types it. The text is parsed, never run."""

import re
import unicodedata
from decimal import Decimal

from mlrd_solvers import decimals

LONGEST, DEEPEST, LARGEST_EXPONENT = 5000, 100, 9999
_PI = Decimal("3.1415926535897932384626433832795028841971693993751")
_FUNCTIONS = {"sqrt": "sqrt", "√": "sqrt"} | {name: name for name in ("ln", "exp", "tanh", "abs", "floor", "ceil")}
_BASES = {"log2": 2, "log10": 10}
_SIGNS = str.maketrans("−–—‐×·⋅∙÷⁄[]{}", "----****//()()", "£$€")
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_MIXED = re.compile(r"(?<![0-9.^/*])([0-9]+) +([0-9]{1,2}/[0-9]+)(?![0-9.])")
_SPACED_THOUSANDS = re.compile(r"(?<![0-9.])[0-9]{1,3}(?: [0-9]{3})+(?![0-9])")
_TOKEN = re.compile(r"[0-9.][0-9.,]*(?:e[-+]?[0-9]+)?|log_?(?:2|10)|x(?![a-z])|[a-z]+|\*\*|\S")


class Unreadable(ValueError):
    """The text has no single meaning. The message says why."""


def literal(text: str) -> Decimal:
    """Digits with a decimal point, a decimal comma or thousands commas, where only one reading fits."""
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        raise Unreadable(f"{text} could be {text.replace(',', '')} or {text.replace(',', '.')}; type the one you mean")
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+(\.[0-9]*)?", text) and not text.startswith("0"):
        text = text.replace(",", "")
    text = text.replace(",", ".")
    if not re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,4})?", text):
        raise Unreadable(f"{text[:20]} is not a number")
    return Decimal(text)


def _normalised(text: str) -> str:
    text = _RAISED.sub(lambda raised: f"^({raised[0]})", text)
    text = _VULGAR.sub(lambda fraction: " " + fraction[0], text)
    text = unicodedata.normalize("NFKC", text).lower().replace("π", " pi ").translate(_SIGNS)
    text = _SPACED_THOUSANDS.sub(lambda digits: digits[0].replace(" ", ""), text)
    return _MIXED.sub(r"(\1+\2)", text)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = [token.replace("_", "") or "_" for token in _TOKEN.findall(_normalised(text))][::-1]
        self.depth = 0

    def take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else ""

    def sum(self) -> Decimal:
        value = self.product()
        while sign := self.take("+", "-"):
            value = decimals.apply("add" if sign == "+" else "sub", (value, self.product()))
        return value

    def product(self) -> Decimal:
        value, divided = self.signed(), False
        while True:
            sign = self.take("*", "x", "/")
            if not sign:
                if not self.tokens or self.tokens[-1] not in ("(", "pi", *_FUNCTIONS, *_BASES):
                    return value
                if divided:
                    raise Unreadable("it is unclear how much is under the /; add brackets")
            divided = sign == "/"
            value = decimals.apply("div" if divided else "mul", (value, self.signed()))

    def signed(self) -> Decimal:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Unreadable(f"it is nested more than {DEEPEST} deep")
        if sign := self.take("+", "-"):
            value = self.signed()
            value = value.copy_negate() if sign == "-" else value
        else:
            value = self.atom()
            if self.take("^", "**"):
                value = decimals.apply("pow", (value, self.signed()))
            if self.take("%"):
                value = decimals.apply("div", (value, Decimal(100)))
        if abs(value.adjusted()) > LARGEST_EXPONENT and value:
            raise Unreadable("the number is too large or too small")
        self.depth -= 1
        return value

    def argument(self) -> Decimal:
        return self.atom() if self.tokens[-1:] == ["("] else self.signed()

    def atom(self) -> Decimal:
        token = self.tokens.pop() if self.tokens else ""
        if token == "(":
            value = self.sum()
            if not self.take(")"):
                raise Unreadable("a bracket is not closed")
            return value
        if token in _FUNCTIONS:
            return decimals.apply(_FUNCTIONS[token], (self.argument(),))
        if token in _BASES:
            return decimals.apply("log", (self.argument(), Decimal(_BASES[token])))
        if token in ("pi", "e"):
            return _PI if token == "pi" else decimals.apply("exp", (Decimal(1),))
        if token == "log":
            raise Unreadable("name the base: ln, log2 or log10")
        if token and token[0] in "0123456789.":
            return literal(token)
        raise Unreadable(f"{token[:20]!r} is not part of a number" if token else "it ends too soon")


def read_number(text: str) -> Decimal:
    if len(text) > LONGEST:
        raise Unreadable(f"it is longer than {LONGEST} characters")
    parser = _Parser(text)
    try:
        value = parser.sum()
    except ArithmeticError:
        raise Unreadable("it has no finite value") from None
    if parser.tokens:
        raise Unreadable(f"{parser.tokens[-1][:20]!r} is not expected there; give one number, with no units")
    return value if value else Decimal(0)
