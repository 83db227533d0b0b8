"""Formulas: the subset of LaTeX that every writer can print, and working set in it."""
