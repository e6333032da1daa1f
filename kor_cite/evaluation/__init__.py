"""Measure methods against the keyphrases that authors chose."""
