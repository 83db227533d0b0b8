"""Hidden Markov models: estimating one from labelled sequences, and running one on observations."""
