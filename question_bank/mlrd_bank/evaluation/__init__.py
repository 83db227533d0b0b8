"""Evaluation and significance: two classifiers, one test set, and what may be concluded."""
