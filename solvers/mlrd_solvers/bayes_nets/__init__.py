"""Bayesian networks of true-or-false variables: structure, exact inference and messages."""
