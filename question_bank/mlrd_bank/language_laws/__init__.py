"""Zipf's and Heaps' laws: counting words, fitting the laws, and what follows from them."""
