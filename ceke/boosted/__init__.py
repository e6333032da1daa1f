"""The default method: its bundled model, its adaptation to a collection, and its junk rules."""
