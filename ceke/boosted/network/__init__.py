"""The span scorer: a small convolutional network, what it reads, and its arithmetic in NumPy."""
