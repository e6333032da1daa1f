"""Mend the words that plain text breaks at the ends of its lines."""

import re
from itertools import pairwise

_BREAK = re.compile(r"(?<![^\W_])([^\W_]++)([-\u2010\xad])\n(?=([^\W_]+)(-?))")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_OPENS_COMPOUND = re.compile(
    r"self|non|well|cross|high|low|long|short|large|small|real|semi|quasi|half|first|second|third"
    r"|one|two|three|four|state|user|open|fine|full|single|so|of|the|to"
)
_CLOSES_COMPOUND = re.compile(
    r"based|driven|aware|free|like|specific|related|oriented|dependent|induced|level|scale|term"
    r"|time|order|world|known|up|of|the|to|art|year|old|type|rich|cent(?:e?red|ric)|making"
)
_ENDING = re.compile(r"(?:ment|less|ness|ful|ship|able|ing|ally|ize|ized|ation|tion|ive)s?")


def without_broken_words(text: str) -> str:
    """Join the words that a hyphen and a line break divide.

    The hyphen stays when the text spells the word so elsewhere, or when it looks like a compound.
    """
    if not _BREAK.search(text):
        return text
    whole = _WORD.findall(re.sub(r"(?<!\S)\S+[-\u2010\xad]\n\S+", " ", text.lower()))
    words = {part for word in whole for part in word.split("-")}
    pairs = {pair for word in whole for pair in pairwise(word.split("-"))}

    def mended(match: re.Match[str]) -> str:
        first, hyphen, second, goes_on = match.groups()
        left, right = first.lower(), second.lower()
        if hyphen == "\xad" or (left + right in words and (left, right) not in pairs):
            return first
        if second in ("and", "or") or (second == "to" and not goes_on):
            return f"{first}- "  # "pre- and post-processing"
        is_compound = (
            (left, right) in pairs
            or not (first + second).isalpha()
            or first[-1].isupper() != second[0].isupper()
            or _CLOSES_COMPOUND.fullmatch(right)
            or (len(right) > 3 and not _ENDING.fullmatch(right) and _is_word(left, right, words))
        )
        return f"{first}-" if is_compound else first

    return _BREAK.sub(mended, text)


def _is_word(left: str, right: str, words: set[str]) -> bool:
    """Tell whether either half of a broken word is known to stand alone."""
    stands_alone = right in words or (len(left) > 4 and left in words)
    return bool(_OPENS_COMPOUND.fullmatch(left)) or (len(left) > 2 and stands_alone)
