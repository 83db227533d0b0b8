"""What the questions and `solve` print alike."""

from collections.abc import Sequence

from mlrd_author.authoring import Prose, say, table, worked
from mlrd_author.blocks import Tabular
from mlrd_solvers.naive_bayes import Classifier


def cited(feature: str) -> Prose:
    return say("*{feature}*", feature=feature)


def likelihood_table(classifier: Classifier, features: Sequence[str], classes: Sequence[str]) -> Tabular:
    """Each likelihood with its substitution."""
    rows = [[cited(f), *(worked(classifier.likelihood(f, c).expression) for c in classes)] for f in features]
    return table(["Likelihood", *classes], rows)
