"""The keys of the tallies that only this model's lexicon has."""

import numpy as np

from ceke.lexicon.keys import edge_keys, is_in_title
from kor.arrays import Ints, Keys
from kor.candidates import Candidates
from kor.text.keys import SpanKeys, mix
from kor.text.words import Gap

_OUTSIDE = np.uint64(0)


def candidate_keys(candidates: Candidates) -> dict[str, Keys]:
    analysis, first, last = candidates.analysis, candidates.start, candidates.end - 1
    length = np.minimum(last - first, 2)
    return {
        "title phrase": mix(candidates.key, is_in_title(candidates)) * is_in_title(candidates),
        **edge_keys(candidates),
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


def _neighbour(values: Keys | Ints, at: Ints, gap: Ints) -> Keys:
    """A neighbouring word's value, unless it is in another sentence."""
    own = values[np.clip(at, 0, len(values) - 1)].astype(np.uint64) + np.uint64(1)
    return np.where(gap < Gap.SENTENCE, own, _OUTSIDE)
