"""Subject indexing: the best concepts of a vocabulary, learnt from papers that have theirs."""
