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
    """Return the phrase's long form, its labels in the thesaurus, and its acronym.

    An acronym that is also a common word is left out.
    """
    plain_phrase = " ".join(words_of(phrase))
    texts = {" ".join(words_of(text)) for text in concepts.search.wordings(phrase)}
    highest_rate = max(_RARE, rate_of(plain_phrase))
    return sorted(
        text for text in texts if " " in text or (len(text) > 2 and rate_of(text) <= highest_rate)
    )


def near_synonyms(
    wordings: Sequence[str], terms: Sequence[Term], hits: Bools, is_missed: Bools
) -> list[int]:
    """Return the places of terms that are close in meaning, and find seeds that the wordings miss.

    `hits` is terms by seeds, and `is_missed` runs over the seeds.
    """
    term_vectors = _vectors([term.phrase for term in terms])
    likeness = (term_vectors @ _vectors(wordings).T).max(axis=1, initial=0)
    highest_rate = 5 * max(_RARE, *(rate_of(wording.rstrip("*")) for wording in wordings))
    chosen: list[int] = []
    for place in np.argsort(-likeness, kind="stable").tolist():
        if likeness[place] < _LEAST_LIKENESS or len(chosen) == _MOST_SYNONYMS:
            break
        term = terms[place]
        # A part of the phrase is broader than it, and no synonym.
        is_part = finds(term.wordings, [f" {wording.lower()} " for wording in wordings]).any()
        if not is_part and term.rate <= highest_rate and (hits[place] & is_missed).any():
            chosen.append(place)
            is_missed = is_missed & ~hits[place]
    return chosen


def _vectors(phrases: Sequence[str]) -> Floats:
    """Return a unit vector for each phrase, from the sum of its words' vectors."""
    keys = (
        np.array(list(map(ENGLISH.word_key, words_of(phrase))), dtype=np.uint64)
        for phrase in phrases
    )
    sums = [bundled_vectors(ENGLISH).of(word_keys).sum(axis=0) for word_keys in keys]
    return unit_rows(np.array(sums).reshape(len(phrases), WIDTH))
