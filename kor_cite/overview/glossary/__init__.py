"""What is known of English scholarly terms before any paper is read: words, MeSH and drug classes.

`training/glossary.py` builds the files in `data/`.
"""

from pathlib import Path

DATA = Path(__file__).with_name("data")
