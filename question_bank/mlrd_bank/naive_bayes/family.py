"""The family: its scenarios, its opening and its pool of parts."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Task
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(
        "{story} A Naive Bayes classifier labels each {item} as {classes:or}, using {basis}.",
        basis="the words in it"
        if case.is_text
        else p.say("three attributes: {names}", names=[attribute.name for attribute in case.scenario.attributes]),
    )


FAMILY = Family(
    scenarios=load_scenarios(__file__, Task), draw=draw, stem=stem, modules=[givens, setup, calculate, critique, extend]
)
