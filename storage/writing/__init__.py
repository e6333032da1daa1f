"""All that changes papers: an import, the merging that follows it, and the user's own edits."""
