"""These modules read PubMed's XML and its MEDLINE text."""
