"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Prose, Script, given

from .case import Case
from .workings import examples_table, log_multiple


@given("data")
def data_given(case: Case, p: Script) -> None:
    p.ask("The training set consists of these {n:words} {items}.")
    p.show(examples_table(p.say("Training {item}"), case.examples))


@given("rule", needs=["data"])
def rule_given(case: Case, p: Script) -> None:
    p.ask(r"{Owner}'s rule of thumb is the classifier with $\mathbf{w} = (@{rule.w})$ and $b = @{rule.b}$.")


@given("machine", needs=["data"])
def machine_given(case: Case, p: Script) -> None:
    p.ask(
        r"""The hard-margin support vector machine (SVM) for the training {items} has $\mathbf{w} = @{svm.w}$ and
        $b = @{svm.b}$. Its support vectors are {listed}.""",
        listed=[each.name for each in case.supports],
    )
    p.supply(case.svm.w, case.svm.b)


def svm_name(case: Case, p: Script) -> Prose:
    """Not "the SVM above", since a retrained one may have been printed in between."""
    if p.earlier("machine"):
        return p.source("machine", "SVM")
    return p.say("the SVM for the {size:words} training {items}", size=case.n)


@given("hinge")
def hinge_given(case: Case, p: Script) -> None:
    p.ask(r"The *hinge loss* of {item:a} is $\max(0,\ 1 - y f(\mathbf{x}))$.")


@given("model")
def model_given(case: Case, p: Script) -> None:
    model = case.logistic
    first, second, bias = (log_multiple(int(each), model.base) for each in (*model.multiples.w, model.multiples.b))
    p.ask(
        r"""A logistic regression model takes $P(y \mid \mathbf{x}) = 1 / (1 + e^{-y f(\mathbf{x})})$, with
        $\mathbf{w} = (@{w1:tex},\ @{w2:tex})$ and $b = @{bias:tex}$.""",
        w1=first,
        w2=second,
        bias=bias,
    )
