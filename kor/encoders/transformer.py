"""Contextual theme vectors from a Hugging Face encoder, through spacy-transformers."""

import itertools
import threading
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc, Span
from thinc.api import NumpyOps, prefer_gpu

from citegraph.errors import ModelError
from kor.analysis import Analysis
from kor.arrays import Floats
from kor.text.words import MAX_WORD_LENGTH, mend

ALIASES = {"scibert": "allenai/scibert_scivocab_uncased"}
_WORDS_AT_ONCE = 2000
_MOST_PIECES = 512
_SPARE_PIECES = 8  # the tokenizer adds special ones


class TransformerEncoder:
    def __init__(self, name: str) -> None:
        if find_spec("spacy_transformers") is None:
            raise ModelError(
                "`encoder` needs the transformers extra: in a clone of kor-cite, run "
                '`pip install ".[transformers]"`'
            )
        from spacy_transformers.architectures import create_TransformerModel_v3
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()

        self._vocab = spacy.blank("xx").vocab
        self._lock = threading.Lock()
        prefer_gpu()
        self._model = create_TransformerModel_v3(
            ALIASES.get(name, name), self._windows, tokenizer_config={"use_fast": True}
        )
        try:
            self._model.initialize()
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise ModelError(f"cannot load the encoder {name!r}: {cause}") from error

    def __call__(self, analysis: Analysis) -> Floats:
        words = [
            mend(analysis.field_text(word)[start:end], analysis.language)[:MAX_WORD_LENGTH]
            for word, (start, end) in enumerate(zip(analysis.start, analysis.end, strict=True))
        ]
        bounds = analysis.paper_starts
        with self._lock:
            # One paper a call: padding to another paper's length would change the last digits.
            vectors = [
                self._encode(words[start : min(start + _WORDS_AT_ONCE, end)])
                for first, end in itertools.pairwise(bounds)
                for start in range(first, end, _WORDS_AT_ONCE)
            ]
        return np.concatenate(vectors) if vectors else np.zeros((0, 1), dtype=np.float32)

    def _encode(self, words: list[str]) -> Floats:
        """Return a matrix of words by dimensions. Each word is the mean of its word pieces."""
        data = self._model.predict([Doc(self._vocab, words=words)]).doc_data[0]
        as_array: Any = NumpyOps().asarray
        hidden = as_array(data.model_output.last_hidden_state)
        pieces = hidden.reshape(-1, hidden.shape[-1])[as_array(data.align.dataXd).ravel()]
        lengths = as_array(data.align.lengths)
        vectors = np.zeros((len(words), pieces.shape[1]), dtype=np.float32)
        np.add.at(vectors, np.repeat(np.arange(len(words)), lengths), pieces)
        vectors /= np.maximum(lengths, 1)[:, None]
        return vectors

    def _windows(self, docs: Iterable[Doc]) -> list[list[Span]]:
        return [list(self._fitting_spans(doc)) for doc in docs]

    def _fitting_spans(self, doc: Doc) -> Iterator[Span]:
        """Yield spans measured in word pieces, so that the encoder truncates none of them."""
        tokenizer = self._model.tokenizer
        room = min(tokenizer.model_max_length, _MOST_PIECES) - _SPARE_PIECES
        words = [f" {token.text}" for token in doc]
        sizes = np.cumsum(
            [len(ids) for ids in tokenizer(words, add_special_tokens=False).input_ids]
        )
        start = 0
        while start < len(doc):
            used = sizes[start - 1] if start else 0
            end = max(start + 1, int(np.searchsorted(sizes, used + room, side="right")))
            yield doc[start:end]
            start = end
