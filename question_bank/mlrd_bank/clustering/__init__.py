"""Clustering: k-means by hand, and how a clustering is judged."""
