"""Checks on a family, for whoever writes one: `mlrd-author stress`, and the contract tests."""
