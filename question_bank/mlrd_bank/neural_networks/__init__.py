"""Neural networks: forward and backward passes by hand, and how training goes wrong."""
