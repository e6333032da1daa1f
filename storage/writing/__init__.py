"""All that changes papers: ingest, the merging that follows it, and the user's own edits."""
