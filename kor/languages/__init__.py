"""The instances of `Language`, a folder each. They hold word lists and rules, and no algorithms."""
