"""Questions on mixtures of binomial or Gaussian components, and on the EM algorithm."""
