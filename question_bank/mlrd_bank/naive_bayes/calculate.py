"""Running the classifier by hand."""

from mlrd_author.authoring import CALCULATE, Script, part
from mlrd_solvers.naive_bayes import Classifier
from mlrd_solvers.working import argmax, argmin, choice, ln, log, name_set, probability, switch, tex, total

from .case import Case, has_documents, has_table
from .schemes import answer_likelihoods, answer_verdict, each_class, note_tokens, show_likelihoods, state_sizes, tally
from .workings import cited

FROM_DATA = ["data", "smoothing", "test"]
FROM_ESTIMATES = ["test", "estimates"]
WHOLE = ["estimates", "decision"]
_LIKELIHOODS = "Estimate the smoothed likelihoods of {features} in each class."


def _name_features(case: Case, p: Script) -> None:
    p.let(features=[cited(feature) for feature in case.evidence])


def _recall_priors(case: Case, p: Script) -> None:
    priors = [p.say("$@{prior:symbol} = @prior$", prior=prior) for prior in case.training.priors.values()]
    p.explain("The priors are {priors}.", priors=priors)
    note_tokens(case, p)


def _add_one_working(case: Case, p: Script) -> None:
    state_sizes(case, p)
    show_likelihoods(case, p, case.classifier)


@part("naive-bayes.estimate", CALCULATE, marks=3, needs=["data", "smoothing"], gives=["estimates"], weight=1.5)
def likelihoods(case: Case, p: Script) -> None:
    _name_features(case, p)
    p.ask(_LIKELIHOODS)
    answer_likelihoods(case, p, 3)


@part("naive-bayes.classify", CALCULATE, marks=3, needs=FROM_ESTIMATES, gives=["decision"])
def classify(case: Case, p: Script) -> None:
    p.ask(
        "Using {source}, find the score of each class for $x$. How is $x$ classified?",
        source=p.source("estimates", "estimates"),
    )
    _recall_priors(case, p)
    answer_verdict(case, p, case.verdict, 3)


def _answer_logs(case: Case, p: Script, base: int | None) -> None:
    logs = case.verdict.log_scores(base)
    _recall_priors(case, p)
    p.explain("The logarithm of the product is the sum of the logarithms.")
    p.answer(*logs.values(), marks=2, asks=each_class(case, p, "the log score of {c}"))
    for c, logarithm in logs.items():
        rest = logarithm.expression.args[1:]
        p.slip(logarithm, total(rest), "left out the prior")
        p.slip(logarithm, total([case.training.priors[c], *rest]), "added the prior itself, and not its logarithm")
        other = log(case.verdict.scores[c], 10) if base is None else ln(case.verdict.scores[c])
        p.slip(logarithm, other, "used logarithms to another base", convention=True)
    decision = choice(r"\hat{c}", argmax(logs))
    p.answer(decision, marks=1, asks="the class chosen")
    p.slip(decision, argmin(logs), "chosen the log score of greatest size, forgetting that all are negative")


def _choose_base(p: Script) -> int | None:
    base = p.shape.pick([None, 2, 10])
    p.let(logarithm=f"base-{base} logarithms" if base else "natural logarithms")
    return base


@part("naive-bayes.log-space", CALCULATE, marks=3, needs=FROM_ESTIMATES, gives=["decision", "logarithms"], weight=0.5)
def log_scores(case: Case, p: Script) -> None:
    base = _choose_base(p)
    p.ask(
        "Using {source}, and adding {logarithm}, find the log score of each class for $x$. How is $x$ classified?",
        source=p.source("estimates", "estimates"),
    )
    _answer_logs(case, p, base)


@part("naive-bayes.classify", CALCULATE, marks=(7, 8), needs=FROM_DATA, gives=WHOLE)
def posterior(case: Case, p: Script) -> None:
    _name_features(case, p)
    p.subpart(_LIKELIHOODS, marks=3, skill="naive-bayes.estimate")
    answer_likelihoods(case, p, 3)
    p.subpart(
        "Find the score of each class for $x$. Which class is chosen, and what is its posterior probability?",
        marks=p.marks - 3,
    )
    _recall_priors(case, p)
    verdict = case.verdict
    answer_verdict(case, p, verdict, 3)
    best = switch(verdict.decision, verdict.scores)
    sure = probability(r"P(\hat{c} \mid x)", best / total(verdict.scores.values()), r"\frac{s(\hat{c})}{\sum_c s(c)}")
    p.answer(sure, marks=p.marks - 6, asks="the posterior probability of the chosen class")
    p.slip(sure, best, "given the score without normalising it")


@part("naive-bayes.log-space", CALCULATE, marks=8, needs=FROM_DATA, gives=[*WHOLE, "logarithms", "why logs"])
def in_log_space(case: Case, p: Script) -> None:
    base = _choose_base(p)
    _name_features(case, p)
    p.subpart(_LIKELIHOODS, marks=3, skill="naive-bayes.estimate")
    answer_likelihoods(case, p, 3)
    p.subpart(
        """By adding {logarithm}, find the log score of each class, and classify $x$. Why do implementations work
        with logarithms, and why is the decision unaffected?""",
        marks=5,
    )
    _answer_logs(case, p, base)
    p.point("A product of many small probabilities underflows to zero in floating point; a sum of logarithms does not.")
    p.point("The logarithm is strictly increasing, so the greatest score has the greatest logarithm.")
    p.point("The logarithms can be stored at training time, leaving only additions for each {item}.")


def _zero(case: Case) -> tuple[str, str]:
    """The feature that the add-one winner never met, and that winner."""
    winner = case.verdict.decision.result
    return next(feature for feature in case.evidence if not case.training.seen(feature, winner)), winner


@part("naive-bayes.smoothing", CALCULATE, marks=(6, 8), needs=FROM_DATA, gives=WHOLE, when=has_table)
def zero_count(case: Case, p: Script) -> None:
    rare, winner = _zero(case)
    p.let(rare=rare, winner=winner)
    p.subpart("Without smoothing, find the score of each class, and classify $x$.", marks=3)
    _recall_priors(case, p)
    show_likelihoods(case, p, case.unsmoothed)
    answer_verdict(case, p, case.unsmoothed.classify(case.sample.test), 3, " without smoothing")
    trust = " Which of your two results deserves more trust, and why?" * (p.marks == 8)
    p.subpart("Do the same with add-one smoothing." + trust, marks=p.marks - 3)
    _add_one_working(case, p)
    answer_verdict(case, p, case.verdict, 3, " with smoothing")
    if p.marks == 8:
        p.point("The smoothed one: without smoothing, *{rare}* alone rules out {winner}, whatever else $x$ holds.")
        p.point("A count of zero in a small sample shows that *{rare}* is rare in {winner}, not that it is impossible.")
        p.point("Smoothing gives *{rare}* a small likelihood in {winner}, so the rest of the evidence can count.")


@part(
    "naive-bayes.smoothing",
    CALCULATE,
    marks=(6, 8),
    needs=FROM_DATA,
    gives=WHOLE,
    difficulties=["standard", "hard"],
    when=has_table,
)
def add_omega(case: Case, p: Script) -> None:
    p.subpart("With add-one smoothing, find the score of each class, and classify $x$.", marks=3)
    _recall_priors(case, p)
    _add_one_working(case, p)
    answer_verdict(case, p, case.verdict, 3, " with add-one smoothing")
    p.subpart(
        r"""Add-$\omega$ smoothing adds $\omega$, in place of 1, to the count in every likelihood, and adjusts the
        denominator to match. Find the scores and the decision when $\omega$ is~{omega}."""
        + r" What does $\omega$ control, and how should it be chosen?" * (p.marks == 8),
        marks=p.marks - 3,
    )
    p.explain(r"Each denominator is now $N_c + \omega @{k:tex}$.", k="|V|" if case.is_text else "k")
    lighter = Classifier(case.training, case.omega, r"_{\omega}")
    show_likelihoods(case, p, lighter)
    answer_verdict(case, p, lighter.classify(case.sample.test), 3, r" with add-$\omega$ smoothing")
    if p.marks == 8:
        p.point(r"A large $\omega$ pulls the likelihoods towards uniform; a small one trusts the counts, even zeros.")
        p.point("Try several values and keep the best on development data, or by cross-validation.")
        p.point(r"Not on the test data, which would flatter the result, nor on the training data, which favours 0.")


@part("naive-bayes.smoothing", CALCULATE, marks=(6, 7), needs=FROM_DATA, gives=WHOLE, when=has_documents, weight=1.4)
def deadlock(case: Case, p: Script) -> None:
    _name_features(case, p)
    p.subpart(
        """For each class, say which of {features} would have a likelihood of zero without smoothing.
        What would follow for $x$?""",
        marks=3,
    )
    zeros = [
        name_set(tex(f"zero in {c}"), [w for w in case.evidence if not case.training.seen(w, c)], case.evidence)
        for c in case.classes
    ]
    p.answer(*zeros, marks=1, asks=each_class(case, p, "the words with a likelihood of zero in {c}"))
    p.point("One zero factor makes a whole product zero, whatever the other words say.")
    p.point("Every class would score zero, so no decision could be made.")
    p.point("The zeros reflect how little data there is; they do not show that the words are impossible.")
    p.subpart("With add-one smoothing, find the score of each class, and classify $x$.", marks=p.marks - 3)
    _recall_priors(case, p)
    _add_one_working(case, p)
    answer_verdict(case, p, case.verdict, p.marks - 3)
    tally(case, p)
