"""Papers, their references and citation contexts, and the readers that make them from files."""
