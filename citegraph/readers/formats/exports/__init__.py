"""What databases and reference managers export: one record a paper, with no full text."""
