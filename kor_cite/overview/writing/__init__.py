"""Overviews as files: networks for other programs, plots, and self-contained pages."""
