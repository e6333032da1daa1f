"""Keys that a word shares with its cognates, so that English keywords can inform other languages.

"Genetic algorithms", "algoritmo genético" and "генетический алгоритм" have one key.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kor.acronyms import spelling
from kor.analysis import Analysis
from kor.arrays import Keys, distinct
from kor.text.keys import mix
from kor.text.language import Language
from kor.text.stems import text_key
from kor.text.tables import rewrites

_LETTERS_KEPT = 6, 9
_CYRILLIC = str.maketrans("абвгдезиклмнопрстуфхцчшыэюяј", "abvgdeziklmnoprstufksksieuaj", "ъь")
_SOUNDS = rewrites(
    {
        "ph": "f",
        "ch|qu|c(?![eiy])": "k",
        "(?:k?t|k?c|k?z|k)(?=ion)|[cz]": "s",
        "x": "ks",
        "y": "i",
        "w": "v",
        "h|^e(?=s[kpt])": "",
        r"(\D)\1": r"\1",
    }
)
_LAST_VOWELS = re.compile(r"(?<=\w{4})[aeiou]+$")


class CognateKeys(NamedTuple):
    """Both arrays run over words, and are keys of how a word's first letters sound."""

    short: Keys
    long: Keys
    """Fewer words share this one. It tells "informal" from "information"."""


def cognate_keys(analysis: Analysis) -> CognateKeys:
    firsts, form = distinct(mix(analysis.form, analysis.key, analysis.ending))
    spellings = (spelling(analysis, word, word + 1) for word in firsts.tolist())
    keys = [_cognate_keys(text, analysis.language) for text in spellings]
    short, long = np.array(keys, dtype=np.uint64).reshape(-1, 2)[form].T
    return CognateKeys(short, long)


@lru_cache(maxsize=2**16)
def _cognate_keys(word: str, language: Language) -> tuple[int, int]:
    sounds = language.singular("".join(filter(str.isalnum, word))).translate(_CYRILLIC)
    for pattern, replacement in _SOUNDS:
        sounds = pattern.sub(replacement, sounds)
    short, long = (text_key(_LAST_VOWELS.sub("", sounds[:kept])) for kept in _LETTERS_KEPT)
    return short, long
