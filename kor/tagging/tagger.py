"""Part-of-speech tags and numeric entities, from the bundled tagger or any spaCy pipeline."""

import threading
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from citegraph.errors import ModelError
from kor.arrays import Bools, Ints
from kor.tagging.embedding import TAGGER_PATH

if TYPE_CHECKING:
    from spacy.tokens import Token

    from kor.tagging.model import TaggerModel

BUNDLED = "bundled"
TAGS = (
    "other", "NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "VBG", "VBN", "VBD", "VB", "VBP",
    "VBZ", "RB", "CD", "FW", "DT", "IN", "CC", "TO", "PRP", "PRP$", "MD", "WDT",
)  # fmt: skip
NUMERIC_ENTITIES = {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}
# Universal tags (universaldependencies.org/u/pos), as the nearest of the Penn Treebank's.
_PENN_TAGS = {
    "NOUN": "NN", "PROPN": "NNP", "ADJ": "JJ", "VERB": "VB", "AUX": "MD", "ADV": "RB", "NUM": "CD",
    "X": "FW", "DET": "DT", "ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "PRON": "PRP",
}  # fmt: skip
_MANY_LANGUAGES = "xx"
_SPACY_CODES = {"no": "nb", "nn": "nb"}

_MAX_DOC_TOKENS = 2000
_DOCS_AT_ONCE = 32


def tag_numbers(*names: str) -> list[int]:
    return [TAGS.index(name) for name in names]


NOUNS = tag_numbers("NN", "NNS", "NNP", "NNPS")
ADJECTIVES = tag_numbers("JJ", "JJR", "JJS")


class Tagger(Protocol):
    name: str

    def knows(self, code: str) -> bool:
        """Tell whether it tags the language with this ISO 639-1 code."""

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> tuple[Ints, Bools | None]:
        """Return, by token, its index in `TAGS` and whether it is part of a numeric entity.

        The second is None if the tagger cannot tell. `token` and `text` run over tokens too: they
        have each one's index in `tokens`, and the number of its text.
        """


@cache
def load_tagger(name: str = BUNDLED) -> Tagger:
    return BundledTagger() if name == BUNDLED else PipelineTagger(name)


def tagger_for(name: str, code: str) -> Tagger:
    """Return the named tagger if it knows the language, and else the bundled one."""
    tagger = load_tagger(name)
    return tagger if tagger.knows(code) else load_tagger(BUNDLED)


class BundledTagger:
    """The small tagger that ships in the package. It does not mark numeric entities."""

    name = BUNDLED

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def knows(self, code: str) -> bool:
        return code == "en"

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
            self._nlp = spacy.load(name, exclude=["parser", "lemmatizer"])
        except (OSError, ValueError) as error:
            raise ModelError(
                f"no spaCy pipeline {name!r}; install it with `python -m spacy download {name}`"
            ) from error
        # Other treebanks have an "NN" too, but differ in their other tags.
        self._has_penn_tags = self._nlp.lang == "en" and "NN" in self._labels("tagger")
        if self._has_penn_tags and self._nlp.has_pipe("attribute_ruler"):
            self._nlp.remove_pipe("attribute_ruler")
        if not (self._has_penn_tags or self._has_universal_tags()):
            raise ModelError(
                f"the spaCy pipeline {name!r} has no part-of-speech tagger, with universal tags or "
                "the Penn Treebank's"
            )

    def knows(self, code: str) -> bool:
        return self._nlp.lang in (_SPACY_CODES.get(code, code), _MANY_LANGUAGES)

    def _labels(self, component: str) -> Sequence[str]:
        return self._nlp.pipe_labels.get(component, ())

    def _has_universal_tags(self) -> bool:
        """Tell whether a component predicts them, or rules make them from a treebank's own."""
        labels = (*self._labels("tagger"), *self._labels("morphologizer"))
        if any(label == "NOUN" or "POS=NOUN" in label for label in labels):
            return True
        if not self._nlp.has_pipe("attribute_ruler"):
            return False
        ruler: Any = self._nlp.get_pipe("attribute_ruler")
        return any(name.upper() == "POS" for rule in ruler.patterns for name in rule["attrs"])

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
        pairs = [(self._penn_tag(tagged), tagged.ent_type_) for doc in docs for tagged in doc]
        tags = np.array([_tag_number(tag) for tag, _ in pairs], dtype=int)
        # Only the English pipelines count numbers and dates among their entities.
        if not (self._has_penn_tags and self._nlp.has_pipe("ner")):
            return tags, None
        return tags, np.array([entity in NUMERIC_ENTITIES for _, entity in pairs], dtype=bool)

    def _penn_tag(self, token: "Token") -> str:
        if self._has_penn_tags:
            return token.tag_
        return _PENN_TAGS.get(token.pos_ or token.tag_, TAGS[0])


def _tag_number(tag: str) -> int:
    return TAGS.index(tag) if tag in TAGS else 0
