"""What corrects the base scorer: `interface.py`, and then a folder for each source of evidence."""
