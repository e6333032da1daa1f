"""Features of a candidate in its paper's citation contexts, cited and citing ones pooled.

No training paper has both kinds, so trees that told them apart would meet a mixture unprepared.
"""

import numpy as np

from ceke.columns import NEVER, Columns
from kor.acronyms import defined_acronyms
from kor.analysis import Analysis
from kor.arrays import Bools, Floats, Ints, group_max, group_min, group_rank, group_sum, ratio
from kor.candidates import Candidates
from kor.citation_contexts import ContextMatches

JUST_BEFORE = 6
NEARBY = 15


def has_contexts(analysis: Analysis) -> Bools:
    """Return, by paper, whether it has any cited or citing context."""
    has_any = [bool(paper.cited_contexts or paper.citing_contexts) for paper in analysis.papers]
    return np.array(has_any, dtype=bool)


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


def context_features(
    phrases: Candidates, matches: ContextMatches, idf: Floats, chance: Floats
) -> Columns:
    """Describe how the contexts use each candidate. `chance` is its probability from its text."""
    paper, papers, size = phrases.paper, phrases.paper_count, len(phrases)
    columns = match_features(matches, paper, papers, idf)
    counts, contexts = matches.count(), columns["paper.contexts"]
    occurrence, other, inside = phrases.overlaps
    part, whole = phrases.owner[occurrence[inside]], phrases.owner[other[inside]]
    longer = group_max(part, counts[whole], size)
    shorter = group_min(whole, counts[part], size, NEVER)
    # How far the contexts echo the paper at all: a mere list of related work says little.
    echo = ratio(
        group_sum(paper, chance * columns["contexts.share"], papers),
        group_sum(paper, chance, papers),
    )[paper]
    short, long = defined_acronyms(phrases)
    forms, other_forms = np.append(short, long), np.append(long, short)
    both_forms = counts + group_max(forms, counts[other_forms], size)
    row, word = phrases.words
    single = phrases.find(phrases.analysis.key[word], paper[row])
    return columns | {
        "contexts.with acronym": ratio(both_forms, contexts),
        "contexts.words": group_max(row, np.append(columns["contexts.share"], 0)[single], size),
        "paper.echo": echo,
        "contexts.of usual": (columns["contexts.share"] + 0.01) / (echo + 0.01),
        "contexts.per mention": ratio(counts, contexts) / phrases.counts,
        "alone in contexts.longer": (longer + 0.5) / (counts + 1),
        "alone in contexts.shorter": np.where(shorter < NEVER, (counts + 0.5) / (shorter + 1), -1),
        "alone in contexts.own share": ratio(counts - longer, contexts),
    }
