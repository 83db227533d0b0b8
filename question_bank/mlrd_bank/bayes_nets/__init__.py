"""Questions on Bayesian networks."""
