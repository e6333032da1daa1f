"""Which candidates are the authors' keyphrases. Only training reads this."""

from collections.abc import Sequence

import numpy as np

from citegraph.paper import Paper
from kor.arrays import Bools, Ints, Keys
from kor.candidates import Candidates
from kor.languages.english import ENGLISH
from kor.text.stems import text_key


def gold_keys(papers: Sequence[Paper]) -> tuple[Keys, Ints]:
    """The key and the paper of each distinct keyphrase."""
    keys = [sorted(set(map(ENGLISH.phrase_key, paper.keyphrases)) - {0}) for paper in papers]
    paper = np.repeat(np.arange(len(papers)), [len(own) for own in keys])
    return np.array([key for own in keys for key in own], dtype=np.uint64), paper


def labels(candidates: Candidates) -> Bools:
    is_gold = np.zeros(len(candidates) + 1, dtype=bool)
    is_gold[candidates.find(*gold_keys(candidates.analysis.papers))] = True
    return is_gold[:-1]


def fingerprints(papers: Sequence[Paper]) -> Keys:
    """Tells a paper that a model was trained on, whatever id it comes back under."""
    openings = (f"{paper.title} {paper.abstract}"[:200].split()[:16] for paper in papers)
    return np.array(
        [text_key(ENGLISH.stemmed(" ".join(words))) for words in openings], dtype=np.uint64
    )
