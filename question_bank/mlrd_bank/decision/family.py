"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Screening
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(
        """{story} Each {item} is either {positive} ($y = 1$, the positive class) or {negative} ($y = 0$). A decision
        rule either *flags* the {item}, so that {action}, or *passes* it. A rule's true and false positive rates are
        written TPR and FPR. {reading}""",
        reading=p.say("The *reading* $x$ is {observation}." if case.printed else ""),
    )


FAMILY = Family(
    scenarios=load_scenarios(__file__, Screening),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=90,
)
