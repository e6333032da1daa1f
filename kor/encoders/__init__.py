"""Theme vectors for the words of a batch: the bundled static ones, or a transformer's."""
