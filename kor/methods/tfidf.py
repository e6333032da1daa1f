"""Tf-idf as the CeKE paper runs it (section 4.3): a phrase is the sum of its words' tf-idf.

A word that occurs 3 times, and in 1 paper of 99, adds 3 * ln(100 / 1) = 13.8.
"""

import numpy as np

from kor.analysis import Analysis
from kor.candidates import ceke_candidates
from kor.methods.word_graph import Words, summed
from kor.ranker import Ranking, Setup
from kor.text.keys import mix


class Tfidf:
    def __init__(self, setup: Setup) -> None:
        self._frequencies = setup.frequencies()

    def rank(self, analysis: Analysis) -> Ranking:
        words = Words.of(analysis)
        _, term, counts = np.unique(
            mix(words.key, words.text), return_inverse=True, return_counts=True
        )
        return summed(ceke_candidates(analysis), counts[term] * self._frequencies.idf(words.key))
