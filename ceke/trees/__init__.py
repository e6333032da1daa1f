"""Gradient-boosted trees, fitted with LightGBM and run in NumPy. They know nothing of phrases."""
