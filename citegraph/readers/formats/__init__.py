"""One module a format, each with a `READER`, and one folder a family that shares code."""
