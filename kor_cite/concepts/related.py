"""How papers come to be related."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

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


def relatedness(
    name: str,
    sharing: Iterable[tuple[str, float, list[str]]],
    citations: Iterable[tuple[str, str, int]],
) -> list[Related]:
    """Best first, without titles. A keyphrase counts for its score, less so if it is common."""
    scores: dict[str, float] = defaultdict(float)
    shared = defaultdict(list)
    for phrase, score, others in sorted(sharing, key=lambda item: -item[1]):
        for other in others:
            scores[other] += score / math.log2(1 + len(others))
            shared[other].append(phrase)
    edges = {(citing, cited) for citing, cited, _ in citations}
    for citing, cited in edges:
        scores[cited if citing == name else citing] += _CITATION_WEIGHT
    return [
        Related(
            other,
            "",
            None,
            round(score, 4),
            shared[other],
            (other, name) in edges,
            (name, other) in edges,
        )
        for other, score in sorted(scores.items(), key=lambda item: (-item[1], item[0]))
    ]
