"""A paper written down as a small TOML file, so that questions can be kept and redrawn one by one."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from mlrd_author import files
from mlrd_author.errors import InputError
from mlrd_author.model import Difficulty
from mlrd_author.recipe import Recipe, picks_for, picks_from


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    topic: str = ""
    skill: str = ""
    seed: int | None = None
    difficulty: Difficulty | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    title: str = ""
    rubric: str = ""
    answer: int = 0
    seed: int = 0
    difficulty: Difficulty = "standard"
    topics: list[str] | str = []
    skills: list[str] | str = []
    question: list[_Entry] = []


def _lowered(table: dict[str, Any]) -> dict[str, Any]:
    """Keys and difficulties may be in any letter case, and the tables may be called `questions`."""
    tidy = {key.lower().replace("questions", "question"): value for key, value in table.items()}
    if isinstance(tidy.get("difficulty"), str):
        tidy["difficulty"] = tidy["difficulty"].lower()
    if isinstance(tidy.get("question"), list):
        tidy["question"] = [_lowered(entry) if isinstance(entry, dict) else entry for entry in tidy["question"]]
    return tidy


def read_paper_file(path: Path, seed: int | None = None, difficulty: Difficulty | None = None) -> Recipe:
    """`seed` and `difficulty` replace the file's own, for the questions that do not set theirs."""
    try:
        file = msgspec.convert(
            _lowered(tomllib.loads("\n".join(files.read_text(path).splitlines()))), _File, strict=False
        )
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path}: {str(error).replace('$.', '')}") from None
    seed = file.seed if seed is None else seed
    picks = [replace(pick, seed=seed) for pick in picks_for(file.topics or None, file.skills or None)]
    for number, entry in enumerate(file.question, 1):
        if not (entry.topic or entry.skill):
            raise InputError(f"{path}: question {number} needs a topic or a skill")
        own_seed = seed if entry.seed is None else entry.seed
        picks += [
            replace(pick, seed=own_seed, difficulty=entry.difficulty)
            for pick in picks_from(entry.skill or entry.topic, skills=bool(entry.skill))
        ]
    if not picks:
        raise InputError(f"{path} lists no topics, skills or [[question]] tables")
    if not 0 <= file.answer <= len(picks):
        raise InputError(f"{path}: answer is {file.answer}, and the paper has {len(picks)} questions")
    return Recipe(
        seed, tuple(picks), difficulty or file.difficulty, title=file.title, rubric=file.rubric, answer=file.answer
    )
