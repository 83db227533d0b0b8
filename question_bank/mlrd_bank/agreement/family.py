"""The family. Its stem holds no data: each set of annotations is printed above the first part that uses it."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, crowd, extend, givens, setup
from .case import Case, Project
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask("""{story} To provide training data, {role}s working independently give each {item} one of three labels:
        *{labels.0}*, *{labels.1}* or *{labels.2}*.""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Project),
    draw=draw,
    stem=stem,
    modules=[setup, calculate, critique, extend, crowd, givens],
    budget=85,
)
