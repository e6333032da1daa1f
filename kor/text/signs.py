"""The signs that are part of a name, as in "CD4+", "ER-" and "(−)-catechin"."""

import re

from kor.text.stems import WORD, plain_words

_ONE_SPELLING = str.maketrans("⁺＋⁻−–‐‑", "++-----")
# A line break or a second compound leaves a hyphen after these: "pre- and postnatal".
_PREFIX = """anti bi bio co de ex extra hyper hypo inter intra macro micro mid mono multi nano non
    over peri poly post pre pro re self semi sub super trans under uni""".split()  # noqa: SIM905
_AFTER_PREFIX = "".join(rf"(?<!\b{prefix})" for prefix in _PREFIX)
# "Short- and long-term" has no minus, but "ER- and PR- tumours" has two.
_SUSPENDED = r",? (?:(?:and|or|to|vs\.?|versus|and/or|&) \w+-\w|\w+-,? (?:and|or) \w+-\w)"
_MINUS = rf"(?<=[^\W_]|[(/])(?=-){_AFTER_PREFIX}-(?=$|[\s/),;])(?!{_SUSPENDED})|^-(?=\d)"
_SIGN = re.compile(rf"{WORD}|([+±]|{_MINUS})", re.IGNORECASE)
_MAY_HAVE_SIGN = re.compile(r"[+±⁺＋]|[-⁻−–‐‑](?![^\W\d_])")
SIGNS = ("+", "-", "±")


def words_and_signs(phrase: str) -> list[str]:
    """Return the words of `plain_words`, with each sign as a word of its own."""
    if not _MAY_HAVE_SIGN.search(phrase):
        return plain_words(phrase)
    phrase, start = phrase.translate(_ONE_SPELLING), 0
    words: list[str] = []
    for match in _SIGN.finditer(phrase):
        if match[1]:
            words += [*plain_words(phrase[start : match.start()]), match[1]]
            start = match.end()
    return words + plain_words(phrase[start:])


def signed_words(phrase: str) -> list[str]:
    """Return its words, each with the signs that follow it."""
    words: list[str] = []
    for word in words_and_signs(phrase):
        if word in SIGNS and words:
            words[-1] += word
        else:
            words.append(word)
    return words


def signs_in(phrase: str) -> str:
    return "".join(word for word in words_and_signs(phrase) if word in SIGNS)
