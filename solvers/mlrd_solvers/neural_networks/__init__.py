"""Neural networks: layers, computation graphs, and the algebra of their gradients."""
