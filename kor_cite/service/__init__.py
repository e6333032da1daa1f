"""The HTTP API and the pages: thin fronts on the same use cases as the command line."""
