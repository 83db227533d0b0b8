"""Data and conventions, each printed above the first part that needs it."""

from itertools import zip_longest

from mlrd_author.authoring import Prose, Script, given, table

from .case import Case
from .workings import cited


def _documents(case: Case, p: Script) -> None:
    p.ask("The training {items} are shown below. Punctuation is ignored.")
    columns = [[cited(phrase) for label, phrase in case.sample.documents if label == c] for c in case.classes]
    if len(columns) == 2:
        p.show(table(case.classes, list(zip_longest(*columns, fillvalue="")), stub=False, align="ll"))
        return
    # Three columns of phrases would be wider than the page.
    quoted = [[p.say("'{phrase}'", phrase=phrase) for phrase in column] for column in columns]
    rows = [[c, p.say("{row:commas}", row=row)] for c, row in zip(case.classes, quoted, strict=True)]
    p.show(table([], rows, align="lp"))


def _word_counts(case: Case, p: Script) -> None:
    training = case.training
    p.ask(
        """Once stop words are removed, the training data has {training.vocabulary} word types. The table gives the size
        of each class, and how often {listed:words} of the words occur in it.""",
        listed=len(training.outcomes),
    )
    rows = [
        [c, training.sizes[c], training.totals[c], *(training.seen(word, c) for word in training.outcomes)]
        for c in case.classes
    ]
    p.show(table(["", p.say("{Items}"), "Tokens", *map(cited, training.outcomes)], rows))


def _value_counts(case: Case, p: Script) -> None:
    p.ask("The table shows how many training {items} of each class have each value.")
    rows: list[list[object]] = []
    rules = []
    for attribute in case.scenario.attributes:
        for index, value in enumerate(attribute.values):
            counts = (case.training.seen(value, c) for c in case.classes)
            rows.append(["" if index else attribute.name, cited(value), *counts])
        rules.append(len(rows))
    rows.append([p.say("all {items}"), "", *case.training.sizes.values()])
    p.show(table(["Attribute", "Value", *case.classes], rows, align="ll" + "c" * len(case.classes), rules=rules))


@given("data")
def data(case: Case, p: Script) -> None:
    {"documents": _documents, "counts": _word_counts, "features": _value_counts}[case.scenario.form](case, p)


def described(case: Case, p: Script, values: tuple[str, ...]) -> list[Prose]:
    return [p.say("{name} = *{value}*", name=case.attribute_of(value).name, value=value) for value in values]


def score_meaning(case: Case, p: Script) -> str:
    """In words that do not state the decision rule, if that has been asked for."""
    if p.earlier("rule"):
        return "the unnormalised product in the decision rule"
    return f"its prior times the likelihood of each {'token' if case.is_text else 'value'}"


@given("test")
def test(case: Case, p: Script) -> None:
    opening = "reads '*{sample.phrase}*'." if case.is_text else "has {values}."
    dropped = {
        "documents": " Any word not seen in training is ignored.",
        "counts": " Ignore the stop words ({stops:commas}).",
    }
    scoring = " A class's *score* is {meaning}."
    p.ask(
        "A new {item}, $x$, " + opening + (dropped.get(case.scenario.form, "") + scoring) * case.is_scored,
        values=[] if case.is_text else described(case, p, case.sample.test),
        stops=[cited(word) for word in case.dropped],
        meaning=score_meaning(case, p),
    )


@given("smoothing", needs=["data"])
def smoothing(case: Case, p: Script) -> None:
    if p.earlier("estimators"):
        p.ask("Unless told otherwise, use add-one smoothing for likelihoods, and none for priors.")
    elif case.is_text:
        p.ask(r"""Priors are not smoothed. Unless told otherwise, use add-one smoothing for likelihoods: a word seen
            $n$ times among the $N_c$ tokens of class $c$ has likelihood $\frac{n + 1}{N_c + |V|}$, where $V$ is the
            vocabulary of all the training data.""")
    else:
        p.ask(r"""Priors are not smoothed. Unless told otherwise, use add-one smoothing for likelihoods: a value seen in
            $n$ of the $N_c$ {items} of class $c$ has likelihood $\frac{n + 1}{N_c + k}$, where its attribute has
            $k$ values.""")


def estimate_formula(case: Case) -> str:
    return r"$P(w \mid c) = (n + 1)/(N_c + |V|)$" if case.is_text else r"$P(v \mid c) = (n + 1)/(N_c + k)$"


@given("estimates", needs=["test"])
def estimates(case: Case, p: Script) -> None:
    unseen = case.scenario.form == "documents" and bool(case.dropped)
    p.ask("Training gave these priors and smoothed likelihoods." + " It met no other word of $x$." * unseen)
    priors = list(case.training.priors.values())
    likelihoods = [[case.classifier.likelihood(feature, c) for c in case.classes] for feature in case.evidence]
    heads = [p.say(r"$P(@{feature:it} \mid c)$", feature=feature) for feature in case.evidence]
    rows = [[head, *row] for head, row in zip([p.say("$P(c)$"), *heads], [priors, *likelihoods], strict=True)]
    p.show(table([p.say("Class $c$"), *case.classes], rows))
    p.supply(*priors, *(step for row in likelihoods for step in row))
