"""List the keyphrases that evidence proposes and the title and abstract never say."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from ceke.evidence.interface import NO_CANDIDATE, Judgement
from ceke.reasons import strongest
from kor.arrays import Floats, probability
from kor.keyphrase import Keyphrase
from kor.languages.english import ENGLISH
from kor.ranker import Selection
from kor.selection import best_length

Lists = Sequence[Sequence[Keyphrase]]
"""The keyphrases of each paper of a batch."""


def absent_keyphrases(judgement: Judgement, selection: Selection, paper_count: int) -> Lists:
    """Return each paper's absent keyphrases from one piece of evidence, the best first."""
    proposals, chance = judgement.proposals, probability(judgement.log_odds)
    lists: list[list[Keyphrase]] = [[] for _ in range(paper_count)]
    if proposals.absent is None:
        return lists
    rows = proposals.absent.shortlist(chance, selection)
    rows = rows[proposals.candidate[rows] == NO_CANDIDATE]
    spellings = proposals.absent.spellings(rows)
    reasons = judgement.reasons(rows) if selection.explain else []
    for place, (row, spelling) in enumerate(zip(rows.tolist(), spellings, strict=True)):
        keyphrase = Keyphrase(
            spelling.phrase,
            round(float(chance[row]), 6),
            present=False,
            reasons=strongest(reasons[place]) if selection.explain else (),
            contexts=spelling.passages if selection.explain else (),
        )
        lists[proposals.paper[row]].append(keyphrase)
    return [_best_of_each_spelling(keyphrases) for keyphrases in lists]


def merged_lists(lists_by_source: Sequence[Lists], selection: Selection) -> Lists:
    """Make one list a paper from several sources' lists. The earlier source wins a tie."""
    merged = []
    for lists_of_paper in zip(*lists_by_source, strict=True):
        keyphrases = _best_of_each_spelling(chain.from_iterable(lists_of_paper))
        scores = np.array([keyphrase.score for keyphrase in keyphrases])
        merged.append(keyphrases[: list_length(scores, selection)])
    return merged


def list_length(chances: Floats, selection: Selection) -> int | None:
    """Return how many to list of one paper's descending probabilities, or None for all."""
    if selection.auto and len(chances):
        return best_length(chances, float(chances.sum()))
    return selection.top


def _best_of_each_spelling(keyphrases: Iterable[Keyphrase]) -> list[Keyphrase]:
    """Sort by score, and keep one of spellings such as "co-clustering" and "coclustering"."""
    best: dict[str, Keyphrase] = {}
    for keyphrase in sorted(keyphrases, key=lambda keyphrase: -keyphrase.score):
        best.setdefault(ENGLISH.closed_up(keyphrase.phrase), keyphrase)
    return list(best.values())
