"""Answers that several parts ask for, each with its working and its slips."""

from collections.abc import Sequence

from mlrd_author.authoring import Prose, Script
from mlrd_solvers.naive_bayes import Classifier, Verdict
from mlrd_solvers.working import Operand, frac, product

from .case import Case
from .givens import estimate_formula
from .workings import cited, likelihood_table

COPIED = "'"  # Marks the scores in which a feature has been copied.


def each_class(case: Case, p: Script, template: str, **values: object) -> list[Prose]:
    return [p.say(template, c=c, **values) for c in case.classes]


def answer_priors(case: Case, p: Script) -> None:
    training = case.training
    p.explain("A class's prior is its share of the training {items}.")
    p.answer(*training.priors.values(), marks=1, asks=each_class(case, p, "the prior of {c}"))
    for c, prior in training.priors.items():
        if case.is_text:
            share = frac(training.totals[c], sum(training.totals.values()))
            p.slip(prior, share, "used the class's share of the tokens, where its share of the {items} is needed")
        smoothed = frac(training.sizes[c] + 1, sum(training.sizes.values()) + len(case.classes))
        p.slip(prior, smoothed, "smoothed the prior", convention=True)


def state_sizes(case: Case, p: Script) -> None:
    """The figures in the denominators, so that a marker need not count."""
    if not case.is_text:
        sizes = [p.say("{n} for {a}", n=len(each.values), a=each.name) for each in case.scenario.attributes]
        p.explain("Use " + estimate_formula(case) + ", where the number of values, $k$, is {sizes}.", sizes=sizes)
        return
    sizes = [p.say("$@{n:symbol} = @n$", n=n) for n in (*case.training.tokens.values(), case.training.vocabulary)]
    p.explain("Use " + estimate_formula(case) + ", with {sizes}.", sizes=sizes)


def _wrong_denominators(case: Case, feature: str, c: str) -> list[tuple[Operand, str]]:
    training = case.training
    size, spread = training.tokens[c], training.spread(feature)
    if not case.is_text:
        return [
            (size, "added one to the count but nothing to the denominator"),
            (size + len(case.classes), "added the number of classes, where the attribute's number of values is needed"),
            (size + len(training.outcomes), "added the number of values of all the attributes together"),
        ]
    wrong: list[tuple[Operand, str]] = [
        (size, "left $|V|$ out of the denominator"),
        (training.sizes[c] + spread, "divided by the class's {items}, where its tokens are needed"),
    ]
    if case.scenario.form == "documents":
        types = len(training.counts[c])
        wrong += [
            (types + spread, "counted the class's types, where its tokens are needed"),
            (size + types, "used the class's own vocabulary for $|V|$"),
        ]
    return wrong


def answer_likelihoods(case: Case, p: Script, marks: int) -> None:
    state_sizes(case, p)
    likelihood = case.classifier.likelihood
    rows = [[cited(feature), *(likelihood(feature, c) for c in case.classes)] for feature in case.evidence]
    # Three columns of large counts, with their working, would be wider than the page.
    is_wide = case.scenario.form == "counts" and len(case.classes) > 2
    if is_wide:
        show_likelihoods(case, p, case.classifier)
    p.grid(["Likelihood", *case.classes], rows, marks=marks, asks="the likelihood {symbol}", working=not is_wide)
    for feature in case.evidence:
        for c in case.classes:
            seen = case.training.seen(feature, c)
            for below, why in _wrong_denominators(case, feature, c):
                p.slip(likelihood(feature, c), frac(seen + 1, below), why)
            p.slip(likelihood(feature, c), frac(seen, case.training.tokens[c]), "not smoothed")
    tally(case, p)


def tally(case: Case, p: Script) -> None:
    """Finding words in the documents is work that no formula shows."""
    p.effort(len(case.sample.documents))


def show_likelihoods(case: Case, p: Script, classifier: Classifier, features: Sequence[str] = ()) -> None:
    p.exhibit(likelihood_table(classifier, features or case.evidence, case.classes))


def note_tokens(case: Case, p: Script) -> None:
    """Say which words of the test item count twice, and which not at all."""
    notes = [f"The word *{word}* counts twice." for word in case.evidence if case.sample.test.count(word) > 1]
    if case.dropped and case.scenario.form == "documents":
        notes.append("Unseen in training, and so dropped: {unseen}.")
    if notes:
        p.explain(" ".join(notes), unseen=[cited(word) for word in case.dropped])


def answer_scores(case: Case, p: Script, verdict: Verdict, marks: int, when: str = "") -> None:
    p.answer(*verdict.scores.values(), marks=marks, asks=each_class(case, p, "the score of {c}" + when))
    for c, score in verdict.scores.items():
        p.slip(score, product(verdict.factors(c)[1:]), "left out the prior")
        if verdict.mark != COPIED:
            p.slip(score, product(factor for factor, _ in verdict.terms[c]), "counted a repeated word only once")


def answer_verdict(case: Case, p: Script, verdict: Verdict, marks: int, when: str = "") -> None:
    """The scores, and one of the `marks` for the decision. `when` tells them from others in the part."""
    answer_scores(case, p, verdict, marks - 1, when)
    p.answer(verdict.decision, marks=1, asks="the class chosen" + when)
