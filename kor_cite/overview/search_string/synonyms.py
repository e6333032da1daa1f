"""Other words for a term: those that the store joins to it, and those that mean much the same."""

from collections.abc import Sequence

import numpy as np

from kor.arrays import Bools, Floats, unit_rows
from kor.languages.english import ENGLISH
from kor.text.word_vectors import WIDTH, bundled_vectors
from kor_cite.concepts.parts import Concepts
from kor_cite.overview.search_string.terms import Term, finds, rate_of, words_of

_LEAST_LIKENESS = 0.66
_MOST_SYNONYMS = 6
_RARE = 0.001


def joined_wordings(phrase: str, concepts: Concepts) -> list[str]:
    """Its long form, its acronym unless that is a common word, and its thesaurus's labels."""
    own = " ".join(words_of(phrase))
    texts = {" ".join(words_of(text)) for text in concepts.search.wordings(phrase)}
    limit = max(_RARE, rate_of(own))
    return sorted(
        text for text in texts if " " in text or (len(text) > 2 and rate_of(text) <= limit)
    )


def near_synonyms(
    wordings: Sequence[str], terms: Sequence[Term], hits: Bools, missed: Bools
) -> list[int]:
    """Terms that are close in meaning, and find seeds which the wordings miss."""
    own = _vectors(wordings)
    likeness = (_vectors([one.phrase for one in terms]) @ own.T).max(axis=1, initial=0)
    limit = 5 * max(_RARE, *(rate_of(one.rstrip("*")) for one in wordings))
    chosen: list[int] = []
    for at in np.argsort(-likeness, kind="stable").tolist():
        if likeness[at] < _LEAST_LIKENESS or len(chosen) == _MOST_SYNONYMS:
            break
        # A part of the phrase is broader than it, and no synonym.
        is_part = finds(terms[at].wordings, [f" {one.lower()} " for one in wordings]).any()
        if not is_part and terms[at].rate <= limit and (hits[at] & missed).any():
            chosen.append(at)
            missed = missed & ~hits[at]
    return chosen


def _vectors(phrases: Sequence[str]) -> Floats:
    keys = (
        np.array(list(map(ENGLISH.word_key, words_of(one))), dtype=np.uint64) for one in phrases
    )
    sums = [bundled_vectors(ENGLISH).of(own).sum(axis=0) for own in keys]
    return unit_rows(np.array(sums).reshape(len(phrases), WIDTH))
