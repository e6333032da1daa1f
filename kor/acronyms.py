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
_found: WeakKeyDictionary[Analysis, Ints] = WeakKeyDictionary()


def spelling(analysis: Analysis, start: int, end: int) -> str:
    """Return the words `start:end` as the paper has them."""
    text = analysis.field_text(start)[analysis.start[start] : analysis.end[end - 1]]
    return mend(text, analysis.language)


def is_initials(short: str, long: str, language: Language) -> bool:
    """ "SVMs" for "support vector machine"; "QoS" and "QS" for "quality of service"."""
    if short.islower() or len(short) > _MAX_LETTERS or " " in short:
        return False
    words = plain_words(long.lower())
    letters = _letters(short)
    return len(letters) > 1 and letters in (
        "".join(word[0] for word in words),
        "".join(word[0] for word in words if word not in language.minor_words.in_acronyms),
    )


def defined_acronyms(candidates: Candidates) -> tuple[Ints, Ints]:
    """The rows of the short and the long form of each "long form (SF)" and "SF (long form)"."""
    bounds = definitions(candidates.analysis)
    if not bounds.size:
        return bounds[0], bounds[2]
    short, long = candidates.find_spans(*bounds[:2]), candidates.find_spans(*bounds[2:])
    both = (short >= 0) & (long >= 0) & (short != long)
    return short[both], long[both]


def definitions(analysis: Analysis) -> Ints:
    """Four rows: the start and end of each short form, then of its long form."""
    if analysis not in _found:
        _found[analysis] = _definitions(analysis)
    return _found[analysis]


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
            long_end = end + 1 + int(np.argmax(analysis.gap[end + 1 : end + 12] > Gap.POSSESSIVE))
        else:
            continue
        long_start = _long_form_start(analysis, letters, long_end)
        if long_start is not None:
            spans.append((start, end, long_start, long_end))
    return np.array(spans, dtype=np.intp).reshape(-1, 4).T


def _letters(short: str) -> str:
    return "".join(filter(str.isalnum, short.removesuffix("s"))).lower()


def _long_form_start(analysis: Analysis, letters: str, end: int) -> int | None:
    """The nearest word before `end` from which the letters can be read in order."""
    for start in range(end - 1, max(end - len(letters) - 4, -1), -1):
        if analysis.initial[start] == ord(letters[0]) and not analysis.is_function_word[start]:
            long = spelling(analysis, start, end).lower()
            rest = iter(long)
            # An earlier word with the same initial is the better start while letters outnumber
            # words.
            earlier = analysis.gap[start] <= Gap.SPACE and analysis.initial[start - 1] == ord(
                letters[0]
            )
            if earlier and end - start < len(letters) and letters[1] == letters[0]:
                continue
            if len(long) > len(letters) + 1 and all(letter in rest for letter in letters):
                return start
        if analysis.gap[start] > Gap.POSSESSIVE:
            break
    return None
