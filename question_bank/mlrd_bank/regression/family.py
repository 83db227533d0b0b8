"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Study
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(r"""{story} {Owner} wants to predict $y$, {target}, from $x_1$, {first}, and $x_2$, {second}.""")
    p.ask(r"""Each quantity is recorded as its difference from its mean, so the model
        $f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} = w_1 x_1 + w_2 x_2$ has no bias term. Its loss on $n$ records is
        $L(\mathbf{w}) = \frac{1}{n} \sum_i (y_i - f(\mathbf{x}_i))^2$.""")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Study),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=90,
)
