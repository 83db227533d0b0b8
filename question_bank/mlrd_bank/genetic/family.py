"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Tuning
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask("""{story} {Owner} tunes three settings with a genetic algorithm: $x$,~{settings.0.meaning};
        $y$,~{settings.1.meaning}; and $z$,~{settings.2.meaning}. The aim is to minimise $t$,~{cost}. Each
        measurement of $t$ is a *trial*.""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Tuning),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=78,
)
