"""Features of a phrase that a paper's contexts say and its text does not."""

import numpy as np

from ceke.columns import Columns
from ceke.evidence.contexts.features import match_features
from ceke.evidence.contexts.topics import Topics
from ceke.evidence.contexts.unsaid import MAX_WORDS, UnsaidPhrases
from ceke.evidence.said_words import said_word_features
from ceke.lexicon.tallies import Lexicon
from kor.arrays import Floats, Ints, find, group_max, ratio, row_dots
from kor.candidates import Candidates
from kor.text.keys import SpanKeys, mix
from kor.text.word_vectors import SCALE

_SHARPNESS = 12


def absent_features(
    proposals: UnsaidPhrases, present: Candidates, chance: Floats, lexicon: Lexicon, topics: Topics
) -> Columns:
    """Describe each proposal. `chance` is the probability of each `present` candidate."""
    paper, analysis = proposals.paper, present.analysis
    known, keyword = lexicon["phrase"](proposals.key), lexicon["keyword"](proposals.key)
    idf = np.log((lexicon.papers + 1) / (known.seen + 1))
    columns = match_features(proposals.matches, paper, present.paper_count, idf)
    length = np.count_nonzero(proposals.words, axis=1)
    whole, part = _containing(proposals, length)
    holding, share = columns["contexts"], columns["contexts.smoothed share"]
    unsaid = keyword.seen - keyword.hits  # the papers that chose it without saying it

    rows = topics.rows(proposals.key)
    vectors = topics.vectors[rows].astype(np.float32) / SCALE
    match = row_dots(vectors, topics.of_papers(analysis)[paper])
    spread = np.sqrt(row_dots(vectors, vectors))
    # A rough log probability that a paper on this topic chooses the phrase without saying it.
    likelihood = np.log(unsaid + 0.2) + _SHARPNESS * (match - spread**2 / 2)
    combined = likelihood + np.log(share)
    one_by_one, together = topics.chosen_with(present, chance, paper, rows)
    return {
        **columns,
        **said_word_features(paper, proposals.words, present, chance, lexicon),
        "length": length,
        "keyphraseness": known.rate(2),
        "keyphraseness.lift": known.lift(0.5),
        "keyphraseness.assigned": keyword.seen,
        "keyphraseness.assigned rate": keyword.seen / (known.seen + 3),
        "keyphraseness.unsaid": unsaid,
        "keyphraseness.unsaid rate": unsaid / (known.seen + 3),
        "contexts.weighted": share * (keyword.seen + 0.2) / (known.seen + 3),
        "rarity": known.seen,  # the papers that say it
        "rivals.longer": group_max(part, holding[whole], len(paper)) / np.maximum(holding, 1),
        "rivals.shorter": ratio(holding, group_max(whole, holding[part], len(paper))),
        "paper.length": analysis.token_counts[paper],
        "topic": match,
        "topic.cosine": ratio(match, spread),
        "topic.spread": spread,
        "topic.likelihood": likelihood,
        "topic.with contexts": combined,
        "topic.of best": combined - group_max(paper, combined, present.paper_count, -np.inf)[paper],
        "chosen with": one_by_one,
        "chosen with.together": together,
        "chosen with.lift": (one_by_one + 1e-4) / (keyword.seen + 2),
        "chosen with.contexts": (one_by_one + together + 0.002) * share,
    }


def _containing(proposals: UnsaidPhrases, length: Ints) -> tuple[Ints, Ints]:
    """Return pairs of rows: a proposal, and the same without its first or its last word."""
    span_keys = SpanKeys(proposals.words.ravel())
    keys = mix(proposals.key, proposals.paper)
    order = np.argsort(keys)
    # Each longer proposal comes twice: to lose its last word, and then to lose its first.
    whole = np.tile(np.flatnonzero(length > 1), 2)
    starts = whole * MAX_WORDS + (np.arange(len(whole)) >= len(whole) // 2)
    at = find(
        keys[order], mix(span_keys(starts, starts + length[whole] - 1), proposals.paper[whole])
    )
    return whole[at >= 0], order[at[at >= 0]]
