"""These modules read Semantic Scholar's datasets and saved answers, and corpora like S2ORC."""
