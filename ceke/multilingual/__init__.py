"""The base scorer for every language besides English. It needs no tagger.

`phrases.py` finds the candidates. `text_features.py` describes how the paper uses each, and
`lexicon_features.py` what the lexicons know of it. `scorer.py` turns those into probabilities.
"""
