"""Fills a worksheet to a number of minutes."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from mlrd_author import catalogue
from mlrd_author.compose import MINUTES_PER_MARK
from mlrd_author.drawing import draw
from mlrd_author.papers import orders
from mlrd_author.planning import QUESTION_MARKS
from mlrd_author.recipe import MOST_QUESTIONS, Pick, Recipe
from mlrd_author.streams import Stream

_MISSES_ALLOWED = 6


def _drills(pick: Pick, seed: int) -> Iterator[Pick]:
    skills = (
        [pick.skill]
        if pick.skill
        else Stream(seed, "minutes", pick.topic).shuffled(list(catalogue.topic(pick.topic).skills))
    )
    return (replace(pick, skill=skill) for skill in itertools.cycle(skills))


def filled_to(recipe: Recipe, minutes: int) -> Recipe:
    """Takes the picks in turn: a topic gives whole questions while all the topics fit, and then drills."""
    left = round(minutes / MINUTES_PER_MARK)
    wanted = list(dict.fromkeys(recipe.picks))
    whole = [pick for pick in wanted if not pick.skill]
    chosen: list[Pick] = []
    while whole and left >= QUESTION_MARKS * len(wanted):
        chosen += whole
        left -= QUESTION_MARKS * len(whole)
    turns, misses = itertools.cycle([_drills(pick, recipe.seed) for pick in wanted]), 0
    while (left > 1 or not chosen) and misses < _MISSES_ALLOWED and len(chosen) < MOST_QUESTIONS:
        pick = next(next(turns))
        *_, order = orders(replace(recipe, picks=(*chosen, pick)))
        marks = draw(order)[0].marks
        if marks <= left + 1 or not chosen:
            chosen.append(pick)
            left -= marks
        else:
            misses += 1
    return replace(recipe, picks=tuple(sorted(chosen, key=chosen.index)))
