"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, maths, table

from .case import LABELS, Case
from .workings import stated

LOG_ODDS = r"g(\mathbf{x}) = \mathbf{w} \cdot (\mathbf{x} - \mathbf{m}) + \ln(\pi_B / \pi_A)"
CRITERION = r"J(\mathbf{v}) = (\mathbf{v} \cdot \mathbf{d})^2 / (\mathbf{v}^\top S_W \mathbf{v})"
POOLED = r"\Sigma = \tfrac{1}{2}(\Sigma_A + \Sigma_B)"


@given("data")
def data_given(case: Case, p: Script) -> None:
    p.ask("These {items} of known class have been measured, as $(x_1, x_2)$.")
    rows = [
        [p.say("Class $@{k:tex}$", k=label), *(maths(f"({x}, {y})") for x, y in points)]
        for label, points in zip(LABELS, case.points, strict=True)
    ]
    p.show(table([], rows))


@given("means")
def means_given(case: Case, p: Script) -> None:
    p.ask(r"The class means are $\boldsymbol{\mu}_A = @{means.0}$ and $\boldsymbol{\mu}_B = @{means.1}$.")
    p.supply(*case.means)


@given("covariances")
def covariances_given(case: Case, p: Script) -> None:
    p.ask("The maximum-likelihood covariances, from {n:words} {items} of each class, are")
    p.display(r"{a}$\quad$ and $\quad${b}.", a=stated(case.covariances[0]), b=stated(case.covariances[1]))
    p.supply(*case.covariances[0].steps, *case.covariances[1].steps)


@given("priors")
def priors_given(case: Case, p: Script) -> None:
    p.ask(r"Among all {items}, the classes have priors $\pi_A = @{priors.0}$ and $\pi_B = @{priors.1}$.")


@given("rule")
def rule_given(case: Case, p: Script) -> None:
    p.ask(
        r"""With one covariance $\Sigma$ for both classes, linear discriminant analysis (LDA) gives the log-odds of $B$
        against $A$ as $@{form:tex}$, for priors $\pi_k$. Here
        $\mathbf{m}$ lies midway between the means, and
        $\mathbf{w} = \Sigma^{-1}(\boldsymbol{\mu}_B - \boldsymbol{\mu}_A) = @{lda.w}$.""",
        form=LOG_ODDS,
    )
    p.supply(case.lda.w)


@given("direction", needs=["means"])
def direction_given(case: Case, p: Script) -> None:
    p.ask(
        r"""The within-class scatter is {scatter}. Fisher's discriminant projects on to
        $\mathbf{w} = S_W^{-1} \mathbf{d} = @{fisher.w}$, where
        $\mathbf{d} = \boldsymbol{\mu}_B - \boldsymbol{\mu}_A$.""",
        scatter=stated(case.fisher.matrix),
    )
    p.supply(case.fisher.w, *case.fisher.matrix.steps)
