"""Flattens a draft's working, and rejects numbers that rounding would make ambiguous."""

from decimal import Decimal
from typing import Any

from mlrd_author.blocks import Prose
from mlrd_author.drafts import Draft, followed
from mlrd_author.errors import FamilyError
from mlrd_author.family import require
from mlrd_author.marking import bounds
from mlrd_author.maths import numbers, typed
from mlrd_author.model import Operation
from mlrd_author.script import Section
from mlrd_solvers import decimals
from mlrd_solvers.working import Node, Step, walk

WIDEST_TOLERANCE = Decimal("0.12")  # Of an answer's size; past it, rounding swamps the result.


def _operation(node: Node, index: dict[Node, int]) -> Operation:
    if node.op == "num":
        return Operation("num", (), (typed.fraction(node.result),))
    if node.op == "pi":
        return Operation("num", (), ("{}/{}".format(*node.result.as_integer_ratio()),))
    names = (node.domain,) if isinstance(node, Step) else node.names
    return Operation(node.op, tuple([index[arg] for arg in node.args]), names)


def _typed_value(node: Node, kind: str) -> Any:
    if kind == "vector":
        return tuple(map(numbers.long_form, node.result))
    return node.approx if kind == "number" else node.result


class Graph:
    """A draft's working as a flat list, with the bound that rounding puts on each node."""

    def __init__(self, draft: Draft) -> None:
        answers = draft.answers
        wrong = [node for section in draft.sections for _, node, _, _ in section.slips]
        self.index: dict[Node, int] = {}
        self.operations: list[Operation] = []
        for node in walk(answers + wrong):
            self.index[node] = len(self.operations)
            self.operations.append(_operation(node, self.index))
        self.bounds = bounds.evaluate(tuple(self.operations))
        if len(set(answers)) < len(answers):
            twice = max(answers, key=answers.count)
            raise FamilyError(f"{twice.symbol} is an answer twice, in {sorted(draft.plan.names)}")
        for node in walk(answers, followed):
            if node.op in ("argmax", "argmin", "decide"):
                require(self.bound(node) == {node.result}, "no tie, and no decision that rounding could turn")
        for step in answers:
            self._require_steady(step)

    def bound(self, node: Node) -> Any:
        return self.bounds[self.index[node]]

    def _require_steady(self, step: Step) -> None:
        bound = self.bound(step)
        require(bound is not None, "working that stays defined when it is rounded")
        if step.kind in ("number", "vector"):
            pairs = zip(bound, step.result, strict=True) if step.kind == "vector" else [(bound, step.result)]
            for span, exact in pairs:
                allowed = abs(numbers.long_form(exact)) * WIDEST_TOLERANCE or Decimal("0.02")
                require(span.high - span.low <= allowed, "answers that three-figure working pins down")

    def distinct_slips(self, step: Step, section: Section) -> list[tuple[Node, Prose, bool]]:
        """The step's slips, less any that could be taken for the answer or for an earlier slip."""
        kept: list[tuple[Node, Prose, bool]] = []
        for target, node, why, convention in section.slips:
            if target is step and self.bound(node) is not None:
                rivals = [step, *(other for other, _, _ in kept)]
                value = _typed_value(node, step.kind)
                forms = [value]
                if step.kind in ("number", "vector"):
                    forms.append(
                        tuple(map(decimals.to_figures, value)) if step.kind == "vector" else decimals.to_figures(value)
                    )
                if not any(bounds.accepts(self.bound(rival), form) for rival in rivals for form in forms):
                    kept.append((node, why, convention))
        return kept
