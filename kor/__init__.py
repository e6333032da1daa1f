"""Text analysis, candidates, theme vectors, KOR and the unsupervised baselines."""
