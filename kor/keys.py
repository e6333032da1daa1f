"""The keys of `kor.stems`, for whole arrays of word spans."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kor.arrays import Ints, Keys
from kor.stems import KEY_BASE

_INVERSE_BASE = pow(KEY_BASE, -1, 2**64)
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class SpanKeys:
    """Gives the `phrase_key` of any run of words in constant time, from prefix sums."""

    def __init__(self, word_keys: Keys) -> None:
        self._powers = np.cumprod(np.full(len(word_keys) + 1, KEY_BASE, dtype=np.uint64))
        inverses = np.cumprod(np.full(len(word_keys) + 1, _INVERSE_BASE, dtype=np.uint64))
        self._sums = np.zeros(len(word_keys) + 1, dtype=np.uint64)
        np.cumsum(word_keys * inverses[1:], out=self._sums[1:])

    def __call__(self, starts: Ints, ends: Ints) -> Keys:
        keys: Keys = (self._sums[ends] - self._sums[starts]) * self._powers[ends]
        return keys


def mix(*columns: NDArray[Any]) -> Keys:
    """One well-spread key for each row of the columns."""
    keys = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        keys = (keys + column.astype(np.uint64, copy=False) + np.uint64(1)) * _MIXER
        keys ^= keys >> np.uint64(29)
    return keys
