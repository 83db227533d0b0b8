"""Derivations for two classes, a line at a time. Correct decisions cost nothing."""

from mlrd_solvers.decision import roc
from mlrd_solvers.working import Derivation, variable

PRIOR, ALARM, MISS = variable(r"\pi"), variable("l(0, 1)"), variable("l(1, 0)")
IF_POSITIVE, IF_NEGATIVE, EVIDENCE = variable(r"P(x \mid 1)"), variable(r"P(x \mid 0)"), variable("P(x)")
FPR, TPR, BELIEF = variable(roc.FPR), variable(roc.TPR), variable("p")
_SAVING = r"r(\text{pass} \mid x) - r(\text{flag} \mid x)"

SAVING_BY_BELIEF = Derivation(
    _SAVING,
    [(MISS * BELIEF - ALARM * (1 - BELIEF), ""), ((ALARM + MISS) * (BELIEF - ALARM / (ALARM + MISS)), "factorising")],
)
SAVING_BY_RATIO = Derivation(
    _SAVING,
    [
        (MISS * (PRIOR * IF_POSITIVE / EVIDENCE) - ALARM * ((1 - PRIOR) * IF_NEGATIVE / EVIDENCE), ""),
        (
            (PRIOR * MISS * IF_NEGATIVE / EVIDENCE)
            * (IF_POSITIVE / IF_NEGATIVE - (1 - PRIOR) * ALARM / (PRIOR * MISS)),
            "factorising",
        ),
    ],
)

_BY_ERROR = (PRIOR * MISS * (1 - TPR) + (1 - PRIOR) * ALARM * FPR, "misses, then false alarms")
RISK_IN_RATES = Derivation(
    "R", [_BY_ERROR, (PRIOR * MISS + (1 - PRIOR) * ALARM * FPR - PRIOR * MISS * TPR, "expanding")]
)
RISK_IN_PRIOR = Derivation(
    "R", [_BY_ERROR, (ALARM * FPR + PRIOR * (MISS * (1 - TPR) - ALARM * FPR), r"collecting the terms in $\pi$")]
)
