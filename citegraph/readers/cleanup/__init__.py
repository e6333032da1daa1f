"""Tidy what other programs wrote: titles, abstracts, LaTeX, keyword lists and references."""
