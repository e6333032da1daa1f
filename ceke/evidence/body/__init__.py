"""Evidence from the running text of a paper, for its abstract's phrases and for its own."""
