"""The user's files in, and results out."""
