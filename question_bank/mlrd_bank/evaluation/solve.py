"""The methods that `solve` offers for this topic."""

from .solve_metrics import confusion_metrics
from .solve_significance import permutation_test, sign_test

__all__ = ["confusion_metrics", "permutation_test", "sign_test"]
