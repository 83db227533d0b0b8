"""Naive Bayes on a user's own documents or counts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlrd_author.authoring import Script, table
from mlrd_author.solving.method import Results, check, method
from mlrd_solvers.naive_bayes import Classifier, Training, Verdict
from mlrd_solvers.working import Step, frac, probability, tied

from .inputs import NaiveBayesInput, from_table, item_of, training_of
from .workings import cited, likelihood_table

_MOST_ROWS, _MOST_COLUMNS, _MOST_NAMED = 14, 3, 10
_WIDEST_HEADINGS = 36  # Characters of class names across one table.
EXAMPLE = """
model = "multinomial"  # or "bernoulli", for presence and absence
alpha = 1              # added to every count; 0 for no smoothing

# A class and a text each. Texts are lower-cased and lose their punctuation.
texts = [
  ["urgent", "Top gate jammed"],
  ["urgent", "Gate leaking badly"],
  ["routine", "Top paddle stiff"],
  ["routine", "Gate stiff, paddle stiff"],
  ["routine", "Gate paint badly worn"],
]
test_text = "Top gate leaking again"

# In place of texts, give words exactly as they are to be counted:
#   train = [["urgent", ["gate", "jammed"]], ["routine", ["gate", "stiff"]]]
#   test = ["gate", "jammed"]
# or counts, with tokens and vocabulary_size if only some words are listed:
#   documents = { urgent = 20, routine = 30 }
#   counts = { urgent = { gate = 12, jammed = 7 }, routine = { gate = 15, stiff = 9 } }
#   tokens = { urgent = 90, routine = 140 }
#   vocabulary_size = 60

prior = "counts"  # or "smoothed", or "uniform"
unseen = "drop"   # or "smooth": a test word that training never met counts as seen 0 times
# log_base = 2    # logarithms are natural otherwise
"""


def _named(p: Script, words: Sequence[str]) -> Any:
    rest = len(words) - _MOST_NAMED
    return [*map(cited, words[:_MOST_NAMED]), *([p.say("{n} more", n=rest)] if rest > 0 else [])]


def _with_unseen(data: NaiveBayesInput, training: Training, words: Sequence[str], p: Script) -> Training:
    unseen = [word for word in dict.fromkeys(words) if word not in training.outcomes]
    if not unseen:
        return training
    if data.unseen == "drop":
        p.remark("Dropped from the test, as training never met them: {words}.", words=_named(p, unseen))
        return training
    check(data.model == "multinomial", "unseen", 'can be "smooth" in the multinomial model only')
    p.remark("Given a count of 0 in every class, with $|V|$ unchanged: {words}.", words=_named(p, unseen))
    return replace(training, outcomes={**training.outcomes, **dict.fromkeys(unseen, int(training.vocabulary))})


def _priors(data: NaiveBayesInput, training: Training, p: Script) -> dict[str, Step]:
    classes, alpha = len(training.classes), data.alpha.node
    priors, everything = training.priors, sum(training.sizes.values())
    if data.prior == "uniform":
        p.explain("The priors are taken to be equal.")
        priors = {c: probability(prior.symbol, frac(1, classes)) for c, prior in priors.items()}
    elif data.prior == "smoothed":
        p.explain(r"The priors are the classes' shares of the documents, with $\alpha$ added to each count.")
        below = everything + alpha * classes
        priors = {c: probability(priors[c].symbol, frac(n + alpha, below)) for c, n in training.sizes.items()}
    else:
        p.explain("The priors are the classes' shares of the documents, unsmoothed.")
    p.work(*priors.values())
    return priors


def _show_likelihoods(classifier: Classifier, words: Sequence[str], p: Script) -> None:
    training = classifier.training
    if training.model == "bernoulli":
        p.explain(r"""A word is present with probability $P(w \mid c) = (n_{w,c} + \alpha)/(N_c + 2\alpha)$, where
            $n_{w,c}$ of the $N_c$ documents in class $c$ contain it.""")
    else:
        p.explain(r"""A token is the word $w$ with probability $P(w \mid c) = (n_{w,c} + \alpha)/(N_c + \alpha|V|)$,
            where $n_{w,c}$ of the $N_c$ tokens in class $c$ are $w$.""")
    shown = list(dict.fromkeys([*words, *training.outcomes]))
    if len(shown) > _MOST_ROWS:
        shown = (list(dict.fromkeys(words)) or shown)[:_MOST_ROWS]
        p.explain("Only {n} of the words are shown; the JSON output has them all.", n=len(shown))
    longest = max(map(len, training.classes))
    is_bulky = max(training.totals.values()) > 9999 or max(map(len, shown)) > 16
    width = max(1, min(_MOST_COLUMNS - is_bulky, _WIDEST_HEADINGS // longest))
    for start in range(0, len(training.classes), width):
        p.exhibit(likelihood_table(classifier, shown, training.classes[start : start + width]))


def _decide(data: NaiveBayesInput, verdict: Verdict, p: Script) -> Results:
    if data.model == "bernoulli":
        p.explain(r"""A class's score is its prior, times $P(w \mid c)$ for each word that is present, times
            $1 - P(w \mid c)$ for each that is absent. Equal factors for absent words are gathered into powers.""")
    else:
        p.explain("A class's score is its prior times the likelihood of each token.")
    p.work(*verdict.scores.values(), box=True)
    logs = verdict.log_scores(data.log_base)
    results = {"score": verdict.scores, "log_score": logs}
    if not logs:
        p.remark(r"Every class scores zero, so there is no decision. Smoothing, with $\alpha > 0$, prevents this.")
        return {**results, "posterior": None, "prediction": None}
    if ruled_out := [c for c in verdict.scores if c not in logs]:
        p.remark("A factor of zero rules out {classes}, whatever the other words say.", classes=ruled_out)
    p.explain("In logarithms, which do not underflow:")
    p.work(*logs.values())
    p.explain("Dividing each score by the sum of them all gives the posterior probabilities for the test, $x$.")
    p.exhibit(table(["Class", "Posterior"], [[c, p.say("{q:full}", q=q)] for c, q in verdict.posteriors.items()]))
    p.work(verdict.decision, box=True)
    if len(leaders := tied(verdict.decision)) > 1:
        p.remark("{leaders} tie for the greatest score; the first is reported.", leaders=leaders)
    return {**results, "posterior": verdict.posteriors, "prediction": verdict.decision}


@method("naive-bayes", example=EXAMPLE, from_table=from_table)
def naive_bayes(data: NaiveBayesInput, p: Script) -> Results:
    counted = training_of(data)
    words = item_of(data, len(counted.classes))
    likelihoods = {c: {w: counted.fraction(w, c, data.alpha) for w in counted.outcomes} for c in counted.classes}
    p.explain(
        r"The {model} model, with $\alpha = @alpha$ and one vocabulary for all classes, of size $|V| = @size$.",
        model="Bernoulli" if data.model == "bernoulli" else "multinomial",
        alpha=data.alpha.node,
        size=counted.vocabulary,
    )
    training = _with_unseen(data, counted, words, p)
    priors, classifier = _priors(data, training, p), Classifier(training, data.alpha.node)
    _show_likelihoods(classifier, training.known(words), p)
    results = {"vocabulary_size": training.vocabulary, "prior": priors, "likelihood": likelihoods}
    if not words:
        p.remark("No test was given, so nothing is classified.")
        return results
    return {**results, **_decide(data, classifier.classify(words, priors=priors), p)}
