"""Evidence from citation contexts, for phrases that the paper says and for those it does not."""
