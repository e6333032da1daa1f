"""Controlled vocabularies: compile their labels, find them in texts, and list their concepts."""
