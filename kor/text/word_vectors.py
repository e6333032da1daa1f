"""The static word vectors that ship in the package."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kor.arrays import Floats, Keys, find
from kor.text.stems import word_key

VECTORS_PATH = Path(__file__).parents[1] / "data" / "vectors.npz"
WIDTH = 64
SCALE = 256


@dataclass(frozen=True, eq=False)
class WordVectors:
    """One vector a stem, times `SCALE`. Common words have short vectors, so they count for less."""

    keys: Keys
    """By stem, ascending."""
    vectors: NDArray[np.int8]
    """Stems by `WIDTH`."""

    def of(self, keys: Keys) -> Floats:
        rows = find(self.keys, keys)
        vectors = self.vectors[rows].astype(np.float32) / SCALE
        # An unknown word's 64 key bits give it a direction of its own: like itself and no other.
        unknown = keys[rows < 0].astype("<u8").view(np.uint8).reshape(-1, 8)
        vectors[rows < 0] = (np.unpackbits(unknown, axis=1) - 0.5) / 4
        return vectors

    def knows(self, word: str) -> bool:
        return bool(find(self.keys, np.array([word_key(word)], dtype=np.uint64))[0] >= 0)


@cache
def bundled_vectors() -> WordVectors:
    with np.load(VECTORS_PATH) as arrays:
        return WordVectors(arrays["keys"], arrays["vectors"])
