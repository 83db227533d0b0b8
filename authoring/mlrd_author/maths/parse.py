"""Parses the subset of LaTeX maths that questions may use. Anything else is refused."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mlrd_author.errors import FamilyError


def _pairs(table: str) -> dict[str, str]:
    words = table.split()
    return dict(zip(words[::2], words[1::2], strict=True))


SYMBOLS = _pairs("""
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ kappa κ lambda λ mu μ nu ν
    xi ξ pi π rho ρ sigma σ tau τ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Pi Π
    Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ infty ∞ partial ∂ nabla ∇ emptyset ∅ top ⊤ neg ¬ lnot ¬ forall ∀
    exists ∃ sum ∑ prod ∏ int ∫ ldots … dots … cdots ⋯ vdots ⋮ prime ′ checkmark ✓ triangle △ square □
    langle ⟨ rangle ⟩ lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ lvert | rvert | lVert ‖ rVert ‖ | ‖
    { { } } % % # # & & _ _ $ $
""")
OPERATORS = _pairs("""
    times × cdot ⋅ div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ∘ bullet ∙ odot ⊙ oplus ⊕ cup ∪ cap ∩ setminus ∖ land ∧
    lor ∨ wedge ∧ vee ∨ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ propto ∝ equiv ≡ ll ≪ gg ≫ in ∈ notin ∉
    subset ⊂ subseteq ⊆ perp ⟂ mid ∣ to → rightarrow → leftarrow ← gets ← leftrightarrow ↔ uparrow ↑
    downarrow ↓ mapsto ↦ Rightarrow ⇒ Leftrightarrow ⇔ iff ⟺ implies ⟹
""")
FUNCTIONS = ("ln", "log", "exp", "max", "min", "arg", "tanh", "sin", "cos", "det", "lim", "Pr", "deg")
SPACES = (",", ";", ":", " ", "!", "quad", "qquad")
WRAPPERS = (
    *("sqrt", "boxed", "hat", "bar", "tilde", "vec"),
    *("mathbf", "mathrm", "mathit", "mathcal", "mathbb", "boldsymbol"),
)
FRACTIONS = ("frac", "tfrac", "dfrac", "binom")
WORDS = ("text", "textit", "textbf", "texttt", "operatorname", "operatorname*")
ENVIRONMENTS = ("pmatrix", "bmatrix", "cases")
_CHARACTERS = {"-": "−", "*": "∗", "+": "+", "=": "=", "<": "<", ">": ">"}
_TOKEN = re.compile(r"\s*(\\operatorname\*|\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?|\S)", re.DOTALL)
_WORDS = re.compile(r"\{((?:\\text(?:backslash|asciitilde|asciicircum)\{\}|\\[%&#_${} ,]|[^\\%&#_${}^])*)\}")
_ESCAPE = re.compile(r"\\text(\w+)\{\}|\\(.)|~")
_ESCAPED = {"backslash": "\\", "asciitilde": "~", "asciicircum": "^"}


class Tree(NamedTuple):
    kind: str
    text: str = ""
    children: tuple["Tree", ...] = ()


NOTHING = Tree("group")


class _Parser:
    def __init__(self, source: str) -> None:
        self.source, self.at = source, 0

    def fail(self, why: str) -> FamilyError:
        return FamilyError(f"{why} in the formula {self.source[:120]}")

    def peek(self) -> str:
        match = _TOKEN.match(self.source, self.at)
        return match[1] if match else ""

    def take(self, *, one_digit: bool = False) -> str:
        match = _TOKEN.match(self.source, self.at)
        if not match:
            raise self.fail("something is missing at the end")
        token = match[1][0] if one_digit and match[1][0].isdigit() else match[1]
        self.at = match.start(1) + len(token)
        return token

    def row(self, *ends: str) -> Tree:
        items: list[Tree] = []
        while (token := self.peek()) not in ends:
            if token not in ("_", "^"):
                items.append(self.atom(self.take()))
                continue
            self.take()
            base = items.pop() if items else NOTHING
            scripts = list(base.children if base.kind == "script" else (base, NOTHING, NOTHING))
            primed = token == "^" and base.kind == "script" and scripts[0].text == "'"
            if primed or scripts[1 + (token == "^")] is not NOTHING:
                raise self.fail("a double script")
            scripts[1 + (token == "^")] = self.argument()
            items.append(Tree("script", "", tuple(scripts)))
        return Tree("group", "", tuple(items))

    def argument(self) -> Tree:
        return self.atom(self.take(one_digit=True))

    def words(self) -> str:
        match = _WORDS.match(self.source, self.at)
        if not match:
            raise self.fail("text that is not plain")
        self.at = match.end()
        return _ESCAPE.sub(
            lambda found: _ESCAPED[found[1]] if found[1] else (found[2] or "\u00a0").replace(",", " "), match[1]
        )

    def delimiter(self) -> Tree:
        token = self.take()
        return NOTHING if token == "." else self.atom(token)

    def atom(self, token: str) -> Tree:
        if token == "{":
            group = self.row("}")
            self.take()
            return group
        if token[0] == "\\":
            return self.command(token[1:])
        if token in _CHARACTERS:
            return Tree("operator", _CHARACTERS[token])
        if token.isascii() and (token[0].isalnum() or token in "()[]|/,.;:!?'"):
            return Tree("number" if token[0].isdigit() else "symbol", token)
        raise self.fail(f"{token!r} ({unicodedata.name(token, 'a control character').lower()}) is not allowed")

    def command(self, name: str) -> Tree:
        if name in SYMBOLS:
            return Tree("symbol", SYMBOLS[name])
        if name in OPERATORS:
            return Tree("operator", OPERATORS[name])
        if name in FRACTIONS:
            return Tree(name, "", (self.argument(), self.argument()))
        if name in WORDS:
            return Tree("function" if name.startswith("op") else name, self.words())
        if name in FUNCTIONS:
            return Tree("function", name)
        if name in SPACES:
            return Tree("space", name)
        if name in WRAPPERS:
            return Tree(name, "", (self.argument(),))
        if name == "not":
            return Tree("operator", unicodedata.normalize("NFC", self.argument().text + "\u0338"))
        if name == "left":
            opening, inside = self.delimiter(), self.row(r"\right")
            self.take()
            return Tree("fence", "", (opening, inside, self.delimiter()))
        if name == "begin":
            return self.environment(self.words())
        raise self.fail(f"\\{name} is not supported")

    def environment(self, name: str) -> Tree:
        if name not in ENVIRONMENTS:
            raise self.fail(f"the environment {name} is not supported")
        rows: list[list[Tree]] = [[]]
        while True:
            rows[-1].append(self.row("&", "\\\\", r"\end"))
            token = self.take()
            if token == r"\end":
                self.words()
                return Tree(name, "", tuple(Tree("row", "", tuple(row)) for row in rows))
            if token != "&":
                rows.append([])


@lru_cache(maxsize=2048)
def parse(latex: str) -> Tree:
    return _Parser(latex).row("")
