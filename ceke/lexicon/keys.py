"""The keys under which the lexicon files a candidate, its words and its surroundings.

Counting and look-up both go through here, so they cannot drift apart.
"""

import numpy as np

from ceke.ngrams import is_nominal
from kor.analysis import Analysis
from kor.arrays import Bools, Ints, Keys
from kor.candidates import Candidates
from kor.text.keys import SpanKeys, mix
from kor.text.words import Gap

_OUTSIDE = np.uint64(0)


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
    left, right = open_sides(candidates)
    early = candidates.analysis.position[candidates.start] < 50
    return np.ravel_multi_index(
        (
            np.where(is_in_title(candidates), 2, early),
            np.searchsorted([2, 3, 5], candidates.counts, side="right"),
            np.minimum(candidates.end - candidates.start, 4) - 1,
            np.minimum(candidates.sum_over_occurrences(left & right), 2).astype(int),
            (candidates.sum_over_occurrences(right) > 0).astype(int),
        ),
        (3, 4, 4, 3, 2),
    )


def candidate_keys(candidates: Candidates) -> dict[str, Keys]:
    analysis, first, last = candidates.analysis, candidates.start, candidates.end - 1
    length = np.minimum(last - first, 2)
    single = length == 0
    return {
        "title phrase": mix(candidates.key, is_in_title(candidates)) * is_in_title(candidates),
        "first word": mix(analysis.key[first], single),
        "last word": mix(analysis.key[last], single),
        "ending": mix(analysis.ending[last], length),
        "endings": mix(analysis.ending[first], analysis.ending[last], length),
    }


def occurrence_keys(candidates: Candidates) -> dict[str, Keys]:
    analysis, starts, ends = candidates.analysis, candidates.starts, candidates.ends
    gap, title = analysis.gap, analysis.in_title[starts]
    before = _neighbour(analysis.key, starts - 1, gap[starts])
    after = _neighbour(analysis.key, ends, gap[ends])
    second_before = _neighbour(analysis.key, starts - 2, np.maximum(gap[starts], gap[starts - 1]))
    second = np.minimum(ends + 1, len(analysis))
    second_after = _neighbour(analysis.key, second, np.maximum(gap[ends], gap[second]))
    joined = analysis.gap[:-1] == Gap.HYPHEN
    tags = SpanKeys(mix(analysis.tag, joined & ~analysis.starts_token[:-1]))
    shapes = SpanKeys(mix(analysis.shape))
    single = ends - starts == 1
    return {
        "word before": mix(before, gap[starts], title),
        "word after": mix(after, gap[ends], title),
        "words before": mix(second_before, before, gap[starts]),
        "words after": mix(after, second_after, gap[ends]),
        "words around": mix(before, gap[starts], after, gap[ends], single),
        "tags": mix(tags(starts, ends), title),
        "tags around": mix(
            _neighbour(analysis.tag, starts - 1, gap[starts]),
            analysis.tag[starts],
            analysis.tag[ends - 1],
            _neighbour(analysis.tag, ends, gap[ends]),
            np.minimum(ends - starts, 3),
            title,
        ),
        "shapes": mix(shapes(starts, ends), gap[starts], gap[ends], title),
    }


def word_pairs(analysis: Analysis) -> Keys:
    """Each word with the word before it; 0 where a break stands between them."""
    pairs = mix(np.roll(analysis.key, 1), analysis.key) * (analysis.gap[:-1] <= Gap.POSSESSIVE)
    return np.append(pairs, _OUTSIDE)


def _neighbour(values: Keys | Ints, at: Ints, gap: Ints) -> Keys:
    """A neighbouring word's value, unless it is in another sentence."""
    own = values[np.clip(at, 0, len(values) - 1)].astype(np.uint64) + np.uint64(1)
    return np.where(gap < Gap.SENTENCE, own, _OUTSIDE)
