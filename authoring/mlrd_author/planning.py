"""Chooses a question's structure: which parts, in what order, for how many marks."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from mlrd_author.errors import FamilyError
from mlrd_author.family import CALCULATE, CRITIQUE, EXTEND, SETUP, Family, Given, PartSpec, Scenario
from mlrd_author.model import Difficulty, Stage
from mlrd_author.streams import Stream

QUESTION_MARKS = 20
BANDS: dict[Stage, range] = {SETUP: range(2, 5), CALCULATE: range(4, 9), CRITIQUE: range(4, 7), EXTEND: range(4, 7)}
MOST_PARTS = 7
_TRIES = 4000
Option = tuple[tuple[PartSpec, ...], list[tuple[int, ...]]]


@dataclass(frozen=True)
class Slot:
    spec: PartSpec
    marks: int
    givens: tuple[Given, ...]


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    slots: tuple[Slot, ...]

    @property
    def names(self) -> frozenset[str]:
        specs = [slot.spec for slot in self.slots]
        printed = [given.name for slot in self.slots for given in slot.givens]
        return frozenset(itertools.chain(printed, *(spec.gives + spec.needs for spec in specs)))


def _compatible(specs: Sequence[PartSpec]) -> bool:
    gives = [name for spec in specs for name in spec.gives]
    return len(set(gives)) == len(gives) and not any(
        name in gives and name not in spec.gives for spec in specs for name in spec.excludes
    )


def _supply(family: Family, specs: Sequence[PartSpec]) -> list[tuple[Given, ...]] | None:
    """The givens to print above each part; None if a need is unmet or would give away a later answer."""
    asked = {name for spec in specs for name in spec.gives}
    known: set[str] = set()
    printed: list[list[Given]] = []

    def meet(need: str) -> bool:
        if need in known:
            return True
        given = family.givens.get(need)
        if given is None or need in asked or not all(map(meet, given.needs)):
            return False
        known.add(need)
        printed[-1].append(given)
        return True

    for spec in specs:
        printed.append([])
        if not all(map(meet, spec.needs)):
            return None
        known.update(spec.gives)
    return [tuple(givens) for givens in printed]


@cache
def _stage_options(pool: tuple[PartSpec, ...], stage: Stage) -> tuple[list[Option], list[float]]:
    """The sets of parts that can fill a stage's band, each with its ways to share the marks, and its weight."""
    own = [spec for spec in pool if spec.stage == stage]
    options: list[Option] = []
    for size in (1, 2, 3) if stage == CALCULATE else (1, 2):
        for specs in itertools.combinations(own, size):
            if len({spec.skill for spec in specs}) == size and _compatible(specs):
                shares = itertools.product(*(spec.marks for spec in specs))
                if fitting := [marks for marks in shares if sum(marks) in BANDS[stage]]:
                    options.append((specs, fitting))
    if not options:
        raise FamilyError(f"no {stage} parts add up to between {BANDS[stage][0]} and {BANDS[stage][-1]} marks")
    # A small part belongs to many sets. It should not crowd out a large one that fills the stage alone.
    sets = Counter(spec for specs, _ in options for spec in specs)
    weights = [sum(spec.weight / sets[spec] for spec in specs) / len(specs) for specs, _ in options]
    return options, weights


def plan_question(family: Family, scenario: Scenario, difficulty: Difficulty, stream: Stream) -> Plan:
    """Four stages that open with setup, close with extend and carry twenty marks."""
    pool = tuple(spec for spec in family.parts if difficulty in spec.difficulties and spec.when(scenario))
    for _ in range(_TRIES):
        middle = (CALCULATE, CRITIQUE) if stream.chance(0.75) else (CRITIQUE, CALCULATE)
        chosen = [stream.weighted(*_stage_options(pool, stage)) for stage in (SETUP, *middle, EXTEND)]
        specs = [spec for stage_specs, _ in chosen for spec in stage_specs]
        if len(specs) > MOST_PARTS or not _compatible(specs) or (givens := _supply(family, specs)) is None:
            continue
        splits = (sum(split, ()) for split in itertools.product(*(shares for _, shares in chosen)))
        if fitting := [marks for marks in splits if sum(marks) == QUESTION_MARKS]:
            return Plan(scenario, tuple(map(Slot, specs, stream.pick(fitting), givens)))
    raise FamilyError(f"no parts of the scenario {scenario.id} make {QUESTION_MARKS} marks at {difficulty} difficulty")


def plan_drill(
    family: Family, skill: str, stage: Stage, scenarios: Sequence[Scenario], difficulty: Difficulty, stream: Stream
) -> Plan:
    """One part that stands alone: of the stage and the difficulty asked for, where the skill has such a part."""
    alone = [spec for spec in family.parts if spec.skill == skill and _supply(family, [spec])]
    alone = [spec for spec in alone if spec.stage == stage] or alone
    for specs in ([spec for spec in alone if difficulty in spec.difficulties], alone):
        for scenario in scenarios:
            if suited := [spec for spec in specs if spec.when(scenario)]:
                spec = stream.weighted(suited, [spec.weight for spec in suited])
                return Plan(scenario, (Slot(spec, stream.pick(spec.marks), (_supply(family, [spec]) or [])[0]),))
    raise FamilyError(f"no part of {skill} can stand alone: each needs something that has no given")
