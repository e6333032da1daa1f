"""Part-of-speech tags and numeric entities, from the bundled tagger or any spaCy pipeline."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol, cast

import numpy as np
import spacy
from spacy.attrs import LOWER, SHAPE, SUFFIX
from spacy.lang.lex_attrs import LEX_ATTRS
from spacy.pipeline import Tagger as TaggerPipe
from spacy.tokens import Doc
from spacy.vocab import Vocab

from citegraph.errors import ModelError
from kor.arrays import Bools, Ints

BUNDLED = "bundled"
TAGGER_PATH = Path(__file__).parent / "data" / "tagger"
TAGS = (
    "other", "NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "VBG", "VBN", "VBD", "VB", "VBP",
    "VBZ", "RB", "CD", "FW", "DT", "IN", "CC", "TO", "PRP", "PRP$", "MD", "WDT",
)  # fmt: skip
NUMERIC_ENTITIES = {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}

_MAX_DOC_TOKENS = 2000
_DOCS_AT_ONCE = 32
_MAX_VOCABULARY = 100_000
_NUMBER_WORDS = frozenset(
    """first second third fourth fifth sixth seventh eighth ninth tenth half dozens hundreds
    thousands millions billions today yesterday tomorrow decades january february april june july
    august september october november december monday tuesday wednesday thursday friday saturday
    sunday""".split()  # noqa: SIM905
)
_UNITS = frozenset(
    """ms seconds second min minutes minute h hours hour days day weeks week months month years
    year decade century centuries percent dollars euros nm mm cm km meters metres miles mg g kg ml
    µg μg µm μm kb mb gb tb hz khz mhz ghz db""".split()  # noqa: SIM905
)
_COUNTING_WORDS = frozenset({"recent", "last", "past", "next", "few", "several", "many"})


def tag_numbers(*names: str) -> list[int]:
    return [TAGS.index(name) for name in names]


NOUNS = tag_numbers("NN", "NNS", "NNP", "NNPS")
ADJECTIVES = tag_numbers("JJ", "JJR", "JJS")


class Tagger(Protocol):
    name: str

    def __call__(self, texts: Sequence[Sequence[str]]) -> tuple[Ints, Bools]:
        """For every token: its index in `TAGS`, and whether it is part of a numeric entity."""


@cache
def load_tagger(name: str = BUNDLED) -> Tagger:
    return BundledTagger() if name == BUNDLED else PipelineTagger(name)


class BundledTagger:
    """The small tagger that ships in the package. It finds numeric entities by rule."""

    name = BUNDLED

    def __init__(self) -> None:
        nlp = spacy.load(TAGGER_PATH, exclude=["vocab", "tokenizer"])
        self._pipe = cast(TaggerPipe, nlp.get_pipe("tagger"))
        self._numbers = np.array([_tag_number(label) for label in self._pipe.labels])
        self._vocab = _lean_vocab()
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[Sequence[str]]) -> tuple[Ints, Bools]:
        with self._lock:
            if len(self._vocab) > _MAX_VOCABULARY:
                self._vocab = _lean_vocab()  # spaCy never forgets a word by itself
            guesses = [
                scores.argmax(axis=1)
                for docs in spacy.util.minibatch(_docs(self._vocab, texts), _DOCS_AT_ONCE)
                for scores in self._pipe.model.predict(docs)
            ]
        tags = self._numbers[np.concatenate(guesses)] if guesses else np.zeros(0, dtype=int)
        return tags, _numeric_by_rule(texts, tags)


class PipelineTagger:
    """A private copy of an installed spaCy pipeline, given our tokens."""

    def __init__(self, name: str) -> None:
        self.name = name
        try:
            self._nlp = spacy.load(name, exclude=["parser", "lemmatizer", "attribute_ruler"])
        except (OSError, ValueError) as error:
            raise ModelError(
                f"no spaCy pipeline {name!r}; install it with `python -m spacy download {name}`"
            ) from error
        if "NN" not in self._nlp.pipe_labels.get("tagger", ()):
            raise ModelError(f"the spaCy pipeline {name!r} has no English part-of-speech tagger")

    def __call__(self, texts: Sequence[Sequence[str]]) -> tuple[Ints, Bools]:
        docs = self._nlp.pipe(_docs(self._nlp.vocab, texts), batch_size=_DOCS_AT_ONCE)
        pairs = [(token.tag_, token.ent_type_) for doc in docs for token in doc]
        tags = np.array([_tag_number(tag) for tag, _ in pairs], dtype=int)
        if not self._nlp.has_pipe("ner"):
            return tags, _numeric_by_rule(texts, tags)
        return tags, np.array([entity in NUMERIC_ENTITIES for _, entity in pairs], dtype=bool)


def _tag_number(tag: str) -> int:
    return TAGS.index(tag) if tag in TAGS else 0


def _lean_vocab() -> Vocab:
    """Computes only the attributes that the tagger reads, which halves the cost of a new word."""
    return Vocab(lex_attr_getters={name: LEX_ATTRS[name] for name in (LOWER, SUFFIX, SHAPE)})


def _docs(vocab: Vocab, texts: Sequence[Sequence[str]]) -> Iterator[Doc]:
    return (
        Doc(vocab, words=list(tokens[start : start + _MAX_DOC_TOKENS]))
        for tokens in texts
        for start in range(0, len(tokens), _MAX_DOC_TOKENS)
    )


def _numeric_by_rule(texts: Sequence[Sequence[str]], tags: Ints) -> Bools:
    tokens = [token.lower() for text in texts for token in text]

    def among(words: frozenset[str]) -> Bools:
        return np.fromiter(map(words.__contains__, tokens), dtype=bool, count=len(tokens))

    numeric: Bools = (tags == TAGS.index("CD")) | among(_NUMBER_WORDS)
    counts = numeric | among(_COUNTING_WORDS)
    ends = np.cumsum([len(text) for text in texts if text], dtype=int) - 1
    counts[ends] = False
    quantity = counts[:-1] & among(_UNITS)[1:]
    numeric[:-1] |= quantity
    numeric[1:] |= quantity
    return numeric
