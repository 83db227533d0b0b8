"""Separators, the perceptron, support vector machines and logistic regression."""
