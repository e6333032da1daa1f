"""Theme vectors: the encoder interface, and the static word vectors that ship in the package."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from kor.arrays import Floats, Keys, distinct, find
from kor.text.stems import word_key

if TYPE_CHECKING:
    from kor.analysis import Analysis

STATIC = "static"
VECTORS_PATH = Path(__file__).parents[1] / "data" / "vectors.npz"
WIDTH = 64
SCALE = 256


class Encoder(Protocol):
    def __call__(self, analysis: "Analysis") -> Floats:
        """One vector for each word of the batch."""


@dataclass(frozen=True, eq=False)
class StaticVectors:
    """One vector a stem, times `SCALE`. Common words have short vectors, so they count for less."""

    keys: Keys
    vectors: NDArray[np.int8]

    def __call__(self, analysis: "Analysis") -> Floats:
        first, word = distinct(analysis.key)
        return self.of(analysis.key[first]).take(word, axis=0)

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
def bundled_vectors() -> StaticVectors:
    with np.load(VECTORS_PATH) as arrays:
        return StaticVectors(arrays["keys"], arrays["vectors"])


@cache
def load_encoder(name: str = STATIC) -> Encoder:
    if name == STATIC:
        return bundled_vectors()
    from kor.encoders.transformer import ContextualEncoder

    return ContextualEncoder(name)
