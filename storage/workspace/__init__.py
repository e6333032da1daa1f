"""What a store keeps beside its papers: models, vocabularies and settings."""
