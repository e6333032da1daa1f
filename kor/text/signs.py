"""The signs that are part of a name, as in "CD4+", "ER-" and "(−)-catechin".

Extraction, vocabularies and the keys of concepts all read signs by this one rule. A plus or a
true minus after a word is nearly always a sign. A hyphen seldom is, so it needs more evidence.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kor.text.stems import plain_words
from kor.text.tables import HyphenRules

SIGNS = ("+", "-", "±")
_PLAIN = str.maketrans("⁺＋⁻−–‐‑", "++-----", "()/ ")
PLUSES, MINUSES, HYPHENS = "+⁺＋±", "−⁻", "‐‑–-"
_ANY = f"[{PLUSES}{MINUSES}{HYPHENS}]"
# It passes over the hyphens of compounds, but for those that may join markers: "CD4-CD8+".
_MAY_BE_SIGN = re.compile(
    rf"""{_ANY}(?:
        (?<=[{PLUSES}{MINUSES}]) | (?![^\W_]) | (?<![^ ].) | (?=ve\b)
        | (?=[^\W_]{{1,12}}+{_ANY})(?![a-z]{{3,}}+-[a-z]{{3}})
    )""",
    re.VERBOSE,
)
_LOOSE_HYPHEN = re.compile(r"-(?:(?![A-Za-z0-9])|ve\b)")
_MARKS = re.compile(rf"[+⁺]{{2,3}}|{_ANY}(?:/{_ANY})?")
_WORD_BEFORE = re.compile(r"[^\W_]+(?=[)\]]?\Z)")
_NEXT_IS_SIGNED = re.compile(rf"[^\W\d_][^\W_]{{0,11}}(?:{_ANY}[^\W_]{{1,12}}){{0,6}}{_ANY}(?!\w)")
_SPELT_OUT = re.compile(r"ve\b")  # "ER+ve" is short for "ER-positive"
_CELL_MARKER = re.compile(r"CD\d+[a-z]{0,2}", re.IGNORECASE)
_LONGEST_WORD, _LONGEST_ACRONYM, _LONGEST_ELEMENT = 30, 6, 2
_MOST_MARKS = 4


class Sign(NamedTuple):
    """The signs at `start:end` of a text, with any brackets around them."""

    start: int
    end: int
    marks: str
    """Those of `SIGNS`, however the text spells them."""
    opens: bool = False
    """Whether it belongs to the word after it, and not to the word before."""


class SignedWord(NamedTuple):
    """A word between the signs that stand before it and those that follow it."""

    before: str
    word: str
    after: str


def may_have_signs(phrase: str) -> bool:
    """Tell quickly whether `words_with_signs` could find any."""
    return _MAY_BE_SIGN.search(phrase) is not None


def find_signs(text: str, rules: HyphenRules, *, is_phrase: bool = False) -> Iterator[Sign]:
    """Yield the signs of the names in a text.

    A phrase may have lost its capitals, and has no dashes, so more of its hyphens are signs.
    """
    if not is_phrase and text.isascii() and "+" not in text and not _LOOSE_HYPHEN.search(text):
        return  # most texts, spared the slower search
    done = 0
    for possible in _MAY_BE_SIGN.finditer(text):
        marks = _MARKS.match(text, possible.start())
        if marks and marks.start() >= done:
            start, end = marks.span()
            is_bracketed = text[start - 1 : start] == "(" and text[end : end + 1] == ")"
            if is_bracketed:
                sign = _bracketed(text, start, end, is_phrase)
            else:
                sign = _bare(text, start, end, is_phrase, rules)
            if sign:
                yield sign
            done = end


def _sign(text: str, start: int, end: int, *, opens: bool = False) -> Sign:
    return Sign(start, end, text[start:end].translate(_PLAIN), opens)


def _bracketed(text: str, start: int, end: int, is_phrase: bool) -> Sign | None:
    """Read "ER(+)", "HBsAg (-)" and "(+)-catechin"."""
    start, end = start - 1, end + 1
    if _word_before(text, start):
        return _sign(text, start, end)
    if re.match(rf"[{HYPHENS}]?[^\W_]", text[end : end + 2]) or start == 0:
        return _sign(text, start, end, opens=True)
    word = _word_before(text, start - 1) if text[start - 1] == " " else ""
    return _sign(text, start, end) if _is_symbol(word) or (word and is_phrase) else None


def _bare(text: str, start: int, end: int, is_phrase: bool, rules: HyphenRules) -> Sign | None:
    """Read a mark with no brackets around it."""
    word, following = _word_before(text, start), text[end : end + 1]
    if not word:
        return _detached(text, start, end, is_phrase)
    if len(word) == 1 and word.isalpha() and text.startswith("++", start):  # C++ is a word
        return None
    is_hyphen = text[start:end] in HYPHENS
    if _SPELT_OUT.match(text, end):
        is_sign = _is_symbol(word)
    elif following.isalnum():
        # "CD4+CD8-" and "CD4+T cells" have signs, but not "IL-17+" at its hyphen, nor "LPS+IFN".
        is_numbered = word[0].isalpha() and not word.isalpha()
        is_chained = bool(_NEXT_IS_SIGNED.match(text, end))
        is_plus_before_word = following.isalpha() and text[start] in "+⁺＋"
        is_chained_sign = is_chained and (is_numbered or not is_hyphen)
        is_sign = is_chained_sign or (is_numbered and is_plus_before_word)
    elif word.isdigit():  # "65+" and "SO4(2-)", but not "5± 2" or "10- to"
        is_sign = text[start:end] in ("+", "⁺") or following == ")" or not following
    else:
        is_sign = not is_hyphen or _is_minus(text, word, end, is_phrase, rules)
    return _sign(text, start, end) if is_sign else None


def _detached(text: str, start: int, end: int, is_phrase: bool) -> Sign | None:
    """Read a mark that follows no word: "CD4 + T cells", "+ssRNA" and "-1 frameshift"."""
    if start and text[start - 1] != " ":
        return None
    following = text[end : end + 1]
    if following.isalnum():
        opens = is_phrase if following.isdigit() else text[start] in f"+{MINUSES}"
        return _sign(text, start, end, opens=True) if opens else None
    word = _word_before(text, start - 1) if start else ""
    # Databases leave a space where they strip the tags of a superscript.
    is_typed_plus = text[start] in PLUSES and _is_symbol(word)
    if _CELL_MARKER.fullmatch(word) or (word and is_phrase and (is_typed_plus or not following)):
        return _sign(text, start, end)
    return None


def _is_minus(text: str, word: str, end: int, is_phrase: bool, rules: HyphenRules) -> bool:
    """Tell whether the hyphen that ends at `end`, after `word`, is a sign."""
    if word[-1].isdigit() and re.match(r"-[A-Za-z](?![\w-])", text[end : end + 3]):  # NO3--N
        return True
    if word.lower() in rules.prefixes or rules.never_after_sign.match(text, end):
        return False
    if text[end - 2] in ")]" or (rules.compound_soon.match(text, end) and f"{word}+" not in text):
        return False  # "DNA- and small RNA-based"
    if len(word) == 1:  # "O-" is a blood group, but "T- cell" a slip
        return text[end : end + 1] in ("", ")", ".")
    return is_phrase or _is_symbol(word) or f"{word}+" in text


def _is_symbol(word: str) -> bool:
    """Tell whether it looks like "HER2", "ER", "HBsAg" or "Cl", and not "cell" or "Results"."""
    if not word.isalpha():
        return bool(word) and not word.isdigit()
    longest = _LONGEST_ELEMENT if word.istitle() else _LONGEST_ACRONYM
    return not word.islower() and len(word) <= longest


def _word_before(text: str, end: int) -> str:
    if not end or not (text[end - 1].isalnum() or text[end - 1] in ")]"):
        return ""
    match = _WORD_BEFORE.search(text, max(end - _LONGEST_WORD, 0), end)
    return match[0] if match else ""


def words_with_signs(phrase: str, rules: HyphenRules) -> list[SignedWord]:
    """Return the words of `plain_words`, each with its signs."""
    words: list[SignedWord] = []
    opening, done = "", 0
    end_of_phrase = Sign(len(phrase), len(phrase), "")
    for sign in (*find_signs(phrase, rules, is_phrase=True), end_of_phrase):
        for word in plain_words(phrase[done : sign.start]):
            words.append(SignedWord(opening, word, ""))
            opening = ""
        if sign.opens or not words:
            opening += sign.marks
        elif sign.marks:
            words[-1] = words[-1]._replace(after=words[-1].after + sign.marks)
        done = sign.end
    return words


def sign_code(marks: str) -> int:
    """Return the number that stands for a word's signs in arrays. No sign gives 0."""
    return int.from_bytes(marks[:_MOST_MARKS].encode("latin-1"))


def marks_of(code: int) -> str:
    """Return the signs that `sign_code` gave this number for."""
    return code.to_bytes(_MOST_MARKS).lstrip(b"\0").decode("latin-1")
