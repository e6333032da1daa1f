"""Words before any grammar: tokens, stems and their keys, spelling, and word vectors."""
