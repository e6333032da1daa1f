"""Find the English one among a field's translations. Language tags are often missing or wrong."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ENGLISH = """the of and to for with that this these those is are were we our by from on at it its
    be been has have which between their through into among how what not than using"""
# The commonest words of other languages that publish in Latin letters, less any that English has.
_OTHER = """de la le les des du et un une est dans sur pour par au aux ce cet cette que qui el los
    las del en y con por para una se su es como entre sobre da das dos em na nas nos um uma com ao
    foi os e di della delle dei degli il nel nella che der und von zu zur zum im mit für auf ein
    eine einer eines den dem ist bei het een van voor och av og af til på w z ze się dla oraz je za
    od ve bir ile için dan yang dengan untuk pada dalam terhadap ini ja"""
_WEIGHTS = dict.fromkeys(_ENGLISH.split(), 1) | dict.fromkeys(_OTHER.split(), -1)
_WORD = re.compile(r"[^\W\d_]+")
# A lone Greek letter is a symbol, and a capitalised word with an accent may be a name.
_FOREIGN_WORD = re.compile(r"[a-zß-ɏ].*[ß-ɏ].*|[ß-ɏ].+|[^\0-ɏ]{2,}")
_SAMPLE_LENGTH = 1000
# A fifth to a third of the words of prose are common ones, so a tag decides only for short texts.
_TAG_WEIGHT = 0.12


class Version(NamedTuple):
    """A field's text in one language, with the language tag that the file gave it."""

    text: str
    tag: str | None


def is_english_tag(tag: str) -> bool:
    return re.split(r"[-_]", tag.strip().lower())[0] in ("en", "eng", "english")


def english_score(text: str, tag: str | None = None) -> float:
    """Score a text above zero if it looks English, below zero if foreign, and else zero."""
    words = _WORD.findall(text[:_SAMPLE_LENGTH])
    signs = 0
    for word in words:
        if weight := _WEIGHTS.get(word.lower() if len(word) > 1 else word):
            signs += weight
        elif not word.isascii() and _FOREIGN_WORD.fullmatch(word):
            signs -= 1
    score = signs / max(len(words), 1)
    if tag:
        score += _TAG_WEIGHT if is_english_tag(tag) else -_TAG_WEIGHT
    return score


def prefer_english(versions: Sequence[tuple[str, str | None]]) -> str:
    """Return the first of these tagged texts, unless it is foreign and another is less so."""
    filled = [Version(text, tag) for text, tag in versions if text]
    if len(filled) < 2:
        return filled[0].text if filled else ""
    scores = [english_score(version.text, version.tag) for version in filled]
    best_score = max(scores)
    best = filled[scores.index(best_score)]
    # With no sign in the first, only a tag shows that a later one is more than a subtitle.
    is_translated = scores[0] < 0 or (scores[0] == 0 and best.tag)
    return best.text if is_translated and best_score >= 0 else filled[0].text


def content_words(text: str) -> set[str]:
    """Return the text's uncommon words, cut short so that the forms of a word match."""
    words = _WORD.findall(text.lower())
    return {word[:7] for word in words if len(word) > 3 and word not in _WEIGHTS}
