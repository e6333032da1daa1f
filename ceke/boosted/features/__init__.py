"""Named columns with one entry a candidate, one module for each kind of evidence."""
