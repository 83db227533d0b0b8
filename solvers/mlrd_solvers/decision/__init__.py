"""Decisions of least risk, and ROC curves."""
