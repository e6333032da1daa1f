"""The keys under which a lexicon files a candidate, its words and its surroundings.

Counting and look-up both go through here, so they cannot drift apart.
"""

import numpy as np

from ceke.multilingual.phrases import Phrases
from kor.arrays import Ints, Keys
from kor.text.keys import SpanKeys, mix
from kor.text.words import Gap


def candidate_keys(phrases: Phrases) -> dict[str, Keys]:
    """Return each candidate's key in the tallies that count candidates."""
    candidates, analysis = phrases.candidates, phrases.analysis
    first, last = candidates.start, candidates.end - 1
    is_single = first == last
    is_function_word = phrases.is_function_word
    outline = SpanKeys(np.where(is_function_word, phrases.spellings, np.uint64(1)))
    return {
        "phrase": candidates.key,
        "cognate phrase": cognate_candidate_keys(phrases)["phrase"],
        "first word": mix(analysis.form[first], is_single),
        "last word": mix(analysis.form[last]) * ~is_single,
        "first ending": mix(analysis.ending[first], is_single),
        "last ending": mix(
            analysis.ending[last], is_single, is_function_word[last - 1] & ~is_single
        ),
        "outline": outline(candidates.start, candidates.end),
    }


def surrounding_keys(phrases: Phrases) -> dict[str, Keys]:
    """Return each occurrence's key in the tallies of what stands before and after it."""
    candidates, analysis = phrases.candidates, phrases.analysis
    gap = analysis.gap
    is_parted = gap > Gap.POSSESSIVE
    # A function word is known by itself, and any other by its ending.
    kind = np.append(np.where(phrases.is_function_word, phrases.spellings, analysis.ending), _NONE)
    key = np.append(analysis.key, _NONE)
    before = np.where(is_parted, _NONE, np.roll(kind, 1))
    second = np.where(is_parted | np.roll(is_parted, 1), _NONE, np.roll(key, 2))
    after = np.where(is_parted, _NONE, kind)
    starts, ends = candidates.starts, candidates.ends
    return {
        "before": mix(before, gap)[starts],
        "two before": mix(before, second)[starts],
        "after": mix(after, gap)[ends],
    }


_NONE = np.uint64(0)


def joints(phrases: Phrases) -> tuple[Ints, Keys]:
    """Return, by word, the content word that a phrase could have before it, and their joint key.

    Both are 0 for a function word, and for a word that follows a mark.
    """
    analysis = phrases.analysis
    words = np.arange(len(analysis))
    is_content = ~phrases.is_function_word
    previous = np.roll(np.maximum.accumulate(np.where(is_content, words, 0)), 1)
    is_break = (analysis.gap[:-1] > Gap.POSSESSIVE) | ~(is_content | phrases.is_link)
    breaks = np.cumsum(is_break)
    is_joined = is_content & is_content[previous] & (previous < words)
    is_joined &= breaks[previous] == breaks
    return previous * is_joined, mix(analysis.key[previous], analysis.key) * is_joined


def cognate_candidate_keys(phrases: Phrases) -> dict[str, Keys]:
    """Return each candidate's keys in the lexicon of cognates. Word order is no part of them."""
    candidates = phrases.candidates

    def summed(keys: Keys) -> Keys:
        sums = np.append(_NONE, np.cumsum(keys * ~phrases.is_function_word, dtype=np.uint64))
        total: Keys = sums[candidates.end] - sums[candidates.start]
        return total

    return {"phrase": summed(phrases.cognates.short), "close phrase": summed(phrases.cognates.long)}
