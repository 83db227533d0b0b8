"""A marked paper: its totals, its weakest skills, and its JSON."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mlrd_author.marking.marker import Marked, MarkedPart, mark_question
from mlrd_author.model import Paper, Question

WEAKEST = 3


@dataclass(frozen=True)
class MarkedQuestion:
    question: Question
    parts: tuple[MarkedPart, ...]

    @property
    def attempted(self) -> bool:
        return any(part.attempted for part in self.parts)

    @property
    def score(self) -> int:
        return sum(part.score for part in self.parts)

    @property
    def out_of(self) -> int:
        return sum(part.out_of for part in self.parts)

    @property
    def discussion(self) -> int:
        return sum(part.part.points_cap for part in self.parts)


@dataclass(frozen=True)
class Report:
    """`score` and `out_of` cover the marks that a machine can check. Discussion is never guessed."""

    paper: Paper
    questions: tuple[MarkedQuestion, ...]

    @property
    def score(self) -> int:
        return sum(question.score for question in self.questions)

    @property
    def out_of(self) -> int:
        return sum(question.out_of for question in self.questions)

    @property
    def answers(self) -> list[Marked]:
        return [marked for question in self.questions for part in question.parts for marked in part.answers]

    @property
    def sat(self) -> list[MarkedQuestion]:
        """Where a paper offers a choice, the questions that were left alone are not held against anyone."""
        chosen = [question for question in self.questions if question.attempted]
        return chosen if chosen and self.paper.answer < len(self.questions) else list(self.questions)

    def as_json(self) -> dict[str, Any]:
        return {
            "code": self.paper.code,
            "score": self.score,
            "out_of": self.out_of,
            "questions": [
                {
                    "number": each.question.number,
                    "score": each.score,
                    "out_of": each.out_of,
                    "discussion": each.discussion,
                }
                for each in self.questions
            ],
            "answers": [
                {
                    "label": each.answer.label,
                    "verdict": each.verdict,
                    "typed": each.typed,
                    "note": each.note,
                    "follows": each.origins,
                }
                for each in self.answers
            ],
            "weakest": [skill for skill, _, _ in weakest(self.sat)],
        }


def mark(paper: Paper, typed: Mapping[str, str]) -> Report:
    """Mark answers, given as text under labels such as "7c.3"."""
    return Report(
        paper, tuple(MarkedQuestion(question, mark_question(question, typed)) for question in paper.questions)
    )


def skill_totals(questions: Iterable[MarkedQuestion]) -> tuple[Counter[str], Counter[str]]:
    earned: Counter[str] = Counter()
    offered: Counter[str] = Counter()
    for part in (part for question in questions for part in question.parts):
        earned[part.part.skill] += part.score
        offered[part.part.skill] += part.out_of
    return earned, offered


def rank_skills(earned: Counter[str], offered: Counter[str]) -> list[tuple[str, int, int]]:
    """The skills that lost the greatest share of their marks, as (skill, score, out of)."""
    short = [(skill, earned[skill], out_of) for skill, out_of in offered.items() if earned[skill] < out_of]
    return sorted(short, key=lambda entry: (entry[1] / entry[2], -entry[2]))[:WEAKEST]


def weakest(questions: Iterable[MarkedQuestion]) -> list[tuple[str, int, int]]:
    return rank_skills(*skill_totals(questions))


def remark(marked: Marked) -> str:
    """What a supervisor would write beside an answer."""
    if marked.verdict == "follow-through":
        return f"Follows correctly from your {' and '.join(marked.origins[:3])}, so it earns its marks."
    return marked.note
