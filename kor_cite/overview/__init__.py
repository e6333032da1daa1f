"""A field at a glance: the map of its concepts, its trends, a search string, and a report."""
