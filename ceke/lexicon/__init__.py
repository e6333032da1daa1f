"""How often authors chose phrases and words: the tallies, their keys, and their counting."""
