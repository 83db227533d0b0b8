"""Worked solutions for data that a user brings: `mlrd-author solve`."""
