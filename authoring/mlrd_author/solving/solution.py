"""Runs a method, and gives its worked solution as a document and as JSON."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sympy import Rational

from mlrd_author import catalogue
from mlrd_author.blocks import Document, Title, plain
from mlrd_author.compose import held
from mlrd_author.errors import InputError, unknown
from mlrd_author.maths.to_text import formula_text
from mlrd_author.script import Script, laid_out
from mlrd_author.solving.inputs import READING, convert
from mlrd_author.solving.method import Method, Name, Results
from mlrd_author.version import __version__
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Step, walk

_LONGEST_FRACTION_BITS = 13_000  # Python will not print a longer integer, so such a value is given as a decimal.


def find_method(typed: str) -> tuple[Method, catalogue.Topic]:
    owners = {name: topic for topic in catalogue.topics().values() for name in topic.methods}
    name = catalogue.tidy(typed)
    if name not in owners:
        raise unknown("method", typed, list(owners))
    declared = vars(owners[name].module("solve")).values()
    return next(each for each in declared if isinstance(each, Method) and each.name == name), owners[name]


def _number(value: Any) -> str | float:
    if not isinstance(value, Decimal):
        if max(abs(value.numerator), value.denominator).bit_length() <= _LONGEST_FRACTION_BITS:
            return str(Fraction(value.numerator, value.denominator))
        value = Decimal(value.numerator) / Decimal(value.denominator)
    return float(value) if not value or sys.float_info.min < abs(value) < sys.float_info.max else f"{value:.16e}"


def jsonable(value: Any) -> Any:
    """Rationals become "p/q", counts and Python ints stay whole, and irrational values become floats."""
    if isinstance(value, Step) and value.domain == "count":
        return int(value)
    if isinstance(value, Node):
        return jsonable(value.result)
    if isinstance(value, Name):
        return int(value) if value.is_number else str(value)
    if isinstance(value, Rational | Fraction | Decimal):
        return _number(value)
    if isinstance(value, Mapping):
        return {str(key): jsonable(entry) for key, entry in value.items()}
    return [jsonable(entry) for entry in value] if isinstance(value, list | tuple) else value


def _nodes_in(value: Any) -> list[Node]:
    inside = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else ()
    return [value] if isinstance(value, Node) else [node for entry in inside for node in _nodes_in(entry)]


@dataclass(frozen=True)
class Solution:
    method: str
    title: str
    script: Script
    results: Results

    def document(self) -> Document:
        opening = Title("WORKED SOLUTION", (plain(self.title),))
        return Document(
            self.title,
            (opening, *held(laid_out(self.script.sections[0].solution))),
            f"{self.method}\u2003v{__version__}",
        )

    def as_json(self) -> dict[str, Any]:
        """The results by name, the remarks, and every named step behind them."""
        steps = [node for node in walk(self.script.worked + _nodes_in(self.results)) if isinstance(node, Step)]
        working = [{"step": formula_text(step.symbol), "value": jsonable(step)} for step in steps]
        return {"method": self.method, **jsonable(self.results), "remarks": self.script.remarks, "working": working}


def solve(name: str, fields: Mapping[str, Any]) -> Solution:
    """Work a method, such as "viterbi", on the fields that `solve METHOD --example` shows."""
    method, topic = find_method(name)
    script, fields = Script(), dict(fields)
    if reading := fields.pop(READING, None):
        script.remark("{reading}", reading=plain(str(reading)))
    try:
        results = method.solve(convert(method, fields), script)
    except Unsolvable as why:
        raise InputError(f"{method.name} has no answer for this data: {why}") from None
    return Solution(method.name, topic.methods[method.name], script, results)
