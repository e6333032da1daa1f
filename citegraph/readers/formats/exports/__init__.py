"""These modules read what databases and reference managers export: records without full text."""
