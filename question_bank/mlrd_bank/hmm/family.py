"""The family: how a question opens, and where its parts are."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Setting
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(
        """{story} {During} each {step} of {run:a}, {hidden} is {coded:or}, and {observed} is {symbols:or}.
        {Expert} uses a first-order hidden Markov model (HMM) {form}.""",
        coded=[f"{state}\u00a0({short})" for state, short in case.notation.short.items()],
        form=p.say(
            "with special start and end states, which emit nothing"
            if case.has_end
            else r"with an initial distribution $\pi$ and no end state"
        ),
    )


FAMILY = Family(
    scenarios=load_scenarios(__file__, Setting),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
)
