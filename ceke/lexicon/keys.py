"""The keys under which the lexicon files a candidate, its words and its surroundings.

Counting and look-up both go through here, so they cannot drift apart.
"""

import numpy as np

from ceke.ngrams import is_nominal
from kor.analysis import Analysis
from kor.arrays import Bools, Ints, Keys
from kor.candidates import Candidates
from kor.text.keys import mix
from kor.text.words import Gap


def is_in_title(candidates: Candidates) -> Bools:
    return candidates.analysis.in_title[candidates.start]


def open_sides(candidates: Candidates) -> tuple[Bools, Bools]:
    """For each occurrence: no noun phrase runs on into it from the left, and none to the right."""
    analysis = candidates.analysis
    nominal = np.append(is_nominal(analysis), False)
    starts, ends = candidates.starts, candidates.ends
    return (
        ~nominal[starts - 1] | (analysis.gap[starts] > Gap.SPACE),
        ~nominal[ends] | (analysis.gap[ends] > Gap.SPACE),
    )


def prominence_class(candidates: Candidates) -> Ints:
    """A class that sets how likely a phrase is to be a keyphrase before one knows its words."""
    early = candidates.analysis.position[candidates.start] < 50
    return np.ravel_multi_index(
        (
            np.where(is_in_title(candidates), 2, early),
            np.searchsorted([2, 3, 5], candidates.counts, side="right"),
            np.minimum(candidates.end - candidates.start, 5) - 1,
        ),
        (3, 4, 5),
    )


def edge_keys(candidates: Candidates) -> dict[str, Keys]:
    key, first, last = candidates.analysis.key, candidates.start, candidates.end - 1
    return {
        "first word": mix(key[first], first == last),
        "last word": mix(key[last], first == last),
    }


def word_pairs(analysis: Analysis) -> Keys:
    """Each word with the word before it; 0 where a break stands between them."""
    pairs = mix(np.roll(analysis.key, 1), analysis.key) * (analysis.gap[:-1] <= Gap.POSSESSIVE)
    return np.append(pairs, np.uint64(0))
