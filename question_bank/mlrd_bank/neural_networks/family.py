"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, classifier, critique, extend, givens, setup
from .case import Case, Project
from .draw import draw


def stem(case: Case, p: Script) -> None:
    if case.classifies:
        p.ask("{story} {Owner} wants a neural network to classify {judged} as {classes:or}, so that {action}.")
    else:
        p.ask("{story} {Owner} wants a neural network to predict $y$, {target}, so that {use}.")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Project),
    draw=draw,
    stem=stem,
    modules=[givens, setup, classifier, calculate, critique, extend],
    budget=76,
)
