"""Keyphrases that the citation contexts say and the title and abstract do not."""
