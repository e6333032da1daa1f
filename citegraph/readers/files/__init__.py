"""Turn bytes into records of any format: archives, and streams of text, XML, JSON and rows."""
