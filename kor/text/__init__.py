"""Words before any grammar: tokens, stems and their keys, word vectors, and what a language is."""
