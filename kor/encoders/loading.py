"""The interface of an encoder, and the encoder that a name stands for."""

from collections.abc import Callable
from functools import cache

from kor.analysis import Analysis
from kor.arrays import Floats
from kor.encoders.static import static_vectors

STATIC = "static"
Encoder = Callable[[Analysis], Floats]
"""An encoder returns a matrix of the batch's words by its dimensions."""


@cache
def load_encoder(name: str = STATIC) -> Encoder:
    if name == STATIC:
        return static_vectors
    from kor.encoders.transformer import TransformerEncoder

    return TransformerEncoder(name)
