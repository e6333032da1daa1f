"""How an absent phrase stands to the words that its paper does say."""

import numpy as np

from ceke.columns import NEVER, Columns
from ceke.lexicon.tallies import Lexicon
from kor.analysis import Analysis
from kor.arrays import (
    Floats,
    Ints,
    Keys,
    find,
    group_max,
    group_min,
    group_sum,
    ratio,
    row_dots,
    unit_rows,
)
from kor.candidates import Candidates
from kor.encoders.static import static_vectors
from kor.methods.kor import text_vectors, theme_vectors
from kor.text.keys import mix
from kor.text.word_vectors import bundled_vectors


def said_keys(analysis: Analysis, longest: int) -> Keys:
    """Return the sorted keys of each paper's short runs of words, mixed with its number."""
    runs = []
    for length in range(1, longest + 1):
        starts = np.arange(max(len(analysis) - length + 1, 0))
        starts = starts[analysis.paper[starts] == analysis.paper[starts + length - 1]]
        runs.append(mix(analysis.span_keys(starts, starts + length), analysis.paper[starts]))
    return np.sort(np.concatenate(runs))


def said_word_features(
    paper: Ints, phrases: Keys, present: Candidates, chance: Floats, lexicon: Lexicon
) -> Columns:
    """Compare absent phrases with their papers' words.

    `phrases` is phrases by word keys, padded with 0. `chance` runs over the `present` candidates.
    """
    analysis, size = present.analysis, len(paper)
    row, place = np.nonzero(phrases)
    words, length = phrases[row, place], np.bincount(row, minlength=size)
    stems, same = np.unique(mix(analysis.key, analysis.paper), return_inverse=True)
    at = find(stems, mix(words, paper[row]))
    said = np.bincount(same, minlength=len(stems) + 1)[at]
    in_title = group_max(same, analysis.in_title, len(stems) + 1)[at]
    candidate, word = present.words
    in_keyphrase = group_max(same[word], np.maximum(chance[candidate] - 0.05, 0), len(stems) + 1)[
        at
    ]

    word_vectors = static_vectors(analysis)
    vectors = np.zeros((*phrases.shape, word_vectors.shape[1]), dtype=np.float32)
    vectors[row, place] = bundled_vectors(analysis.language).of(words)
    meanings = unit_rows(vectors.sum(axis=1))
    return {
        "said words": ratio(group_sum(row, said > 0, size), length),
        "said words.most": group_max(row, said, size),
        "said words.least": group_min(row, said, size, NEVER),
        "said words.title": ratio(group_sum(row, in_title, size), length),
        "said words.in keyphrases": ratio(group_sum(row, in_keyphrase, size), length),
        "known words": group_min(row, lexicon["word"](words).lift(), size, NEVER),
        "theme.title": row_dots(meanings, theme_vectors(analysis, word_vectors)[paper]),
        "theme.text": row_dots(
            meanings, text_vectors(analysis, word_vectors, np.arange(len(analysis)))[paper]
        ),
    }
