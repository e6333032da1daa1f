"""What makes two words, or two phrases, the same: Porter stems, as text and as 64-bit keys."""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

KEY_BASE = 0x9E3779B97F4A7C15
WORD = r"[^\W_]+(?:(?<=\b[A-Za-z])(?:\+\+|#))?"
"""C, C++ and C# are three words."""
_WORD = re.compile(rf"({WORD})(?:['’][sS]\b)?")
_MARKS = re.compile("[\u0300-\u036f\u00ad]")

# Plurals and British spellings that Porter's rules would keep apart from the common form.
_IRREGULAR = {
    "algae": "alga", "antennae": "antenna", "automata": "automaton", "axes": "axis",
    "bacteria": "bacterium", "cacti": "cactus", "children": "child", "corpora": "corpus",
    "criteria": "criterion", "curricula": "curriculum", "feet": "foot", "foci": "focus",
    "formulae": "formula", "fungi": "fungus", "genera": "genus", "halves": "half",
    "hyphae": "hypha", "indices": "index", "larvae": "larva", "leaves": "leaf", "loci": "locus",
    "matrices": "matrix", "maxima": "maximum", "men": "man", "mice": "mouse",
    "minima": "minimum", "mitochondria": "mitochondrion", "nuclei": "nucleus",
    "optima": "optimum", "phenomena": "phenomenon", "radii": "radius", "schemata": "schema",
    "spectra": "spectrum", "stimuli": "stimulus", "stomata": "stoma", "taxa": "taxon",
    "teeth": "tooth", "thesauri": "thesaurus", "vertices": "vertex", "women": "woman",
    "biases": "bias", "buses": "bus", "gases": "gas", "lenses": "lens", "crises": "crisis",
    "ageing": "aging", "centre": "center", "centres": "center", "centred": "centered",
    "defence": "defense", "defences": "defense", "fibre": "fiber", "fibres": "fiber",
    "grey": "gray", "licence": "license", "licences": "license", "sulphur": "sulfur",
}  # fmt: skip
_RESPELLINGS = [
    (re.compile(r"(?<=\w{3})isation"), "ization"),
    (re.compile(r"(?<=(?:al|ar|er|im|ut|on|an|or|at))is(?=(?:e[dsr]?|ing|ers)$)(?<=\w{7})"), "iz"),
    (re.compile(r"(?<=(?:avi|col|tum|ghb|lab|lav|fav|arb|rum|hum|vap))our"), "or"),
    (re.compile(r"(?:(?<=ly)|(?<=the)|(?<=gno)|(?<=bio))ses$"), "sis"),
    (re.compile(r"(?:(?<=vir)|(?<=stat)|(?<=camp)|(?<=foc)|(?<=cens))uses$"), "us"),
]  # fmt: skip
_MAY_BE_RESPELT = re.compile("is[aei]|our|ses$")
# Singulars that end as a plural might meet it half way: "case" and "cases" both give "cas".
_PLURAL = re.compile(r"(?:(?<=[sxzoi])|(?<=[cs]h))es?$|(?<!s)(?<!si)(?<![a-z]{2}u)s$")
_stemmers = threading.local()  # PyStemmer's objects must not be shared between threads


def porter(word: str) -> str:
    if not hasattr(_stemmers, "porter"):
        _stemmers.porter = Stemmer.Stemmer("porter", 0)
    stemmed: str = _stemmers.porter.stemWord(word)
    return stemmed


def stem(word: str) -> str:
    """The Porter stem, blind to letter case, accents, irregular plurals and British spelling."""
    word = respelt(word)
    return porter(word) or word  # the "S" of "S. aureus" is no plural


def singular(word: str) -> str:
    """As blind as `stem`, but "organ" and "organization" stay two words. It is only a key."""
    word = respelt(word).replace("ll", "l")
    return _PLURAL.sub("", word).replace("y", "i") if len(word) > 2 else word


@lru_cache(maxsize=4)  # its stem and its singular are asked for in turn
def respelt(word: str) -> str:
    """The bundled models' keys are made from this, so it cannot change without them."""
    if not word.isascii():
        word = _MARKS.sub("", unicodedata.normalize("NFKD", word))
    word = word.lower()
    word = _IRREGULAR.get(word, word)
    if _MAY_BE_RESPELT.search(word):
        for pattern, replacement in _RESPELLINGS:
            word = pattern.sub(replacement, word)
    return word


def plain_words(text: str) -> list[str]:
    return _WORD.findall(text if text.isascii() else _MARKS.sub("", text))


def stemmed(phrase: str) -> str:
    """ "Markov Chains" and "markov-chain" both give "markov chain"."""
    return " ".join(filter(None, map(stem, plain_words(phrase))))


def text_key(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


@lru_cache(maxsize=2**16)
def word_key(word: str) -> int:
    """0 for a word with no stem, such as a lone accent."""
    root = stem(word)
    return text_key(root) if root else 0


@lru_cache(maxsize=2**16)
def form_key(word: str) -> int:
    return text_key(singular(word))


def phrase_key(phrase: str) -> int:
    return joined_key(map(word_key, plain_words(phrase)))


def joined_key(word_keys: Iterable[int]) -> int:
    key = 0
    for word in filter(None, word_keys):
        key = (key * KEY_BASE + word) % 2**64
    return key


@lru_cache(maxsize=2**14)
def closed_up(phrase: str) -> str:
    """The same for "e-mail" and "emails", or "data set" and "dataset"."""
    return singular("".join(plain_words(phrase)))
