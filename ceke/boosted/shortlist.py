"""The features that each stage of the boosted method sees, for training and ranking alike.

A small forest, the sieve, scores every candidate. The best of each paper form a shortlist, which
gets the costlier features and the larger forests. Each stage adds to the log odds before it.
"""

import numpy as np

from ceke.boosted.features.lexicon import lexicon_features
from ceke.boosted.features.rivals import rival_features
from ceke.boosted.features.text import (
    Columns,
    form_features,
    nesting_features,
    position_features,
    theme_features,
)
from ceke.lexicon.tallies import Lexicon
from ceke.ngrams import Ngrams
from kor.arrays import Bools, Floats, group_rank, probability
from kor.candidates import Candidates
from kor.encoders.static import static_vectors

SHORTLIST = 36


def wide_rows(ngrams: Ngrams, lexicon: Lexicon) -> Bools:
    """Noun phrases, and whatever else the lexicon knows as a keyphrase."""
    kept = ngrams.is_noun_phrase.copy()
    kept[~kept] = lexicon["keyword"](ngrams.all.key[~kept]).seen > 0
    return kept


def sieve_features(ngrams: Ngrams, rows: Bools, lexicon: Lexicon) -> tuple[Candidates, Columns]:
    phrases = ngrams.all.subset(rows)
    return phrases, {
        "grammar.noun phrase": ngrams.is_noun_phrase[rows],
        **position_features(phrases),
        **form_features(phrases),
        **nesting_features(phrases, ngrams),
        **lexicon_features(phrases, lexicon),
    }


def shortlist_features(
    phrases: Candidates, columns: Columns, log_odds: Floats, size: int = SHORTLIST
) -> tuple[Bools, Candidates, Columns]:
    """Which candidates are shortlisted, those candidates, and their features."""
    listed = group_rank(phrases.paper, log_odds) < size
    shortlist, chance = phrases.subset(listed), probability(log_odds[listed])
    vectors = static_vectors(phrases.analysis)
    return (
        listed,
        shortlist,
        take(columns, listed)
        | rival_features(shortlist, chance)
        | theme_features(shortlist, vectors, chance),
    )


def take(columns: Columns, rows: Bools) -> Columns:
    at = np.flatnonzero(rows)
    return {name: column[at] for name, column in columns.items()}
