"""Reads a student's answers and marks them against the graph of working. Nothing here needs sympy."""
