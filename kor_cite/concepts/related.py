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


def related_papers(
    store: Store, name: str, citations: Iterable[tuple[str, str, int]], limit: int
) -> list[Related]:
    """Return the best first. A shared keyphrase counts for its score, less so if it is common."""
    paper_id = store.canonical_id(name)
    scores: dict[str, float] = defaultdict(float)
    shared = defaultdict(list)
    for phrase, score, others in sorted(store.index.sharing(paper_id), key=lambda item: -item[1]):
        for other in others:
            scores[other] += score / math.log2(1 + len(others))
            shared[other].append(phrase)
    edges = {(citing, cited) for citing, cited, _ in citations}
    for citing, cited in edges:
        scores[cited if citing == paper_id else citing] += _CITATION_WEIGHT
    best = sorted(scores, key=lambda other: (-scores[other], other))[:limit]
    listed = {paper.id: paper for paper in store.titles(best)}
    return [
        Related(
            *listed[other],
            score=round(scores[other], 4),
            shared_keyphrases=shared[other],
            cites=(other, paper_id) in edges,
            is_cited=(paper_id, other) in edges,
        )
        for other in best
        if other in listed
    ]
