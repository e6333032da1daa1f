"""Which candidates are the authors' keyphrases. Only training reads this."""

from collections.abc import Sequence

import numpy as np

from citegraph.paper import Paper
from kor.arrays import Bools, Ints, Keys
from kor.candidates import Candidates
from kor.languages.english import ENGLISH
from kor.text.language import Language
from kor.text.stems import text_key


def gold_keys(papers: Sequence[Paper], language: Language = ENGLISH) -> tuple[Keys, Ints]:
    """Return the key and the paper of each paper's distinct keyphrases."""
    keys_by_paper = [
        sorted(set(map(language.phrase_key, paper.keyphrases)) - {0}) for paper in papers
    ]
    paper = np.repeat(np.arange(len(papers)), list(map(len, keys_by_paper)))
    return np.array([key for keys in keys_by_paper for key in keys], dtype=np.uint64), paper


def labels(candidates: Candidates) -> Bools:
    """Return, by candidate, whether its paper's authors chose it."""
    is_gold = np.zeros(len(candidates) + 1, dtype=bool)
    analysis = candidates.analysis
    is_gold[candidates.find(*gold_keys(analysis.papers, analysis.language))] = True
    return is_gold[:-1]


def _opening(paper: Paper) -> str:
    if paper.has_only_body:  # or all such papers would pass for copies of each other
        return paper.body_stub.opening if paper.body_stub else paper.body
    return f"{paper.title} {paper.abstract}"


def fingerprints(papers: Sequence[Paper]) -> Keys:
    """Return a key of each paper's opening words, by which it is known under any id."""
    openings = (_opening(paper)[:200].split()[:16] for paper in papers)
    return np.array(
        [text_key(ENGLISH.stemmed(" ".join(words))) for words in openings], dtype=np.uint64
    )
