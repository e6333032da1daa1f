"""Bytes to records, whatever the format: archives, and streams of text, XML, JSON and rows."""
