"""Marks answers against the true working, and then against the student's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

from mlrd_author.marking import bounds
from mlrd_author.marking.bounds import Span, accepts, hull
from mlrd_author.marking.expressions import Unreadable
from mlrd_author.marking.reading import read
from mlrd_author.model import Answer, Part, Question
from mlrd_solvers.decimals import LONG, to_figures

Verdict = Literal["blank", "unreadable", "correct", "follow-through", "slip", "wrong"]
EARNS: tuple[Verdict, ...] = ("correct", "follow-through")


@dataclass(frozen=True)
class Marked:
    """`origins` are the labels of the first wrong steps that a follow-through answer stems from."""

    answer: Answer
    typed: str
    verdict: Verdict
    note: str = ""
    origins: tuple[str, ...] = ()


@dataclass(frozen=True)
class MarkedPart:
    part: Part
    answers: tuple[Marked, ...]

    @property
    def out_of(self) -> int:
        return sum(group.marks for group in self.part.groups)

    @property
    def score(self) -> int:
        earning = {marked.answer.label for marked in self.answers if marked.verdict in EARNS}
        return sum(
            group.marks * len(earning.intersection(group.answers)) // len(group.answers) for group in self.part.groups
        )

    @property
    def attempted(self) -> bool:
        return any(marked.verdict != "blank" for marked in self.answers)


def _as_carried(value: Any) -> Any:
    """What a student who wrote this value may have carried on with: it, rounded, or what it was rounded from."""
    if isinstance(value, Decimal):
        rounded = to_figures(value)
        digits = value.as_tuple()
        is_count = value == value.to_integral_value() and digits.exponent == 0
        slack = Decimal(0) if is_count or len(digits.digits) < 3 else Decimal(5).scaleb(int(digits.exponent) - 1, LONG)
        return Span(min(LONG.subtract(value, slack), rounded), max(LONG.add(value, slack), rounded))
    if isinstance(value, tuple) and value and isinstance(value[0], Decimal):
        return tuple(map(_as_carried, value))
    return frozenset([value])


def _can_follow(value: Any, truth: Any, domain: str) -> bool:
    """An impossible value, or one that makes what follows trivial, earns nothing later."""
    if not isinstance(value, Decimal):
        return not (isinstance(truth, tuple) and not any(value))
    whole = value == value.to_integral_value()
    if domain == "probability":
        return 0 < value < 1
    if domain == "count":
        return whole and (value > 0 or (value == 0 and truth.high <= 1))
    if not value or (domain == "positive" and value < 0):
        return False
    return not (whole and 0 < truth.low <= truth.high < 1)


def _diagnosis(answer: Answer, value: Any, truth: Sequence[Any], carried: Sequence[Any]) -> tuple[Verdict, str]:
    for known in (truth, carried):
        for slip in answer.slips:
            if accepts(known[slip.node], value):
                remark = " That is a different convention from the one that the question states." * slip.convention
                return "slip", f"You have {slip.why}.{remark}"
    span = truth[answer.node]
    if (
        isinstance(span, Span)
        and value
        and not span.is_whole
        and to_figures(span.low, 2) <= value <= to_figures(span.high, 2)
    ):
        return "wrong", "Close, but not right to three significant figures."
    return "wrong", ""


def mark_question(question: Question, typed: Mapping[str, str]) -> tuple[MarkedPart, ...]:
    """`typed` maps labels to text. One pass over the working carries the student's values forward."""
    truth = bounds.evaluate(question.working)
    carried = list(truth)
    asked = {answer.node: answer for part in question.parts for answer in part.answers}
    # For each node, the first wrong answers beneath it, with the values given for them.
    origins: list[dict[str, Any]] = []
    marked: dict[int, Marked] = {}
    values: dict[int, Any] = {}
    for index, operation in enumerate(question.working):
        origins.append({label: value for arg in operation.args for label, value in origins[arg].items()})
        if origins[index]:
            carried[index] = bounds.bound_of(operation, carried)
        answer = asked.get(index)
        if answer is None:
            continue
        text = typed.get(answer.label, "").strip()
        try:
            value = values[index] = read(text, answer) if text else None
        except Unreadable as why:
            marked[index] = Marked(answer, text, "unreadable", f"Not marked: {why}.")
            continue
        if not text:
            marked[index] = Marked(answer, text, "blank")
        elif accepts(truth[index], value):
            marked[index] = Marked(answer, text, "correct")
            # A rounded value can be right although the student's own working has drifted.
            still_astray = origins[index] and isinstance(value, Decimal) and accepts(carried[index], value)
            carried[index] = hull([truth[index], carried[index] if still_astray else None])
            origins[index] = origins[index] if still_astray else {}
        elif origins[index] and not _one_guess(origins[index], value) and accepts(carried[index], value):
            marked[index] = Marked(answer, text, "follow-through", origins=tuple(origins[index]))
            own = _as_carried(value)
            carried[index] = own if isinstance(own, frozenset) else hull([carried[index], own])
        else:
            marked[index] = Marked(answer, text, "wrong")
            carried[index] = _as_carried(value) if _can_follow(value, truth[index], operation.names[0]) else None
            origins[index] = {answer.label: value}
    for index, result in marked.items():
        if result.verdict == "wrong":
            verdict, note = _diagnosis(result.answer, values[index], truth, carried)
            marked[index] = replace(result, verdict=verdict, note=note)
    return tuple(MarkedPart(part, tuple(marked[answer.node] for answer in part.answers)) for part in question.parts)


def _one_guess(origins: Mapping[str, Any], value: Any) -> bool:
    """One wrong value typed in every box is a guess, although it is its own mean and its own maximum."""
    return len(origins) > 2 and set(origins.values()) == {value}
