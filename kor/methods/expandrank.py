"""ExpandRank (Wan and Xiao 2008), over CeKE's candidates as that paper runs it.

The most similar papers of the collection join the word graph. A neighbour with a tf-idf cosine of
0.3 adds 0.3 to an edge for each co-occurrence, where the paper itself adds 1.
"""

from functools import reduce

import numpy as np

from kor.analysis import Analysis, analyse
from kor.candidates import ceke_candidates
from kor.methods.word_graph import Words, summed, word_ranks
from kor.ranker import Ranking, Setup

_PAPERS_AT_ONCE = 500


class ExpandRank:
    def __init__(self, setup: Setup) -> None:
        self._window = setup.window or 10
        self._neighbours = setup.neighbours
        papers = setup.collection()
        parts = (
            papers[start : start + _PAPERS_AT_ONCE]
            for start in range(0, len(papers) + 1, _PAPERS_AT_ONCE)
        )
        self._words = reduce(
            Words.then, (Words.of(analyse(part, setup.tagger, setup.language)) for part in parts)
        )
        self._rows = {paper.id: row for row, paper in enumerate(papers)}
        self._frequencies = self._words.frequencies()
        self._vocabulary = np.unique(self._words.key)
        self._vectors = self._words.tfidf_rows(self._vocabulary, self._frequencies).T.tocsr()

    def rank(self, analysis: Analysis) -> Ranking:
        words = Words.of(analysis)
        cosines = (words.tfidf_rows(self._vocabulary, self._frequencies) @ self._vectors).toarray()
        for to_collection, ranked in zip(cosines, analysis.papers, strict=True):
            if ranked.id in self._rows:  # a paper is not its own neighbour
                to_collection[self._rows[ranked.id]] = 0
        nearest = np.argsort(-cosines, axis=1, kind="stable")[:, : self._neighbours]
        paper, place = np.nonzero(np.take_along_axis(cosines, nearest, axis=1))
        neighbour = nearest[paper, place]
        scores = word_ranks(
            words.then(self._words.pick(neighbour)),
            self._window,
            paper=np.append(np.arange(words.texts), paper),
            weights=np.append(np.ones(words.texts), cosines[paper, neighbour]),
        )
        return summed(ceke_candidates(analysis), scores)
