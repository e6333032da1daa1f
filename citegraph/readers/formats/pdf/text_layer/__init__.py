"""These modules gather the characters of a PDF, with their places and fonts, into lines."""
