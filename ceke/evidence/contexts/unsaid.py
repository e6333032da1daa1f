"""Keyphrases of the lexicon that a paper's contexts say and its text does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ceke.evidence.said_words import said_keys
from ceke.lexicon.tallies import Lexicon
from kor.analysis import Analysis
from kor.arrays import Ints, Keys, distinct_in_order, find
from kor.citation_contexts import EDGE, ContextMatches, ContextWords, Passages
from kor.languages.english import ENGLISH
from kor.text.keys import mix

MAX_WORDS = 4


@dataclass(frozen=True, eq=False)
class UnsaidPhrases:
    """One row a distinct phrase of a paper, in order of first occurrence."""

    paper: Ints
    """By phrase: its paper."""
    key: Keys
    """By phrase: the key of its stems."""
    words: Keys
    """Rows by `MAX_WORDS` word keys, with 0 after the last word."""
    matches: ContextMatches


class _Occurrences(NamedTuple):
    """Every field runs over the places where a context says an unsaid keyword."""

    key: Keys
    words: Keys
    """Occurrences by `MAX_WORDS` word keys."""
    description: Sequence[NDArray[Any]]
    """What `ContextWords.describe` gives: each one's context, then the rest of `ContextMatches`."""


def unsaid_phrases(analysis: Analysis, lexicon: Lexicon) -> UnsaidPhrases:
    passages = Passages.of(analysis.papers)
    said = said_keys(analysis, MAX_WORDS)
    chunks = (
        passages.chunks(analysis.language)
        if passages.contexts
        else [ContextWords.of([], analysis.language)]
    )
    found = [_unsaid_keywords(words, passages.paper, said, lexicon) for words in chunks]
    key = np.concatenate([part.key for part in found])
    words = np.concatenate([part.words for part in found])
    context, *rest = map(np.concatenate, zip(*(part.description for part in found), strict=True))
    first, row = distinct_in_order(mix(key, passages.paper[context]))
    matches = ContextMatches(passages, len(first), row, context, *rest)
    return UnsaidPhrases(passages.paper[context[first]], key[first], words[first], matches)


@cache
def _letters_and_numbers() -> Keys:
    keys = [ENGLISH.word_key(str(symbol)) for symbol in (*ascii_lowercase, *range(2100))]
    return np.array(keys, dtype=np.uint64)


def _unsaid_keywords(
    words: ContextWords, paper: Ints, said: Keys, lexicon: Lexicon
) -> _Occurrences:
    """Find the lexicon's keywords that are not among `said`. `paper` is by context."""
    # A context is cut in the middle of a word, so its first and last token are not words.
    is_whole_word = (
        words.is_content(np.arange(len(words.key)))
        & (np.roll(words.key, 1) != EDGE)
        & (np.roll(words.key, -1) != EDGE)
    )
    spans = []  # each is a start and a length in one number, which sorts in reading order
    starts = np.flatnonzero(is_whole_word)
    for length in range(1, MAX_WORDS + 1):
        starts = starts[words.key[starts + length - 1] > EDGE]
        kept = starts[is_whole_word[starts + length - 1]]
        kept = kept[lexicon["keyword"](words.span_keys(kept, kept + length)).seen > 0]
        keys_in_paper = mix(words.span_keys(kept, kept + length), paper[words.context[kept]])
        kept = kept[find(said, keys_in_paper) < 0]
        if length == 1:
            kept = kept[~np.isin(words.key[kept], _letters_and_numbers())]
        spans.append(kept * (MAX_WORDS + 1) + length)
    starts, lengths = np.divmod(np.sort(np.concatenate(spans)), MAX_WORDS + 1)
    ends, places = starts + lengths, np.arange(MAX_WORDS)
    word_keys = words.key[np.minimum(starts[:, None] + places, len(words.key) - 1)]
    word_keys[places >= lengths[:, None]] = 0
    return _Occurrences(words.span_keys(starts, ends), word_keys, words.describe(starts, ends))
