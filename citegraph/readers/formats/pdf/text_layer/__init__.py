"""The characters of a PDF, with their places and fonts, gathered into lines."""
