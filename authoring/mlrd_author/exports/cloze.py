"""An answer as Moodle's embedded answer boxes, with the marker's tolerance and the slips as feedback."""

import itertools
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape
from typing import Any

from mlrd_author.marking.bounds import Span
from mlrd_author.marking.reading import read
from mlrd_author.model import Answer
from mlrd_solvers.decimals import to_figures
from mlrd_solvers.names import edge_name, in_order

Alternative = tuple[Any, str]  # A value with its feedback. The first of a list is the right one.
_NONE = "none of these"


def _safe(text: str) -> str:
    """Moodle reads entities back after it has parsed a box, so they carry its special characters."""
    return re.sub(r"[{}~\\%=*]|(?<!&)#", lambda special: f"&#{ord(special[0])};", escape(text, quote=False))


def _box(weight: int, kind: str, options: Sequence[tuple[bool, str, str]]) -> str:
    listed = (("=" if right else "%0%") + text + (f"#{_safe(why)}" if why else "") for right, text, why in options)
    return f"{{{weight}:{kind}:{'~'.join(listed)}}}"


def _within(span: Span, exact: Decimal) -> str:
    """Moodle's tolerance is absolute, so it is worked out from the size of each answer."""
    reach = max(exact - span.low, span.high - exact)
    if not span.is_whole and exact:
        reach += Decimal(5).scaleb(exact.adjusted() - 3)
    elif span.is_whole:
        reach = Decimal(0)
    return f"{to_figures(exact, 10).normalize():f}:{to_figures(reach * Decimal('1.01')).normalize():f}"


def _numerical(weight: int, alternatives: Sequence[tuple[Decimal, Span, str]]) -> str:
    return _box(
        weight, "NUMERICAL", [(not i, _within(span, exact), why) for i, (exact, span, why) in enumerate(alternatives)]
    )


def _menu(weight: int, options: Sequence[str], alternatives: Sequence[Alternative]) -> str:
    feedback = dict(reversed(alternatives))
    return _box(
        weight,
        "MULTICHOICE",
        [(name == alternatives[0][0], _safe(name), feedback.get(name, "")) for name in in_order(options)],
    )


def _first_of_group(partition: Any, name: str) -> str:
    return str(next(block[0] for block in partition if name in block))


def _boxes(answer: Answer, bounds: Sequence[Any], weight: int) -> Iterator[str]:
    values = [read(text, answer) for text in (answer.exact, *(slip.value for slip in answer.slips))]
    whys = ["", *(f"You may have {slip.why}." for slip in answer.slips)]
    spans = [bounds[node] for node in (answer.node, *(slip.node for slip in answer.slips))]
    alternatives, right = list(zip(values, whys, strict=True)), values[0]
    match answer.kind:
        case "number":
            yield _numerical(weight, list(zip(values, spans, whys, strict=True)))
        case "vector":
            for i in range(len(right)):
                yield _numerical(
                    1,
                    [
                        (v[i], s[i], why)
                        for v, s, why in zip(values, spans, whys, strict=True)
                        if not why or v[i] != right[i]
                    ],
                )
        case "choice":
            yield _menu(weight, answer.options, alternatives)
        case "edge":
            yield _menu(weight, [edge_name(*ends) for ends in itertools.combinations(answer.options, 2)], alternatives)
        case "path":
            for i in range(len(right)):
                yield _menu(1, answer.options, [(value[i], why) for value, why in alternatives if i < len(value)])
        case "set":
            ticks = [(name in (right or [_NONE]), _safe(name), "") for name in (*in_order(answer.options), _NONE)]
            yield _box(weight, "MULTIRESPONSE_H", ticks)
        case "partition":
            yield "(for each, choose the first of its group, in this order)"
            for name in in_order(answer.options):
                yield f"{_safe(name)}: " + _menu(1, answer.options, [(_first_of_group(right, name), "")])
        case "edges" | "arcs":
            forms = [
                (not i, _safe(gap.join(value) or "none"), why)
                for i, (value, why) in enumerate(alternatives)
                for gap in (", ", ",", " ")
            ]
            example = "W-X, Y-Z" if answer.kind == "edges" else "W-&gt;X, Y-&gt;Z"
            yield f"(in alphabetical order, as {example}, or none) " + _box(
                weight, "SHORTANSWER", list(dict.fromkeys(forms))
            )


def boxes(answer: Answer, bounds: Sequence[Any], weight: int) -> str:
    return " ".join(_boxes(answer, bounds, weight))
