"""Exact algorithms that return their working. No randomness, no prose and no I/O."""
