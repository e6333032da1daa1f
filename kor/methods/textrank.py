"""TextRank (Mihalcea and Tarau 2004), over CeKE's candidates as that paper runs it.

Adjacent nouns and adjectives share an unweighted edge: "sparse Markov chain" makes two.
"""

from kor.analysis import Analysis
from kor.candidates import ceke_candidates
from kor.methods.word_graph import Words, summed, word_ranks
from kor.ranker import Ranking, Setup


class TextRank:
    def __init__(self, setup: Setup) -> None:
        self._window = setup.window or 2

    def rank(self, analysis: Analysis) -> Ranking:
        scores = word_ranks(Words.of(analysis), self._window, counted=False)
        return summed(ceke_candidates(analysis), scores)
