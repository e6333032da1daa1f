"""The default method: the base scorer with the contexts, and its adaptation to a collection."""
