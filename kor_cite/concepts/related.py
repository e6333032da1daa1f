"""How papers come to be related."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from storage.store import Store

_CITATION_WEIGHT = 0.5


class Related(NamedTuple):
    id: str
    title: str
    year: int | None
    score: float
    shared_keyphrases: list[str]
    cites: bool
    """Whether it cites the paper that was asked about."""
    is_cited: bool


class _SharedKeyphrase(NamedTuple):
    phrase: str
    score: float
    other_ids: list[str]


def related_papers(
    store: Store, name: str, citations: Iterable[tuple[str, str, int]], limit: int
) -> list[Related]:
    """Rank the papers that share keyphrases or a citation with this one, the best first.

    A shared keyphrase counts for its score, less so if it is common.
    """
    paper_id = store.canonical_id(name)
    scores: dict[str, float] = defaultdict(float)
    shared = defaultdict(list)
    keyphrases = map(_SharedKeyphrase._make, store.index.sharing(paper_id))
    for phrase, score, other_ids in sorted(keyphrases, key=lambda keyphrase: -keyphrase.score):
        for other_id in other_ids:
            scores[other_id] += score / math.log2(1 + len(other_ids))
            shared[other_id].append(phrase)
    edges = {(citing, cited) for citing, cited, _ in citations}
    for citing, cited in edges:
        scores[cited if citing == paper_id else citing] += _CITATION_WEIGHT
    best = sorted(scores, key=lambda other_id: (-scores[other_id], other_id))[:limit]
    listed = {paper.id: paper for paper in store.titles(best)}
    return [
        Related(
            *listed[other_id],
            score=round(scores[other_id], 4),
            shared_keyphrases=shared[other_id],
            cites=(other_id, paper_id) in edges,
            is_cited=(paper_id, other_id) in edges,
        )
        for other_id in best
        if other_id in listed
    ]
