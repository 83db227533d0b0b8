"""Genetic algorithms: chromosomes, selection, and the cost of a search."""
