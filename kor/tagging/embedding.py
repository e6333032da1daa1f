"""The vector that the bundled tagger gives a token: spaCy's `MultiHashEmbed`, without spaCy.

Importing spaCy takes longer than tagging a thousand abstracts, and far longer beside PyTorch.
The tests hold these vectors to spaCy's own.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np

from kor.arrays import Floats, Keys

TAGGER_PATH = Path(__file__).parents[1] / "data" / "tagger"
LEXEMES_PATH = TAGGER_PATH / "lexemes.json"
_SYMBOLS: Mapping[str, int] = json.loads(LEXEMES_PATH.read_bytes())["symbols"]

_MURMUR = 0xC6A4A7935BD1E995
_64_BITS = 2**64 - 1
_LONG_TOKEN, _LONGEST_RUN = 100, 4


def hashed_features(tokens: Sequence[str], tables: Sequence[tuple[Floats, int]]) -> Floats:
    """Return a row for each token: the vectors of its lower case, suffix and shape, side by side.

    Each table is hash rows by dimensions, and comes with its seed.
    """
    columns = (
        [_string_id(token.lower()) for token in tokens],
        [_common_id(token[-3:]) for token in tokens],
        [_common_id(_shape(token)) for token in tokens],
    )
    vectors = []
    for ids, (table, seed) in zip(columns, tables, strict=True):
        rows = _four_hashes(np.array(ids, dtype=np.uint64), seed) % np.uint64(len(table))
        vectors.append(table[rows].sum(axis=0))
    return np.hstack(vectors)


def _shape(token: str) -> str:
    """Return spaCy's shape of a token: "Xxxxx-dd" for "Markov-16"."""
    if len(token) >= _LONG_TOKEN:
        return "LONG"
    if token.isascii() and token.isalpha() and token.islower():  # nearly every token
        return "x" * min(len(token), _LONGEST_RUN)
    runs = groupby(map(_kind, token))
    return "".join("".join(run)[:_LONGEST_RUN] for _, run in runs)


def _kind(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "d" if character.isdigit() else character


def _string_id(text: str) -> int:
    """Return spaCy's id: a fixed number for its own labels, or else MurmurHash64A with seed 1."""
    if text in _SYMBOLS:
        return _SYMBOLS[text]
    data = text.encode(errors="replace")
    whole = len(data) // 8 * 8
    state = 1 ^ len(data) * _MURMUR & _64_BITS
    for start in range(0, whole, 8):
        block = int.from_bytes(data[start : start + 8], "little") * _MURMUR & _64_BITS
        state = (state ^ (block ^ block >> 47) * _MURMUR) * _MURMUR & _64_BITS
    if whole < len(data):
        state = (state ^ int.from_bytes(data[whole:], "little")) * _MURMUR & _64_BITS
    state = (state ^ state >> 47) * _MURMUR & _64_BITS
    return state ^ state >> 47


_common_id = lru_cache(maxsize=2**14)(_string_id)


def _four_hashes(ids: Keys, seed: int) -> Keys:
    """Return the 32-bit quarters of each id's 128-bit MurmurHash3, as 4 rows by ids.

    They are the id's four rows in a table.
    """
    block = ids * np.uint64(0x87C37B91114253D5)
    block = (block << 31 | block >> 33) * np.uint64(0x4CF5AD432745937F)
    start = np.uint64(seed ^ ids.itemsize)
    low = (block ^ start) + start
    halves = np.stack([low, low + start])
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        halves = (halves ^ halves >> 33) * np.uint64(factor)
    halves ^= halves >> 33
    low = halves[0] + halves[1]
    high = low + halves[1]
    return np.stack([low & 0xFFFFFFFF, low >> 32, high & 0xFFFFFFFF, high >> 32])
