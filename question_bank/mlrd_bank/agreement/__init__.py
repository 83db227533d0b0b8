"""Annotator agreement: Cohen's and Fleiss' kappa, and the design of annotation."""
