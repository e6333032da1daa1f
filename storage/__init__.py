"""The store: papers, contexts, models and results in SQLite or PostgreSQL."""
