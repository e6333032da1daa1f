"""The ways in which a text may say a label."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from kor.acronyms import is_initials
from kor.text.language import Language
from kor.text.stems import WORD, plain_words

BREAK = ","
"""This stands in a key for the punctuation that no phrase spans, unless its label does."""
_QUALIFIED = re.compile(r"(.+?)\s+[(\[]([^()\[\]]+)[)\]]")
_PARTS = re.compile(r"[^\w\s'’+#/\-‐‑–&\u0300-\u036f]+")
_WORD = re.compile(WORD)
_MOST_PARTS = 4
_LONGEST_ACRONYM = 5


class Wording(NamedTuple):
    text: str
    qualifier: str = ""
    """What the label had in brackets."""
    is_loose: bool = False
    """Whether its words are in an order that the label does not vouch for."""


def wordings(label: str, language: Language) -> Iterator[Wording]:
    """Yield the ways to say a label.

    "Pain, Postoperative" gives "Postoperative Pain", and "Mercury (planet)" gives "Mercury".
    """
    qualifier = ""
    if match := _QUALIFIED.fullmatch(label):
        yield Wording(label)
        label, qualifier = match.groups()
        if is_initials(qualifier, label, language) or is_initials(label, qualifier, language):
            yield Wording(qualifier)
            qualifier = ""
    head, *rest = label.split(", ")
    is_list = any(part.lower().startswith(language.labels.list_openers) for part in rest)
    if not rest or is_list or len(rest) >= _MOST_PARTS:
        yield Wording(label, qualifier)
    else:
        yield from (Wording(" ".join([*order, head]), qualifier) for order in permutations(rest))
        # "Diabetes Mellitus, Type 2" is also said in that order, but "Art, Modern" is not.
        if any(map(str.isdigit, rest[-1])) or rest[-1].lower().startswith(
            language.labels.kind_openers
        ):
            yield Wording(" ".join([head, *rest]), qualifier)
    if not rest and (match := re.fullmatch(language.labels.linked, label, re.IGNORECASE)):
        *before, last = match[1].split()
        yield Wording(" ".join([*before, match[2], last]), qualifier, is_loose=True)


def keys(text: str, language: Language) -> set[str]:
    """Return the keys of a wording: one with its punctuation, and one without."""
    parts = [
        list(map(language.lemma, words))
        for part in _PARTS.split(text)
        if (words := plain_words(part))
    ]
    broken = [word for words in parts for word in (BREAK, *words)][1:]
    return {language.joined(broken), language.joined(word for word in broken if word != BREAK)} - {
        ""
    }


def acronyms_in(text: str) -> list[str]:
    """Return the words that letter case tells from others: "AIDS", "pH", the "A" of a vitamin."""
    words = _WORD.findall(text)
    acronyms = []
    for word in words:
        short = word.removesuffix("s")
        if len(short) > _LONGEST_ACRONYM or not short.isalpha():
            continue
        has_later_capital = len(short) > 1 and not short[1:].islower()
        if has_later_capital or (short == "A" and word != words[0]):
            acronyms.append(short)
    return acronyms
