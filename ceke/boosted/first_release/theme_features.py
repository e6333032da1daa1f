"""KOR's scores and theme vectors, as features of the shortlist."""

import numpy as np

from ceke.boosted.features.text import Columns
from kor.arrays import Floats, group_sum, row_dots
from kor.candidates import Candidates
from kor.methods.kor import kor_scores, phrase_vectors, text_vectors, theme_vectors


def theme_features(phrases: Candidates, word_vectors: Floats, weights: Floats) -> Columns:
    """KOR's two scores among these phrases, and closeness to the title, the text and the rest."""
    analysis, paper, papers = phrases.analysis, phrases.paper, phrases.paper_count
    position, theme = kor_scores(phrases, word_vectors)
    vectors = phrase_vectors(phrases, word_vectors)
    whole_text = text_vectors(analysis, word_vectors, np.arange(len(analysis)))
    weighted = vectors * weights[:, None].astype(np.float32)
    centres = np.zeros((papers, vectors.shape[1]), dtype=np.float32)
    firsts = np.flatnonzero(np.diff(paper, prepend=-1))
    centres[paper[firsts]] = np.add.reduceat(weighted, firsts)
    others = group_sum(paper, weights, papers)[paper] - weights
    size = np.bincount(paper, minlength=papers)[paper]
    return {
        "kor position": position * size,
        "kor theme": theme * size,
        "theme.title": row_dots(vectors, theme_vectors(analysis, word_vectors)[paper]),
        "theme.text": row_dots(vectors, whole_text[paper]),
        "theme.others": row_dots(vectors, centres[paper] - weighted) / (others + 0.01),
    }
