"""The thesis's RandomChoice: KOR's candidates in a seeded random order."""

import numpy as np

from kor.analysis import Analysis
from kor.candidates import kor_candidates
from kor.ranker import Ranking, Setup
from kor.text.keys import mix
from kor.text.stems import text_key


class RandomChoice:
    def __init__(self, setup: Setup) -> None:
        self._seed, self._nested_words = setup.seed, setup.nested_words

    def rank(self, analysis: Analysis) -> Ranking:
        candidates = kor_candidates(analysis, nested_words=self._nested_words)
        # Drawn from the text itself, so that a paper gets the same order in any batch.
        seeds = [
            text_key(f"{self._seed} {paper.title} {paper.abstract}") for paper in analysis.papers
        ]
        draws = mix(candidates.key, np.array(seeds, dtype=np.uint64)[candidates.paper])
        return Ranking(candidates, draws / 2.0**64)
