"""What to draw, and the short code that spells it."""

import base64
import hashlib
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from mlrd_author import catalogue
from mlrd_author.errors import InputError
from mlrd_author.model import DIFFICULTIES, Difficulty, Student, Style

LARGEST_SEED = 10**12 - 1
MOST_QUESTIONS = 100
LONGEST_CODE, LONGEST_TITLE, LONGEST_RUBRIC = 60, 200, 2000
HASH_LENGTH = 5
# Crockford's alphabet leaves out the letters that are mistaken for digits.
_CROCKFORD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789ABCDEFGHJKMNPQRSTVWXYZ")
_MISREAD = str.maketrans("OIL", "011")
_PICK = re.compile(r"([a-z]+)(?:([0-9]{1,2})(?:x([0-9]{1,3}))?)?")


def digest(length: int, *pieces: str) -> str:
    raw = hashlib.sha256("\0".join(pieces).encode()).digest()
    return base64.b32encode(raw).decode().translate(_CROCKFORD)[:length]


@dataclass(frozen=True)
class Pick:
    """A whole question on a topic, or a drill of one skill. A paper file may give it a seed of its own."""

    topic: str
    skill: str = ""
    seed: int | None = None
    difficulty: Difficulty | None = None


@dataclass(frozen=True)
class Recipe:
    """With no picks, a mock paper. `token` tells one student's numbers from another's."""

    seed: int
    picks: tuple[Pick, ...] = ()
    difficulty: Difficulty = "standard"
    worksheet: bool = False
    examples: bool = False
    title: str = ""
    rubric: str = ""
    answer: int = 0
    student: Student | None = None
    token: str = ""
    secret: str = ""

    def __post_init__(self) -> None:
        for seed in (self.seed, *(pick.seed for pick in self.picks if pick.seed is not None)):
            if not isinstance(seed, int) or isinstance(seed, bool) or not 0 <= seed <= LARGEST_SEED:
                raise InputError(f"a seed is a whole number from 0 to {LARGEST_SEED}, not {str(seed)[:40]}")
        if self.difficulty not in DIFFICULTIES:
            raise InputError(f"the difficulty is easy, standard or hard, not {self.difficulty!r}")
        for name, text, limit in (("title", self.title, LONGEST_TITLE), ("rubric", self.rubric, LONGEST_RUBRIC)):
            if len(text) > limit:
                raise InputError(f"the {name} is longer than {limit} characters")
            if odd := re.search(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]", text):
                raise InputError(f"the {name} holds U+{ord(odd[0]):04X}, which cannot be printed")
        if len(self.picks) > MOST_QUESTIONS:
            raise InputError(f"a paper holds at most {MOST_QUESTIONS} questions, not {len(self.picks)}")

    @property
    def style(self) -> Style:
        return "worksheet" if self.worksheet else "topics" if self.picks else "mock"


def picks_from(names: str | Iterable[str], *, skills: bool = False) -> tuple[Pick, ...]:
    """Topics or skills, as a list or separated by commas, each with an optional ":count"."""
    picks: list[Pick] = []
    for entry in filter(None, map(str.strip, re.split("[,;]", names) if isinstance(names, str) else names)):
        name, colon, count = (piece.strip() for piece in entry.partition(":"))
        if colon and not (re.fullmatch("[0-9]{1,3}", count) and 1 <= int(count) <= MOST_QUESTIONS):
            raise InputError(f"in {entry[:60]!r}, the number after the colon must be from 1 to {MOST_QUESTIONS}")
        if skills:
            topic, skill = catalogue.skill(name)
            picks += [Pick(topic.id, skill)] * int(count or 1)
        else:
            picks += [Pick(topic.id) for topic in catalogue.expand(name) for _ in range(int(count or 1))]
    if not picks:
        raise InputError(f"no {'skill' if skills else 'topic'} is named; `mlrd-author topics` lists them")
    return tuple(picks)


def picks_for(topics: str | Iterable[str] | None, skills: str | Iterable[str] | None) -> tuple[Pick, ...]:
    """Whole questions, then drills. None leaves a kind out; a list that names nothing is an error."""
    questions = () if topics is None else picks_from(topics)
    return questions + (() if skills is None else picks_from(skills, skills=True))


def _spell(picks: tuple[Pick, ...]) -> str:
    for alias in catalogue.ALIASES if len(picks) > 2 else ():
        if picks == tuple(Pick(topic.id) for topic in catalogue.topics().values() if alias in (topic.course, "all")):
            return alias.replace("-", "")
    words = []
    for pick, run in itertools.groupby(picks):
        topic, count = catalogue.topic(pick.topic), len(list(run))
        number = list(topic.skills).index(pick.skill) + 1 if pick.skill else 0
        words.append(topic.code + (f"{number}x{count}" if count > 1 else str(number or "")))
    return ".".join(words)


def code_stem(recipe: Recipe) -> str | None:
    """A code less its hash, or None when no short code can describe the paper."""
    if recipe.secret or recipe.answer or any(pick.seed is not None or pick.difficulty for pick in recipe.picks):
        return None
    words = [
        str(recipe.seed),
        ("we" if recipe.examples else "w") * recipe.worksheet,
        recipe.difficulty * (recipe.difficulty != "standard"),
        _spell(recipe.picks),
        recipe.token,
    ]
    stem = "-".join(filter(None, words))
    return stem if len(stem) < LONGEST_CODE - HASH_LENGTH else None


def _unspell(text: str) -> tuple[Pick, ...]:
    aliases = {alias.replace("-", ""): alias for alias in catalogue.ALIASES}
    if text in aliases:
        return picks_from(aliases[text])
    by_code = {topic.code: topic for topic in catalogue.topics().values()}
    picks: list[Pick] = []
    for word in text.split("."):
        match = _PICK.fullmatch(word)
        if not match or match[1] not in by_code or int(match[2] or 0) > len(by_code[match[1]].skills):
            raise InputError(
                f"the code names {word!r}, which is no topic or skill here; is it mistyped, or does it need --bank?"
            )
        topic = by_code[match[1]]
        picks += [Pick(topic.id, ["", *topic.skills][int(match[2] or 0)])] * int(match[3] or 1)
    return tuple(picks)


def parse_code(code: str) -> tuple[Recipe, str]:
    """The recipe that a code spells, and the hash that its questions must have."""
    words = re.split(r"[-‐–—−\s]+", code.strip().lower())
    if len(words) == 2 and words[0] == "p":
        raise InputError(f"{code.strip()[:40]} is a private paper's identifier; check it from its mark-scheme.json")
    if (
        len(code) > 2 * LONGEST_CODE
        or len(words) < 2
        or not re.fullmatch("[0-9]+", words[0])
        or len(words[-1]) != HASH_LENGTH
    ):
        raise InputError(
            f"{code[:60]!r} is not a paper's code, which looks like 7-K3QFA and is at the foot of each page"
        )
    middle = words[1:-1]
    sheet = middle.pop(0) if middle[:1] in (["w"], ["we"]) else ""
    difficulty: Difficulty = next((each for each in DIFFICULTIES if middle[:1] == [each]), "standard")
    middle = middle[1:] if difficulty != "standard" else middle
    token = middle.pop().upper().translate(_MISREAD) if middle and middle[-1][:1].isdigit() else ""
    picks = _unspell("-".join(middle)) if middle else ()
    recipe = Recipe(int(words[0]), picks, difficulty, bool(sheet), sheet == "we", token=token)
    return recipe, words[-1].upper().translate(_MISREAD)
