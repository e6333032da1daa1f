"""What the benchmarks share: timing, generated papers, published figures and the peers."""
