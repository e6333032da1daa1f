"""Pair acronyms with their long forms, after Schwartz and Hearst (2003)."""

from weakref import WeakKeyDictionary

import numpy as np

from kor.analysis import Analysis
from kor.arrays import Ints, is_among
from kor.candidates import Candidates, token_bounds
from kor.text.language import Language
from kor.text.stems import plain_words
from kor.text.words import Gap, Shape, mend

_MAX_LETTERS = 10
_MOST_BRACKETED_WORDS = 11
_MOST_SPARE_WORDS = 3  # by which a long form may be longer than its acronym
# Other languages link their nouns: "technologies de l'information et de la communication".
_MOST_SPARE_WORDS_ELSEWHERE = 6
_definitions_by_analysis: WeakKeyDictionary[Analysis, Ints] = WeakKeyDictionary()


def spelling(analysis: Analysis, start: int, end: int) -> str:
    """Return the words `start:end` as the paper has them."""
    text = analysis.field_text(start)[analysis.start[start] : analysis.end[end - 1]]
    return mend(text, analysis.language)


def is_initials(short: str, long: str, language: Language) -> bool:
    """Tell whether `short` is made of the initials of `long`, with or without its minor words.

    It holds for "SVMs" and "support vector machine", and for "QoS" or "QS" and "quality of
    service".
    """
    if short.islower() or len(short) > _MAX_LETTERS or " " in short:
        return False
    words = plain_words(long.lower())
    letters = _letters(short)
    return len(letters) > 1 and letters in (
        "".join(word[0] for word in words),
        "".join(word[0] for word in words if word not in language.minor_words.in_acronyms),
    )


def defined_acronyms(candidates: Candidates) -> tuple[Ints, Ints]:
    """Return, by definition, the candidates that are its short form and its long form.

    A definition is "long form (SF)" or "SF (long form)".
    """
    short_starts, short_ends, long_starts, long_ends = definitions(candidates.analysis)
    if not len(short_starts):
        return short_starts, long_starts
    short = candidates.find_spans(short_starts, short_ends)
    long = candidates.find_spans(long_starts, long_ends)
    is_pair = (short >= 0) & (long >= 0) & (short != long)
    return short[is_pair], long[is_pair]


def definitions(analysis: Analysis) -> Ints:
    """Return the words that bound each definition, as an array of 4 rows by definitions.

    The rows are the start and end of the short form, and then those of the long form.
    """
    if analysis not in _definitions_by_analysis:
        _definitions_by_analysis[analysis] = _definitions(analysis)
    return _definitions_by_analysis[analysis]


def _definitions(analysis: Analysis) -> Ints:
    starts, ends = token_bounds(analysis)
    looks_short = is_among(analysis.shape, [Shape.UPPER, Shape.MIXED, Shape.WITH_DIGITS])
    looks_short = looks_short[starts] | looks_short[ends - 1]
    before, after = analysis.gap[starts], analysis.gap[ends]
    spans = []
    for token in np.flatnonzero(looks_short & ((before == Gap.OPENING) | (after == Gap.OPENING))):
        start, end = int(starts[token]), int(ends[token])
        letters = _letters(spelling(analysis, start, end))
        if not 1 < len(letters) <= _MAX_LETTERS:
            continue
        if before[token] == Gap.OPENING and after[token] > Gap.POSSESSIVE:
            long_end = start
        elif after[token] == Gap.OPENING:
            gaps_inside = analysis.gap[end + 1 : end + 1 + _MOST_BRACKETED_WORDS]
            long_end = end + 1 + int(np.argmax(gaps_inside > Gap.POSSESSIVE))
        else:
            continue
        long_start = _long_form_start(analysis, letters, long_end)
        if long_start is not None:
            spans.append((start, end, long_start, long_end))
    return np.array(spans, dtype=np.intp).reshape(-1, 4).T


def _letters(short: str) -> str:
    return "".join(filter(str.isalnum, short.removesuffix("s"))).lower()


def _long_form_start(analysis: Analysis, letters: str, end: int) -> int | None:
    """Return the nearest word before `end` from which the letters can be read in order."""
    initial = ord(letters[0])
    spare = _MOST_SPARE_WORDS if analysis.language.code == "en" else _MOST_SPARE_WORDS_ELSEWHERE
    earliest = max(end - len(letters) - spare, 0)
    for start in reversed(range(earliest, end)):
        if analysis.initial[start] == initial and not analysis.is_function_word[start]:
            # While letters outnumber words, an earlier word with that initial is the better start.
            repeats = analysis.gap[start] <= Gap.SPACE and analysis.initial[start - 1] == initial
            if repeats and end - start < len(letters) and letters[1] == letters[0]:
                continue
            long = spelling(analysis, start, end).lower()
            unread = iter(long)  # each `in` goes on from where the last one stopped
            if len(long) > len(letters) + 1 and all(letter in unread for letter in letters):
                return start
        if analysis.gap[start] > Gap.POSSESSIVE:
            break
    return None
