"""Propose a Boolean query from seed papers, try it on them, and spell it for each database."""
