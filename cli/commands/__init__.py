"""Each command is one function, which parses flags, calls a use case and prints."""
