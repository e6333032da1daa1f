"""Run the bundled spaCy tagger's network several times faster than spaCy does, with the same tags.

A token's embedding depends only on its spelling, so spaCy computes it once for each distinct
token. The two convolutions and the output layer are three matrix products.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import spacy
from spacy.attrs import LOWER, SHAPE, SUFFIX
from spacy.lang.lex_attrs import LEX_ATTRS
from spacy.pipeline import Tagger
from spacy.tokens import Doc
from spacy.vocab import Vocab

from kor.arrays import Floats, Ints

_MAX_KNOWN_TOKENS = 100_000
_ROWS_AT_ONCE = 1024  # stays in the processor's cache


class TaggerNetwork:
    def __init__(self, path: Path) -> None:
        pipe = cast(Tagger, spacy.load(path, exclude=["vocab", "tokenizer"]).get_pipe("tagger"))
        self.labels: Sequence[str] = pipe.labels
        tok2vec, softmax = pipe.model.get_ref("tok2vec"), pipe.model.get_ref("softmax")
        self._embed = tok2vec.get_ref("embed")
        layers = list(tok2vec.get_ref("encode").walk(order="dfs_pre"))
        maxouts, norms = (
            [one for one in layers if one.name == name] for name in ("maxout", "layernorm")
        )
        self._convolutions = [_Convolution(*pair) for pair in zip(maxouts, norms, strict=True)]
        self._weights, self._bias = (
            np.asarray(softmax.get_param("W")).T,
            np.asarray(softmax.get_param("b")),
        )
        # Row 0 is the padding between texts. Untouched rows take no memory.
        self._table = np.zeros((_MAX_KNOWN_TOKENS, len(self._weights)), dtype=np.float32)
        self._rows = {"": 0}

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> Ints:
        """The label of each `tokens[token[i]]`, which is in text number `text[i]`."""
        reach = len(self._convolutions)
        places = np.arange(len(token)) + reach * (text + 1)
        stream = np.zeros(int(places.max(initial=0)) + reach + 1, dtype=np.intp)
        stream[places] = token + 1
        embedded = self._embedded(["", *tokens])
        labels: Ints = np.zeros(len(stream), dtype=np.intp)
        for start in range(0, len(stream) - 2 * reach, _ROWS_AT_ONCE):
            vectors = embedded[stream[start : start + _ROWS_AT_ONCE + 2 * reach]]
            for convolution in self._convolutions:
                vectors = convolution(vectors)
            scores = vectors @ self._weights + self._bias
            labels[start + reach : start + reach + len(scores)] = scores.argmax(axis=1)
        return labels.take(places)

    def _embedded(self, tokens: Sequence[str]) -> Floats:
        new = [token for token in dict.fromkeys(tokens) if token not in self._rows]
        if len(self._rows) + len(new) > len(self._table):
            new = list(dict.fromkeys(filter(None, tokens)))
            self._rows = {"": 0}
            self._table = np.zeros(
                (max(_MAX_KNOWN_TOKENS, len(new) + 1), self._table.shape[1]), np.float32
            )
        if new:
            # A vocabulary of its own each time, since spaCy's never forget a word.
            vocab = Vocab(
                lex_attr_getters={name: LEX_ATTRS[name] for name in (LOWER, SUFFIX, SHAPE)}
            )
            rows = range(len(self._rows), len(self._rows) + len(new))
            self._table[rows.start : rows.stop] = self._embed.predict([Doc(vocab, words=new)])[0]
            self._rows.update(zip(new, rows, strict=True))
        return self._table[[self._rows[token] for token in tokens]]


class _Convolution:
    """One layer of spaCy's `MaxoutWindowEncoder`. It gives a row fewer at each end."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        self._weights = np.ascontiguousarray(maxout.get_param("W").transpose(1, 2, 0))
        self._bias = maxout.get_param("b").T[:, None, :]
        self._gain, self._shift = norm.get_param("G"), norm.get_param("b")

    def __call__(self, vectors: Floats) -> Floats:
        pieces = np.hstack([vectors[:-2], vectors[1:-1], vectors[2:]]) @ self._weights
        pieces += self._bias
        best: Floats = pieces.max(axis=0)
        width = best.shape[1]
        best -= np.einsum("ij->i", best)[:, None] / width
        best *= (np.einsum("ij,ij->i", best, best)[:, None] / width + 1e-8) ** -0.5
        best *= self._gain
        best += self._shift
        best += vectors[1:-1]
        return best
