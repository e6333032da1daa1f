"""Theme vectors that depend on a word's stem alone."""

from kor.analysis import Analysis
from kor.arrays import Floats, distinct
from kor.text.word_vectors import bundled_vectors


def static_vectors(analysis: Analysis) -> Floats:
    """Return a matrix of the batch's words by `WIDTH`."""
    first, word = distinct(analysis.key)
    return bundled_vectors(analysis.language).of(analysis.key[first]).take(word, axis=0)
