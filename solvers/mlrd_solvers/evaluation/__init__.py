"""Scoring classifiers, and testing whether two of them differ."""
