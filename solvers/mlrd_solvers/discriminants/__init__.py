"""Gaussian class models, and the linear and quadratic discriminants that follow from them."""
