"""Evidence from the keywords of the user's own collection, which `train` learns."""
