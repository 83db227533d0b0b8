"""The family: two classifiers for a rare class, and one test set on which to choose between them."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Task
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(
        case.scenario.story
        + """ Systems A and B each flag what they take to be {positive}, the rarer class. The test set has {size}
        {items}, {each} from each of {group_count} {groups}.""",
        each=case.size // case.group_count,
    )


FAMILY = Family(
    scenarios=load_scenarios(__file__, Task),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=90,
)
