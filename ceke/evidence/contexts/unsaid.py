"""Keyphrases of the lexicon that a paper's contexts say and its text does not."""

from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np

from ceke.evidence.said_words import said_keys
from ceke.lexicon.tallies import Lexicon
from kor.analysis import Analysis
from kor.arrays import Ints, Keys, distinct_in_order, find
from kor.citation_contexts import EDGE, ContextMatches, ContextWords, Passages
from kor.text.keys import mix
from kor.text.stems import word_key

MAX_WORDS = 4


@dataclass(frozen=True, eq=False)
class UnsaidPhrases:
    """One row a distinct phrase of a paper, in order of first occurrence."""

    paper: Ints
    """By proposal: its paper."""
    key: Keys
    """By proposal: the key of its stems."""
    words: Keys
    """Rows by `MAX_WORDS` word keys, with 0 after the last word."""
    matches: ContextMatches


def unsaid_phrases(analysis: Analysis, lexicon: Lexicon) -> UnsaidPhrases:
    passages = Passages.of(analysis.papers)
    said = said_keys(analysis, MAX_WORDS)
    chunks = passages.chunks() if passages.contexts else [ContextWords.of([])]
    found = [_known_phrases(words, passages.paper, said, lexicon) for words in chunks]
    key, words, context, *rest = map(np.concatenate, zip(*found, strict=True))
    first, row = distinct_in_order(mix(key, passages.paper[context]))
    matches = ContextMatches(passages, len(first), row, context, *rest)
    return UnsaidPhrases(passages.paper[context[first]], key[first], words[first], matches)


@cache
def _letters_and_numbers() -> Keys:
    keys = [word_key(str(one)) for one in (*ascii_lowercase, *range(2100))]
    return np.array(keys, dtype=np.uint64)


def _known_phrases(
    words: ContextWords, paper: Ints, said: Keys, lexicon: Lexicon
) -> tuple[Any, ...]:
    spans = []
    # A context is cut in the middle of a word, so its first and last token are not words.
    whole = (
        words.is_content(np.arange(len(words.key)))
        & (np.roll(words.key, 1) != EDGE)
        & (np.roll(words.key, -1) != EDGE)
    )
    starts = np.flatnonzero(whole)
    for length in range(1, MAX_WORDS + 1):
        starts = starts[words.key[starts + length - 1] > EDGE]
        own = starts[whole[starts + length - 1]]
        own = own[lexicon["keyword"](words.span_keys(own, own + length)).seen > 0]
        own = own[
            find(said, mix(words.span_keys(own, own + length), paper[words.context[own]])) < 0
        ]
        if length == 1:
            own = own[~np.isin(words.key[own], _letters_and_numbers())]
        spans.append(own * (MAX_WORDS + 1) + length)
    starts, lengths = np.divmod(np.sort(np.concatenate(spans)), MAX_WORDS + 1)
    ends, places = starts + lengths, np.arange(MAX_WORDS)
    keys = words.key[np.minimum(starts[:, None] + places, len(words.key) - 1)] * (
        places < lengths[:, None]
    )
    return words.span_keys(starts, ends), keys, *words.describe(starts, ends)
