"""Reads arithmetic into a computation graph. The text is parsed, and never run."""

import ast
import itertools
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, dec, num

from .graph import RULES, Gate, Graph

LONGEST, MOST_GATES, DEEPEST, HIGHEST_POWER, MOST_DIGITS = 1000, 60, 40, 64, 40
FUNCTIONS = ("exp", "ln", "log", "sqrt", "tanh", "sigmoid", "relu", "max", "min")
_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*"})


class _Reader:
    def __init__(self, source: str, taken: set[str]) -> None:
        self.source = source
        self.gates: list[Gate] = []
        self.variables: list[str] = []
        spare = itertools.chain("qrstuv", (f"q{number}" for number in itertools.count(1)))
        self.spare = (name for name in spare if name not in taken)

    def _constant(self, tree: ast.Constant) -> Node:
        text = ast.get_source_segment(self.source, tree) or ""
        try:
            value = Decimal(text)
        except InvalidOperation:
            raise Unsolvable(f"{text[:30]} is not a decimal number") from None
        if max(len(value.as_tuple().digits), abs(value.adjusted())) > MOST_DIGITS:
            raise Unsolvable(f"a number may have at most {MOST_DIGITS} digits")
        return num(int(value)) if value == int(value) else dec(Fraction(value))

    def _operation(self, tree: ast.expr) -> tuple[str, list[ast.expr]]:
        match tree:
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)], [left, right]
            case ast.UnaryOp(ast.USub(), operand):
                return "neg", [operand]
            case ast.Call(ast.Name(name), args, []) if name in FUNCTIONS:
                op = "ln" if name == "log" else name
                if len(args) != (wanted := len(RULES[op].slopes)):
                    raise Unsolvable(f"{name} takes {'one argument' if wanted == 1 else 'two arguments'}")
                return op, args
        text = ast.get_source_segment(self.source, tree) or ""
        raise Unsolvable(f"{text[:30]!r} is not allowed; use numbers, names, + - * / ^ and {', '.join(FUNCTIONS)}")

    def read(self, tree: ast.expr, depth: int = 0) -> str | Node:
        """A constant, or the name of a variable or of a gate."""
        match tree:
            case ast.Constant():
                return self._constant(tree)
            case ast.UnaryOp(ast.USub(), ast.Constant() as size):
                negative = -self._constant(size)
                return dec(negative.result) if negative.in_decimals else num(negative.result)
            case ast.Name(name):
                if name not in self.known:
                    self.variables.append(name)
                return name
        return self.add(tree, "", depth)

    @property
    def known(self) -> list[str]:
        return [*self.variables, *(gate.name for gate in self.gates)]

    def add(self, tree: ast.expr, name: str, depth: int = 0) -> str:
        if depth > DEEPEST:
            raise Unsolvable(f"its operations nest past the limit of {DEEPEST}")
        if isinstance(tree, ast.Name | ast.Constant):
            raise Unsolvable("each formula needs an operation; give a plain value as a field")
        op, args = self._operation(tree)
        inputs = tuple(self.read(arg, depth + 1) for arg in args)
        if op == "pow" and (isinstance(inputs[1], str) or abs(inputs[1]) > HIGHEST_POWER):
            raise Unsolvable(f"a power must be a number from -{HIGHEST_POWER} to {HIGHEST_POWER}; else use exp and ln")
        if name in self.known:
            raise Unsolvable(f"{name} is defined twice, or after it is used")
        if len(self.gates) == MOST_GATES:
            raise Unsolvable(f"its operations are past the limit of {MOST_GATES}")
        self.gates.append(Gate(name or next(self.spare), op, inputs))
        return self.gates[-1].name


def read_graph(text: str) -> Graph:
    """From "(x + y) * z", or "q = x + y; f = q * z". An unnamed output is f, and other unnamed gates q, r, s…"""
    if len(text) > LONGEST:
        raise Unsolvable(f"{len(text)} characters is past the limit of {LONGEST}")
    source = "\n".join(line.strip() for line in text.translate(_SPELLINGS).splitlines())
    if stray := re.search(r"[^A-Za-z0-9_+\-*/(),.=; \t\n]", source):
        raise Unsolvable(f"the character {stray[0]!r} is not allowed")
    try:
        statements = ast.parse(source).body
    except (SyntaxError, RecursionError, MemoryError):
        raise Unsolvable("it cannot be read; check its brackets, and write every product with *") from None
    taken = set(re.findall(r"[A-Za-z_]\w*", source))
    reader = _Reader(source, taken)
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                reader.add(value, name)
            case ast.Expr(value) if statement is statements[-1]:
                reader.add(value, "" if "f" in taken else "f")
            case _:
                raise Unsolvable("each formula but the last must have the form name = formula")
    if not reader.variables:
        raise Unsolvable("it has no variables")
    used = {entry for gate in reader.gates for entry in gate.inputs}
    for gate in reader.gates[:-1]:
        if gate.name not in used:
            raise Unsolvable(f"{gate.name} is never used")
    return Graph(tuple(reader.variables), tuple(reader.gates))
