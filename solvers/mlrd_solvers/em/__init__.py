"""Mixtures of two components, A and B, fitted by expectation-maximisation."""
