"""SingleRank (Wan and Xiao 2008): TextRank with a window of ten, over whole noun phrases.

An edge weighs its count: two words that share a window three times have an edge of 3.
"""

from kor.analysis import Analysis
from kor.methods.word_graph import Words, noun_phrases, summed, word_ranks
from kor.ranker import Ranking, Setup


class SingleRank:
    def __init__(self, setup: Setup) -> None:
        self._window = setup.window or 10

    def rank(self, analysis: Analysis) -> Ranking:
        return summed(noun_phrases(analysis), word_ranks(Words.of(analysis), self._window))
