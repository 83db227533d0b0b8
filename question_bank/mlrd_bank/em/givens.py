"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, maths, table
from mlrd_solvers.em.steps import Bells

from .case import Case


@given("data")
def data_given(case: Case, p: Script) -> None:
    p.ask("The table gives the number $n_x$ of {items} with each value of $x$, out of $n = @n$.")
    p.show(table([maths("x"), *case.values], [[maths("n_x"), *case.frequencies]]))


@given("start")
def start_given(case: Case, p: Script) -> None:
    p.ask(
        r"""EM starts from $\pi = @{start.weight}$, $@{letter:tex}_A = @{start.a}$ and
        $@{letter:tex}_B = @{start.b}${rest}""",
        rest=p.say(r", with $\sigma^2$ such that" if isinstance(case.start, Bells) else "."),
    )
    if isinstance(case.start, Bells):
        p.display(r"$p(x \mid k) \propto 2^{-(x - \mu_k)^2 / @{start.spread}}.$")


@given("responsibilities", needs=["data"])
def responsibilities_given(case: Case, p: Script) -> None:
    p.ask(r"The first E-step gives these responsibilities, $r(x) = P(A \mid x)$:")
    p.show(table([maths("x"), *case.values], [[maths("r(x)"), *case.r]]))
    p.supply(*case.r)
