"""Features of a phrase in its paper's citation contexts. Adapted models read these too."""

import numpy as np

from ceke.columns import Columns
from kor.arrays import Floats, Ints, group_max, group_min, group_rank, ratio
from kor.citation_contexts import ContextMatches

JUST_BEFORE = 6
NEARBY = 15


def match_features(matches: ContextMatches, paper: Ints, papers: int, idf: Floats) -> Columns:
    """Describe how the contexts use some phrases, whether or not their papers' texts say them.

    `paper` and `idf` run over the phrases, and `papers` is the size of the batch.
    """
    contexts = matches.per_paper(papers)[paper]
    counts, holding = matches.count(), matches.contexts_holding()
    distance = matches.to_marker
    alone = matches.count(matches.stands_alone)
    # Citing contexts come in reading order, and a paper's subject is named early.
    first_context = np.searchsorted(matches.passages.paper, paper)
    first = group_min(matches.row, matches.context, len(paper), np.inf) - first_context
    last = group_max(matches.row, matches.context, len(paper)) - first_context
    tfidf = ratio(counts, contexts) * idf
    distinct = matches.variety(matches.before, matches.after)
    return {
        "contexts.distinct": distinct,
        "contexts.distinct of best": ratio(
            distinct * idf, group_max(paper, distinct * idf, papers)[paper]
        ),
        "alone in contexts.left variety": (matches.variety(matches.before) + 0.5) / (distinct + 1),
        "alone in contexts.right variety": (matches.variety(matches.after) + 0.5) / (distinct + 1),
        "paper.contexts": contexts,
        "contexts": holding,
        "contexts.share": ratio(holding, contexts),
        "contexts.smoothed share": holding / (contexts + 5),
        "contexts.repeats": ratio(counts, holding),
        "contexts.tfidf": tfidf,
        "contexts.tfidf rank": group_rank(paper, tfidf),
        "contexts.tfidf of best": ratio(tfidf, group_max(paper, tfidf, papers)[paper]),
        "contexts.first": np.where(holding > 0, first / np.maximum(contexts, 1), 2),
        "contexts.spread": np.where(holding > 0, (last - first) / np.maximum(contexts, 1), -1),
        "marker.just before": ratio(
            matches.contexts_holding((distance > 0) & (distance <= JUST_BEFORE)), contexts
        ),
        "marker.next to": matches.count((distance > 0) & (distance <= 2)),
        "marker.nearby": ratio(matches.contexts_holding(abs(distance) <= NEARBY), contexts),
        "alone in contexts": ratio(alone, contexts),
        "alone in contexts.share": (alone + 0.5) / (counts + 2),
    }
