"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, maths, table

from .case import Case
from .workings import column_tex, matrix_tex


@given("data")
def data_given(case: Case, p: Script) -> None:
    columns = {"x_1": [row[0] for row in case.x], "x_2": [row[1] for row in case.x], "y": case.y}
    rows = [[maths(name), *column] for name, column in columns.items()]
    p.show(table([p.say("Training {record} $i$"), *range(1, case.n + 1)], rows, align="l" + "r" * case.n))


@given("moments")
def moments_given(case: Case, p: Script) -> None:
    p.ask(r"With the $n = @n$ training inputs as the rows of $X$, and their targets in $\mathbf{y}$,")
    p.display(
        r"$A = X^\top X = @{gram:tex}, \qquad \mathbf{c} = X^\top \mathbf{y} = @{cross:tex}.$",
        gram=matrix_tex(case.sums.gram),
        cross=column_tex(case.sums.cross),
    )
    p.supply(*case.sums.steps)


@given("weights")
def weights_given(case: Case, p: Script) -> None:
    p.ask("On the {n:words} training {records}, least squares gives $w_1 = @{w.0}$ and $w_2 = @{w.1}$.")
    p.supply(*case.w)
