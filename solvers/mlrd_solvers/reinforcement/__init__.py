"""Markov decision processes, and learning values from experience."""
