"""What a store keeps beside its papers: models, vocabularies, settings and jobs."""
