"""Naive Bayes questions on short documents, tables of word counts and categorical features."""
