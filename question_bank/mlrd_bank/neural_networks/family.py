"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, classifier, critique, extend, givens, setup
from .case import Case, Project
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask("""{story} {Owner} is trying neural networks, both to classify {judged} as {classes:or}, and to predict
        $y$, {target}.""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Project),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, classifier, critique, extend],
    budget=76,
)
