"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Task
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(r"""{story} {Owner} classifies each {item} as *{positive}* ($y = +1$) or *{negative}* ($y = -1$) from $x_1$,
        {first}, and $x_2$, {second}. The prediction is the sign of a score
        $f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} - b$.""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Task), draw=draw, stem=stem, modules=[givens, setup, calculate, critique, extend]
)
