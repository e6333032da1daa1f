"""The unsupervised methods, one a file: KOR, and the baselines of the two papers."""
