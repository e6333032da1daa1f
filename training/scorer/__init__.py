"""The span scorer in PyTorch: its examples, its training, and its export to NumPy."""
