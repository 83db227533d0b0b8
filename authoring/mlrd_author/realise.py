"""Turns an accepted draft into parts: labels, answers, slips and marks, as plain data."""

import itertools
from collections.abc import Sequence

from mlrd_author.blocks import Prose, maths, plain
from mlrd_author.drafts import Draft
from mlrd_author.errors import FamilyError
from mlrd_author.graph import Graph
from mlrd_author.maths import notation, typed
from mlrd_author.maths.to_text import text_of
from mlrd_author.model import Answer, Grid, Group, MarkingPoint, Part, Slip
from mlrd_author.planning import Slot
from mlrd_author.script import Entry, Section, laid_out
from mlrd_solvers.working import Node, Step

NUMERALS = ("i", "ii", "iii", "iv", "v", "vi")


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
        lines.append(reason + plain(", so ") + results + plain("."))
    return tuple(lines)


def _part(
    section: Section, slot: Slot, label: str, prefix: str, graph: Graph, above: tuple[Sequence[Entry], Sequence[Entry]]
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
