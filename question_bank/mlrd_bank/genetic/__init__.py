"""Genetic algorithms that tune three settings."""
