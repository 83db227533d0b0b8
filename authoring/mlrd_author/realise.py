"""Turns a plan and a drawn case into a question, and rejects numbers that would make a poor one."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from mlrd_author import extent
from mlrd_author.blocks import Beside, Block, Prose, Tabular, maths, plain
from mlrd_author.errors import FamilyError
from mlrd_author.family import Family, require
from mlrd_author.marking import bounds
from mlrd_author.maths import notation, numbers, typed
from mlrd_author.maths.to_text import text_of
from mlrd_author.model import Answer, Grid, Group, MarkingPoint, Operation, Part, Slip
from mlrd_author.planning import Plan, Slot
from mlrd_author.script import Entry, Script, Section
from mlrd_author.streams import Stream
from mlrd_solvers import decimals
from mlrd_solvers.working import Node, Step, walk

NUMERALS = ("i", "ii", "iii", "iv", "v", "vi")
WIDEST_TOLERANCE = Decimal("0.12")  # Of an answer's size; past it, rounding swamps the result.
_FREE = ("neg", "abs", "floor", "ceil")


@dataclass(frozen=True)
class Draft:
    """A question whose parts have been written and whose figures have not been laid out."""

    plan: Plan
    case: Any
    stem: Script
    givens: tuple[Script, ...]
    parts: tuple[Script, ...]

    @property
    def sections(self) -> list[Section]:
        return [section for script in self.parts for section in script.sections]

    @property
    def answers(self) -> list[Step]:
        return [step for section in self.sections for steps, _ in section.groups for step in steps]


def write(family: Family, plan: Plan, case: Any, shape: Stream, data: Stream) -> Draft:
    scopes = (case, plan.scenario)
    sources: dict[str, str] = {}

    def script(name: str, marks: int = 0) -> Script:
        return Script(scopes, marks=marks, shape=shape.child(name), data=data.child(name), sources=dict(sources))

    stem, givens, parts = script("stem"), [], []
    family.stem(case, stem)
    for letter, slot in zip("abcdefgh", plan.slots, strict=False):
        givens.append(script("given " + slot.spec.name))
        for given in slot.givens:
            given.write(case, givens[-1])
        parts.append(script(slot.spec.name, slot.marks))
        slot.spec.write(case, parts[-1])
        sources.update(dict.fromkeys(slot.spec.gives, f"Part ({letter})"))
    return Draft(plan, case, stem, tuple(givens), tuple(parts))


def _followed(node: Node) -> Iterable[Node]:
    return (node.args[0], node.source) if node.op == "switch" else node.args


def _cost(node: Node) -> int:
    if node.op in ("add", "sub", "mul", "div"):
        trivial = 0 if node.op in ("add", "sub") else 1
        if node.op == "mul" and node.result == 0:
            return 0
        return max(sum(arg.result != trivial for arg in node.args) - 1, 0)
    return int(node.op in decimals.OPERATIONS and node.op not in _FREE)


def arithmetic(draft: Draft) -> int:
    """The operations that a candidate does by hand. Adding 0 and multiplying by 0 or 1 are free."""
    supplied = {step for script in (draft.stem, *draft.givens, *draft.parts) for step in script.supplied}
    nodes = walk(draft.answers, lambda node: () if node in supplied else _followed(node))
    return sum(map(_cost, nodes)) + sum(script.extra_effort for script in draft.parts)


def _operation(node: Node, index: dict[Node, int]) -> Operation:
    if node.op == "num":
        return Operation("num", (), (str(node.result),))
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
        self.bounds = bounds.evaluate(self.operations)
        if len(set(answers)) < len(answers):
            twice = max(answers, key=answers.count)
            raise FamilyError(f"{twice.symbol} is an answer twice, in {sorted(draft.plan.names)}")
        for node in walk(answers, _followed):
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


def laid_out(entries: Sequence[Entry]) -> tuple[Block, ...]:
    return tuple(
        Beside(tuple(visual if isinstance(visual, Tabular) else visual.layout() for visual in entry))
        if isinstance(entry, tuple)
        else entry
        for entry in entries
    )


def pages(draft: Draft) -> float:
    """About how many pages the question takes. Its figures are laid out, once, on the way."""
    placed = [(script.sections[0], 0, False) for script in (draft.stem, *draft.givens)]
    for script in draft.parts:
        whole, *subparts = script.sections
        placed += [(whole, 1, not subparts), *((section, 2, True) for section in subparts)]
    total = 0.0
    for section, depth, marked in placed:
        section.prompt[:] = blocks = laid_out(section.prompt)
        total += extent.height(blocks, depth, marked)
    return total / extent.PAGE_HEIGHT


def _points_cap(section: Section, name: str) -> int:
    cap = section.marks - sum(marks for _, marks in section.groups)
    offered = [marks for _, marks in section.points]
    if cap < 0 or (cap == 0 and offered):
        raise FamilyError(f"{name}: the answers take {section.marks - cap} of its {section.marks} marks")
    if cap and (len(offered) < 3 or sum(offered) <= cap or not set(offered) <= {1, min(cap, 2)}):
        raise FamilyError(
            f"{name}: discussion for {cap} needs three or more points, of 1 or 2 marks, worth more in all"
        )
    return cap


def _common_errors(found: list[tuple[Step, Node, Prose, bool]]) -> tuple[Prose, ...]:
    """One line for each kind of error, with the value that it gives for the first results it spoils."""
    by_reason: dict[Prose, list[str]] = {}
    for step, node, why, convention in found:
        reason = why + plain(" (a different convention)" if convention else "")
        by_reason.setdefault(reason, []).append(notation.stated(step, node, box=False))
    lines = []
    for reason, values in by_reason.items():
        results = maths(values[0]) + (plain(" and ") + maths(values[1]) if values[1:] else Prose())
        lines.append(reason + plain(": ") + results + plain("."))
    return tuple(lines)


def _part(
    section: Section,
    slot: Slot,
    label: str,
    prefix: str,
    graph: Graph,
    above: tuple[Sequence[Entry], Sequence[Entry]],
) -> Part:
    cap = _points_cap(section, slot.spec.name)
    steps = [step for group, _ in section.groups for step in group]
    labels = {step: f"{prefix}.{number}" for number, step in enumerate(steps, 1)}
    for stray, *_ in (slip for slip in section.slips if slip[0] not in labels):
        raise FamilyError(f"{slot.spec.name}: a slip is for {stray.symbol}, which is not an answer of that (sub-)part")
    slips = {step: graph.distinct_slips(step, section) for step in steps}
    answers = tuple(
        Answer(
            label=labels[step],
            asks=text_of(section.asks[step]),
            kind=step.kind,
            exact=typed.exact(step, step.kind),
            shown=typed.shown(step, step.kind),
            slips=tuple(
                Slip(typed.exact(node, step.kind), text_of(why), graph.index[node], convention)
                for node, why, convention in slips[step]
            ),
            node=graph.index[step],
            options=step.options,
            prompt=section.asks[step],
            formula=step.formula and f"{step.symbol} = {step.formula}",
            substitution=notation.hint(step),
            result=notation.stated(step, step, box=False),
        )
        for step in steps
    )
    errors = _common_errors([(step, *slip) for step in steps for slip in slips[step]])
    return Part(
        label=label,
        stage=slot.spec.stage,
        skill=section.skill or slot.spec.skill,
        marks=section.marks,
        answers=answers,
        groups=tuple(Group(tuple(labels[step] for step in group), marks) for group, marks in section.groups),
        points=tuple(MarkingPoint(text_of(prose), marks, prose) for prose, marks in section.points),
        points_cap=cap,
        grids=tuple(
            Grid(
                filled.head,
                tuple(row[0] for row in filled.rows),
                tuple(tuple(labels[cell] if cell else "" for cell in row) for row in cells),
            )
            for filled, cells in section.grids
        ),
        before=laid_out(above[0]),
        lead=laid_out(above[1]),
        prompt=laid_out(section.prompt),
        solution=laid_out(section.solution),
        errors=errors,
    )


def parts_of(draft: Draft, graph: Graph, number: int) -> tuple[Part, ...]:
    parts = []
    for letter, slot, givens, script in zip("abcdefgh", draft.plan.slots, draft.givens, draft.parts, strict=False):
        whole, *subparts = script.sections
        before = givens.sections[0].prompt
        if not subparts:
            parts.append(_part(whole, slot, f"({letter})", f"{number}{letter}", graph, (before, ())))
            continue
        if whole.solution or whole.points or sum(section.marks for section in subparts) != slot.marks:
            raise FamilyError(f"{slot.spec.name}: its sub-parts must hold all of its scheme and its {slot.marks} marks")
        openings = itertools.chain([(before, whole.prompt)], itertools.repeat(([], [])))
        for numeral, section, above in zip(NUMERALS, subparts, openings, strict=False):
            parts.append(_part(section, slot, f"({letter})({numeral})", f"{number}{letter}{numeral}", graph, above))
    return tuple(parts)
