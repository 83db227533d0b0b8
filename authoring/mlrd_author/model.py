"""A realised paper, as plain data. `mark-scheme.json` is this, encoded."""

from typing import Literal, get_args

from msgspec import Struct

from mlrd_author.blocks import Block, Prose
from mlrd_solvers.discrete import Kind

FORMAT = 1
Stage = Literal["setup", "calculate", "critique", "extend"]
Difficulty = Literal["easy", "standard", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
Style = Literal["mock", "topics", "worksheet"]


class Operation(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A node of the graph of working. Its arguments are earlier entries of the same list."""

    op: str
    args: tuple[int, ...] = ()
    names: tuple[str, ...] = ()


class Slip(Struct, frozen=True):
    value: str
    why: str
    node: int
    convention: bool = False


class Answer(Struct, frozen=True):
    label: str
    asks: str
    kind: Kind
    exact: str
    shown: str
    slips: tuple[Slip, ...]
    node: int
    options: tuple[str, ...]
    prompt: Prose
    formula: str
    substitution: str
    result: str


class Group(Struct, frozen=True):
    """Answers that share marks: all of them when every answer stands, else a share rounded down."""

    answers: tuple[str, ...]
    marks: int


class Grid(Struct, frozen=True):
    """Answers that form a table. A cell holds an answer's label, or nothing."""

    head: tuple[Prose, ...]
    stubs: tuple[Prose, ...]
    cells: tuple[tuple[str, ...], ...]


class MarkingPoint(Struct, frozen=True):
    text: str
    marks: int
    prose: Prose


class Part(Struct, frozen=True):
    """A part or sub-part that carries marks.

    `before` is data that stands above its letter, and `lead` is what opens a run of sub-parts.
    """

    label: str
    stage: Stage
    skill: str
    marks: int
    answers: tuple[Answer, ...]
    groups: tuple[Group, ...]
    points: tuple[MarkingPoint, ...]
    points_cap: int
    grids: tuple[Grid, ...]
    before: tuple[Block, ...]
    lead: tuple[Block, ...]
    prompt: tuple[Block, ...]
    solution: tuple[Block, ...]
    errors: tuple[Prose, ...]


class Question(Struct, frozen=True):
    number: int
    topic: str
    title: str
    course: str
    scenario: str
    marks: int
    arithmetic: int
    parts: tuple[Part, ...]
    stem: tuple[Block, ...]
    working: tuple[Operation, ...]


class Student(Struct, frozen=True):
    name: str
    id: str = ""


class Paper(Struct, frozen=True):
    """Questions with their schemes. `answer` is how many of them a candidate attempts."""

    format: int
    code: str
    version: str
    style: Style
    difficulty: Difficulty
    answer: int
    questions: tuple[Question, ...]
    examples: tuple[Question, ...] = ()
    title: str = ""
    rubric: str = ""
    checkable: bool = True  # Whether the code alone rebuilds the paper.
    student: Student | None = None
