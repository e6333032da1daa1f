"""The history of imports: list them, undo one, and forget the oldest."""
