"""Part-of-speech tags and numeric entities, from the bundled tagger or any spaCy pipeline."""

import threading
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from citegraph.errors import ModelError
from kor.arrays import Bools, Ints
from kor.tagging.embedding import TAGGER_PATH

if TYPE_CHECKING:
    from kor.tagging.model import TaggerModel

BUNDLED = "bundled"
TAGS = (
    "other", "NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "VBG", "VBN", "VBD", "VB", "VBP",
    "VBZ", "RB", "CD", "FW", "DT", "IN", "CC", "TO", "PRP", "PRP$", "MD", "WDT",
)  # fmt: skip
NUMERIC_ENTITIES = {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}

_MAX_DOC_TOKENS = 2000
_DOCS_AT_ONCE = 32


def tag_numbers(*names: str) -> list[int]:
    return [TAGS.index(name) for name in names]


NOUNS = tag_numbers("NN", "NNS", "NNP", "NNPS")
ADJECTIVES = tag_numbers("JJ", "JJR", "JJS")


class Tagger(Protocol):
    name: str

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> tuple[Ints, Bools | None]:
        """Return, by token, its index in `TAGS` and whether it is part of a numeric entity.

        The second is None if the tagger cannot tell. `token` and `text` run over tokens too: they
        have each one's index in `tokens`, and the number of its text.
        """


@cache
def load_tagger(name: str = BUNDLED) -> Tagger:
    return BundledTagger() if name == BUNDLED else PipelineTagger(name)


class BundledTagger:
    """The small tagger that ships in the package. It does not mark numeric entities."""

    name = BUNDLED

    def __init__(self) -> None:
        self._lock = threading.Lock()

    @cached_property
    def _model(self) -> "TaggerModel":
        from kor.tagging.model import TaggerModel

        return TaggerModel(TAGGER_PATH)

    @cached_property
    def _numbers(self) -> Ints:
        return np.array([_tag_number(label) for label in self._model.labels])

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> tuple[Ints, Bools | None]:
        with self._lock:
            tags = self._numbers[self._model(tokens, token, text)]
        return tags, None


class PipelineTagger:
    """A private copy of an installed spaCy pipeline, given our tokens."""

    def __init__(self, name: str) -> None:
        import spacy

        self.name = name
        try:
            self._nlp = spacy.load(name, exclude=["parser", "lemmatizer", "attribute_ruler"])
        except (OSError, ValueError) as error:
            raise ModelError(
                f"no spaCy pipeline {name!r}; install it with `python -m spacy download {name}`"
            ) from error
        if "NN" not in self._nlp.pipe_labels.get("tagger", ()):
            raise ModelError(f"the spaCy pipeline {name!r} has no English part-of-speech tagger")

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> tuple[Ints, Bools | None]:
        from spacy.tokens import Doc

        texts = np.split(token, np.flatnonzero(np.diff(text)) + 1)
        untagged = (
            Doc(
                self._nlp.vocab,
                words=[tokens[index] for index in indexes[start : start + _MAX_DOC_TOKENS]],
            )
            for indexes in texts
            for start in range(0, len(indexes), _MAX_DOC_TOKENS)
        )
        docs = self._nlp.pipe(untagged, batch_size=_DOCS_AT_ONCE)
        pairs = [(tagged.tag_, tagged.ent_type_) for doc in docs for tagged in doc]
        tags = np.array([_tag_number(tag) for tag, _ in pairs], dtype=int)
        if not self._nlp.has_pipe("ner"):
            return tags, None
        return tags, np.array([entity in NUMERIC_ENTITIES for _, entity in pairs], dtype=bool)


def _tag_number(tag: str) -> int:
    return TAGS.index(tag) if tag in TAGS else 0
