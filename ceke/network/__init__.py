"""The network method: the default method with the votes of a paper's neighbours."""
