"""Linear classifiers: separators, the perceptron, SVMs, logistic regression and feature maps."""
