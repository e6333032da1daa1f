"""Evidence from a paper's neighbours, by citations and by text, which vote on its phrases."""
