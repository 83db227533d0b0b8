"""Finds families, ours and other people's alike, and reads what they cover without loading them."""

import importlib
import importlib.util
import os
import sys
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from mlrd_author.errors import FamilyError, InputError, unknown

if TYPE_CHECKING:
    from mlrd_author.family import Family

ENTRY_POINTS = "mlrd_author.families"
BANK_VARIABLE = "MLRD_AUTHOR_BANK"
MLRD = "mlrd"
ALIASES = (MLRD, "statistical-ml", "all")
RESERVED = ("", "w", "we", "easy", "hard", "statisticalml")  # These mean something else in a code.


@dataclass(frozen=True, eq=False)
class Topic:
    id: str
    title: str
    course: str
    code: str
    order: int
    mock_weight: float
    skills: dict[str, str]
    methods: dict[str, str]
    package: str
    folder: Path

    def module(self, name: str) -> ModuleType:
        if self.package.startswith("_") and self.package not in sys.modules:
            spec = ModuleSpec(self.package, None, is_package=True)
            spec.submodule_search_locations = [str(self.folder)]
            sys.modules[self.package] = importlib.util.module_from_spec(spec)
        try:
            return importlib.import_module(f"{self.package}.{name}")
        except FamilyError:
            raise
        except Exception as error:
            raise FamilyError(f"the family {self.id} does not load: {located(error, self.folder)}") from error

    @property
    def family(self) -> "Family":
        family: Family = self.module("family").FAMILY
        return family


def located(error: BaseException, folder: Path) -> str:
    """An error in a family's code, with the last line of that code which it passed through."""
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent == folder]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{error}{place}" if isinstance(error, FamilyError) else f"{type(error).__name__}: {error}{place}"


def _read(folder: Path, package: str) -> Topic:
    path = folder / "topic.toml"
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        topic_id = str(data["id"]).lower()
        return Topic(
            id=topic_id,
            title=str(data["title"]),
            course=str(data.get("course", "")),
            code="".join(filter(str.isalpha, data.get("code", topic_id))).lower(),
            order=int(data.get("order", 1000)),
            mock_weight=float(data.get("mock_weight", 0)),
            skills={f"{topic_id}.{name}": str(asks) for name, asks in data["skills"].items()},
            methods=dict(data.get("methods", {})),
            package=package,
            folder=folder,
        )
    except KeyError as error:
        raise InputError(f"{path} has no {error}") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: {error}") from None


def _families_in(folder: Path, package: str) -> Iterator[Topic]:
    """A bank is a family's own folder, or a folder of families."""
    if (folder / "topic.toml").is_file():
        yield _read(folder, package or f"_bank_{zlib.crc32(bytes(folder)):x}")
        return
    for path in sorted(folder.glob("*/topic.toml")):
        yield from _families_in(path.parent, package and f"{package}.{path.parent.name}")


@cache
def _topics(paths: str) -> dict[str, Topic]:
    found: list[Topic] = []
    for entry in entry_points(group=ENTRY_POINTS):
        spec = importlib.util.find_spec(entry.module)
        for folder in (spec and spec.submodule_search_locations) or ():
            found += _families_in(Path(folder), entry.module)
    for path in dict.fromkeys(Path(path).resolve() for path in paths.split(os.pathsep) if path):
        own = list(_families_in(path, ""))
        if not own:
            raise InputError(f"no family in {path}: it has no topic.toml, nor a folder with one")
        found += own
    taken: dict[str, Topic] = {}
    for topic in found:
        for name in {topic.id, topic.code}:
            if name in (*ALIASES, *RESERVED) or taken.setdefault(name, topic) is not topic:
                raise InputError(f"the family in {topic.folder} uses the name {name!r}, which is taken")
    return {topic.id: topic for topic in sorted(found, key=lambda topic: (topic.order, topic.id))}


def topics() -> dict[str, Topic]:
    """Every topic by its id: installed banks, then the folders in MLRD_AUTHOR_BANK."""
    return _topics(os.environ.get(BANK_VARIABLE, ""))


def use_bank(folder: str | os.PathLike[str]) -> None:
    """Add the families in a folder, for this process and its workers. Their code will be run."""
    os.environ[BANK_VARIABLE] = os.pathsep.join(filter(None, (os.environ.get(BANK_VARIABLE), os.fspath(folder))))


def tidy(typed: str) -> str:
    return "-".join(typed.lower().replace("_", " ").split())


def topic(typed: str) -> Topic:
    found = topics().get(tidy(typed))
    if found is None:
        raise unknown("topic", typed, [*topics(), *ALIASES])
    return found


def expand(typed: str) -> list[Topic]:
    """A topic, or the topics that an alias stands for."""
    alias = tidy(typed)
    return [each for each in topics().values() if alias in (each.course, "all")] or [topic(typed)]


def skill(typed: str) -> tuple[Topic, str]:
    owners = {name: owner for owner in topics().values() for name in owner.skills}
    name = tidy(typed)
    if name not in owners:
        raise unknown("skill", typed, list(owners))
    return owners[name], name
