"""PubMed's XML, and its MEDLINE text."""
