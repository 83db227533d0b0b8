"""A question while it may still be rejected: its parts written, with how long and how laborious they are."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mlrd_author import extent
from mlrd_author.family import Family
from mlrd_author.planning import Plan
from mlrd_author.script import Script, Section, laid_out
from mlrd_author.streams import Stream
from mlrd_solvers import decimals
from mlrd_solvers.working import Node, Step, num, walk

_ZERO, _ONE = num(0).result, num(1).result  # sympy keeps one of each.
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


def followed(node: Node) -> Iterable[Node]:
    return (node.args[0], node.source) if node.op == "switch" else node.args


def _cost(node: Node) -> int:
    if node.op in ("add", "sub", "mul", "div"):
        trivial = _ZERO if node.op in ("add", "sub") else _ONE
        if node.op == "mul" and node.result is _ZERO:
            return 0
        return max(sum(arg.result is not trivial for arg in node.args) - 1, 0)
    return int(node.op in decimals.OPERATIONS and node.op not in _FREE)


def arithmetic(draft: Draft) -> int:
    """The operations that a candidate does by hand. Adding 0 and multiplying by 0 or 1 are free."""
    supplied = {step for script in (draft.stem, *draft.givens, *draft.parts) for step in script.supplied}
    nodes = walk(draft.answers, lambda node: () if node in supplied else followed(node))
    return sum(map(_cost, nodes)) + sum(script.extra_effort for script in draft.parts)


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
