"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Study
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(r"""{story} {Owner} wants to predict $y$, {target}, from $x_1$, {first}, and $x_2$, {second}.
        All three have had their means subtracted. The model is $f(\mathbf{x}) = w_1 x_1 + w_2 x_2$, and its loss on
        $n$ records is $L(\mathbf{w}) = \frac{1}{n} \sum_i (y_i - f(\mathbf{x}_i))^2$.""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Study),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=90,
)
