"""Overviews as files: maps for other programs, plots, and self-contained pages."""
