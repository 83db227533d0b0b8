"""Hidden Markov models: estimation, decoding, their assumptions and richer states."""
