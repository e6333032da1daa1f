"""Semantic Scholar's datasets and saved answers, and the corpora shaped like S2ORC."""
