"""The static word vectors that ship in the package."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kor.arrays import Floats, Keys, find
from kor.text.language import Language

WIDTH = 64
SCALE = 256


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Holds a vector a stem, times `SCALE`. Common words have short ones, and count for less."""

    keys: Keys
    """By stem: its key, ascending."""
    vectors: NDArray[np.int8]
    """Stems by `WIDTH`."""

    def of(self, keys: Keys) -> Floats:
        """Return a matrix of these keys by `WIDTH`."""
        rows = find(self.keys, keys)
        vectors = self.vectors[rows].astype(np.float32) / SCALE
        # An unknown word's 64 key bits give it a direction of its own: like itself and no other.
        unknown = keys[rows < 0].astype("<u8").view(np.uint8).reshape(-1, 8)
        vectors[rows < 0] = (np.unpackbits(unknown, axis=1) - 0.5) / 4
        return vectors

    def has(self, key: int) -> bool:
        return bool(find(self.keys, np.array([key], dtype=np.uint64))[0] >= 0)


@cache
def bundled_vectors(language: Language) -> WordVectors:
    """Load the language's vectors. If it has none, every word is unknown."""
    if language.vectors_path is None:
        # `of` reads the last row for an unknown word, and then overwrites what it read.
        return WordVectors(np.zeros(0, dtype=np.uint64), np.zeros((1, WIDTH), dtype=np.int8))
    with np.load(language.vectors_path) as arrays:
        return WordVectors(arrays["keys"], arrays["vectors"])
