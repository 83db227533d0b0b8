"""Generative models and discriminants: Gaussian classes, LDA, QDA and Fisher's direction."""
