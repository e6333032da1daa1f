"""The network method: a paper's neighbours, by citations and by text, vote on its phrases."""
