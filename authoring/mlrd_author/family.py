"""What a family of questions is: scenarios, a way to draw data, and a pool of parts."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

import msgspec

from mlrd_author.errors import FamilyError
from mlrd_author.model import DIFFICULTIES, Difficulty, Stage
from mlrd_author.script import Script
from mlrd_author.streams import Stream

SETUP: Stage = "setup"
CALCULATE: Stage = "calculate"
CRITIQUE: Stage = "critique"
EXTEND: Stage = "extend"
Writer = Callable[[Any, Script], None]
T = TypeVar("T")


class Rejected(Exception):
    """These numbers do not suit the question; others will be drawn."""


def require(condition: object, wanted: str) -> None:
    """Make a claim true of the numbers. `wanted` names it, for `stress` to report."""
    if not condition:
        raise Rejected(wanted)


class Scenario(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of a family's scenario type. Its fields fill placeholders."""

    id: str


S = TypeVar("S", bound=Scenario)


def load_scenarios(beside: str, kind: type[S]) -> tuple[S, ...]:
    """Read the `[[scenario]]` tables of each `scenarios*.toml` in the folder of the file `beside`."""
    found: list[S] = []
    for path in sorted(Path(beside).parent.glob("scenarios*.toml")):
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8"))["scenario"]
            found += [msgspec.convert(entry, kind) for entry in tables]
        except (tomllib.TOMLDecodeError, msgspec.ValidationError, KeyError) as error:
            raise FamilyError(f"{path}: {error}") from None
    return tuple(found)


@dataclass(frozen=True, eq=False)
class PartSpec:
    name: str
    skill: str
    stage: Stage
    marks: tuple[int, ...]
    write: Writer
    needs: tuple[str, ...]
    gives: tuple[str, ...]
    excludes: tuple[str, ...]
    difficulties: tuple[Difficulty, ...]
    when: Callable[[Any], object]
    weight: float


@dataclass(frozen=True, eq=False)
class Given:
    name: str
    write: Writer
    needs: tuple[str, ...]


def part(
    skill: str,
    stage: Stage,
    *,
    marks: int | Sequence[int],
    needs: Sequence[str] = (),
    gives: Sequence[str] = (),
    excludes: Sequence[str] = (),
    difficulties: Sequence[Difficulty] = DIFFICULTIES,
    when: Callable[[Any], object] = lambda scenario: True,
    weight: float = 1,
) -> Callable[[Writer], PartSpec]:
    """Declare a part, named after its function.

    `marks` may list alternatives; the part reads its share from `p.marks`. It `gives` its own name
    and any others listed, and no two parts of a question give the same thing. What it `needs` comes
    from an earlier part, or else from the `given` of that name. It never shares a question with a
    part that gives what it `excludes`. `when` says which scenarios it suits.
    """

    def declare(write: Writer) -> PartSpec:
        name, choices = write.__name__, (marks,) if isinstance(marks, int) else tuple(marks)
        return PartSpec(
            name, skill, stage, choices, write, tuple(needs), (name, *gives), tuple(excludes),
            tuple(difficulties), when, weight,
        )  # fmt: skip

    return declare


def given(name: str, *, needs: Sequence[str] = ()) -> Callable[[Writer], Given]:
    """Declare data that is printed, once, above the first part that needs it and has no other source."""
    return lambda write: Given(name, write, tuple(needs))


@dataclass(frozen=True)
class Brief(Generic[S]):
    """What a family's `draw` is asked for. The scenario and the parts are already chosen."""

    scenario: S
    difficulty: Difficulty
    names: frozenset[str]
    shape: Stream  # Sizes and forms. It starts afresh on every attempt and for every student.
    data: Stream  # The numbers.

    def wants(self, *names: str) -> bool:
        """Whether any chosen part has, gives or needs one of these names."""
        return not self.names.isdisjoint(names)

    def by_difficulty(self, easy: T, standard: T, hard: T) -> T:
        return {"easy": easy, "standard": standard, "hard": hard}[self.difficulty]


class Family:
    """A topic's questions. `modules` are searched, in order, for parts and givens.

    Within a stage, parts are asked in the order that they are defined. `budget` lowers the bank's
    cap on a standard question's arithmetic. `fingerprint` tells `stress` when two cases are the
    same in all but their names, where their numbers alone cannot.
    """

    def __init__(
        self,
        *,
        scenarios: Sequence[Scenario],
        draw: Callable[[Brief[Any]], Any],
        stem: Writer,
        modules: Sequence[ModuleType],
        budget: int = 100,
        fingerprint: Callable[[Any], str] | None = None,
    ) -> None:
        self.scenarios, self.draw, self.stem = tuple(scenarios), draw, stem
        self.budget, self.fingerprint = budget, fingerprint
        declared = [value for module in modules for value in vars(module).values()]
        self.parts = tuple(dict.fromkeys(value for value in declared if isinstance(value, PartSpec)))
        self.givens = {value.name: value for value in declared if isinstance(value, Given)}
        names = [spec.name for spec in self.parts]
        if len(set(names)) < len(names):
            raise FamilyError(f"two parts are called {max(names, key=names.count)}")
        supplied = {name for spec in self.parts for name in spec.gives} | set(self.givens)
        for spec in self.parts:
            for missing in sorted({*spec.needs, *spec.excludes} - supplied):
                raise FamilyError(f"the part {spec.name} names {missing!r}, which nothing gives")
