"""PositionRank (Florescu and Caragea 2017): SingleRank, biased towards early words.

A word at positions 2, 5 and 10 has a bias of 1/2 + 1/5 + 1/10 = 0.8 before normalising.
"""

from kor.analysis import Analysis
from kor.methods.word_graph import Words, noun_phrases, summed, word_ranks
from kor.ranker import Ranking, Setup


class PositionRank:
    def __init__(self, setup: Setup) -> None:
        self._window = setup.window or 10

    def rank(self, analysis: Analysis) -> Ranking:
        words = Words.of(analysis)
        return summed(
            noun_phrases(analysis), word_ranks(words, self._window, bias=1 / words.position)
        )
