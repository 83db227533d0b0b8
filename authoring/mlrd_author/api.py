"""The Python interface. Errors are `InputError` for bad input and `BuildError` for the rest."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from mlrd_author import storage
from mlrd_author.building import Built, Options, build_papers
from mlrd_author.engines.choice import Engine
from mlrd_author.errors import InputError
from mlrd_author.marking.report import Report, mark
from mlrd_author.model import Difficulty, Paper
from mlrd_author.papers import from_code, make
from mlrd_author.recipe import Recipe, picks_for


def make_paper(
    seed: int, *, topics: Sequence[str] = (), skills: Sequence[str] = (), difficulty: Difficulty = "standard"
) -> Paper:
    """A mock paper; or one question on each topic; or, with `skills`, a worksheet of drills.

    A name may end in a count, as in "hmm.viterbi:3".
    """
    picks = picks_for(topics or None, skills or None)
    return make(Recipe(seed, picks, difficulty, worksheet=bool(skills)))


def build_paper(
    paper: Paper, out: str | os.PathLike[str] = "build", *, engine: Engine = "auto", html: bool = False
) -> Built:
    """Write the paper, its mark scheme and a blank answer sheet to `out`/<code>/."""
    return build_papers([paper], Options(Path(out), engine, html))[0]


def open_paper(source: str | os.PathLike[str]) -> Paper:
    """The paper that a code stands for, or that a mark-scheme.json holds."""
    if isinstance(source, str) and not storage.names_a_file(source):
        return from_code(source)
    first, *others = storage.load(Path(source))
    if others:
        raise InputError(f"{source} holds a whole class; mark it with `mlrd-author check`")
    return first.paper()


def check_answers(paper: Paper, answers: Mapping[str, str]) -> Report:
    """Mark answers, given as text under their labels: {"7c.3": "0.0151"}."""
    return mark(paper, answers)
