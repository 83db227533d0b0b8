"""Data and conventions, each printed above the first part that needs it."""

from mlrd_author.authoring import Prose, Script, given, table

from .case import Case
from .workings import VALUE_ESTIMATE, WORD_ESTIMATE, cited


def _documents(case: Case, p: Script) -> None:
    p.ask("The training data is as follows. Punctuation is ignored.")
    rows = [[label, cited(phrase)] for label, phrase in case.sample.documents]
    changes = [index for index in range(1, len(rows)) if rows[index][0] != rows[index - 1][0]]
    p.show(table(["Class", p.say("{Item}")], rows, align="ll", rules=changes))


def _word_counts(case: Case, p: Script) -> None:
    training = case.training
    p.ask(
        """With stop words removed, the training data has a vocabulary of {training.vocabulary} word types.
        The table shows how often {listed:words} of them occur in each class.""",
        listed=len(training.outcomes),
    )
    rows = [
        [c, training.sizes[c], training.totals[c], *(training.seen(word, c) for word in training.outcomes)]
        for c in case.classes
    ]
    heads = [p.say("Training {items}"), "Tokens in all", *map(cited, training.outcomes)]
    columns = list(zip(*rows, strict=True))[1:]
    p.show(table(["", *case.classes], [[head, *cells] for head, cells in zip(heads, columns, strict=True)], rules=[2]))


def _value_counts(case: Case, p: Script) -> None:
    p.ask("The table counts the training {items} in each class that have each value.")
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


@given("test")
def test(case: Case, p: Script) -> None:
    if case.is_text:
        p.ask("A new {item}, $x$, reads '*{sample.phrase}*'.")
    else:
        p.ask("A new {item}, $x$, has {values}.", values=described(case, p, case.sample.test))


@given("smoothing", needs=["data"])
def smoothing(case: Case, p: Script) -> None:
    opening = "Unless told otherwise, leave the priors unsmoothed and use add-one smoothing for the likelihoods"
    if p.earlier("estimators"):
        scope = "counting tokens, with one vocabulary for all classes" if case.is_text else "one attribute at a time"
        p.ask("{opening}, {scope}.", opening=opening, scope=scope)
    elif case.is_text:
        p.ask(
            r"""{opening}: $P(w \mid c) = (n_{w,c} + 1)/(N_c + |V|)$, where $n_{w,c}$ of the $N_c$ tokens in class $c$
            are the word $w$, and $V$ is the vocabulary of all the training data.""",
            opening=opening,
        )
    else:
        p.ask(
            r"""{opening}: $P(v \mid c) = (n_{v,c} + 1)/(N_c + k)$, where $n_{v,c}$ of the $N_c$ {items} in class $c$
            have the value $v$, and its attribute has $k$ possible values.""",
            opening=opening,
        )


def estimate_formula(case: Case) -> str:
    return WORD_ESTIMATE if case.is_text else VALUE_ESTIMATE


@given("scoring")
def scoring(case: Case, p: Script) -> None:
    meaning = (
        "the product that the decision rule maximises"
        if p.earlier("rule")
        else f"its prior times the likelihood of each {'token' if case.is_text else 'value'}"
    )
    dropped = {
        "documents": " Words that are not in the training data are dropped.",
        "counts": " Any word of $x$ that is not tabulated is a stop word, and is dropped.",
        "features": "",
    }[case.scenario.form]
    p.ask("The *score* of a class is {meaning}, without normalising." + dropped, meaning=meaning)


@given("estimates", needs=["test"])
def estimates(case: Case, p: Script) -> None:
    unseen = case.scenario.form == "documents" and set(case.sample.test) != set(case.evidence)
    p.ask("Training gave these priors and smoothed likelihoods." + " It met no other word of $x$." * unseen)
    priors = list(case.training.priors.values())
    likelihoods = [[case.classifier.likelihood(feature, c) for c in case.classes] for feature in case.evidence]
    heads = [p.say(r"$P(@{feature:it} \mid c)$", feature=feature) for feature in case.evidence]
    rows = [[head, *row] for head, row in zip([p.say("$P(c)$"), *heads], [priors, *likelihoods], strict=True)]
    p.show(table([p.say("Class $c$"), *case.classes], rows))
    p.supply(*priors, *(step for row in likelihoods for step in row))
