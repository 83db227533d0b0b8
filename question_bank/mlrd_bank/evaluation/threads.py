"""A question follows one of three threads. Parts exclude the others, so that what is set up is then used."""

SCORES = ("class_scores",)
SIGNS = ("p_value",)
FOLDS = ("fold_spread", "permutation")
