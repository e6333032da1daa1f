"""Parts of speech, from the bundled tagger in NumPy or from a spaCy pipeline."""
