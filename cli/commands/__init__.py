"""One function a command: it parses flags, calls a use case and prints."""
