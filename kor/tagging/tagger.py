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
    from kor.tagging.network import TaggerNetwork

BUNDLED = "bundled"
TAGS = (
    "other", "NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "VBG", "VBN", "VBD", "VB", "VBP",
    "VBZ", "RB", "CD", "FW", "DT", "IN", "CC", "TO", "PRP", "PRP$", "MD", "WDT",
)  # fmt: skip
NUMERIC_ENTITIES = {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}

_MAX_DOC_TOKENS = 2000
_DOCS_AT_ONCE = 32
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

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> tuple[Ints, Bools]:
        """For each `tokens[token[i]]`, which is in text number `text[i]`: its index in `TAGS`, and
        whether it is part of a numeric entity."""


@cache
def load_tagger(name: str = BUNDLED) -> Tagger:
    return BundledTagger() if name == BUNDLED else PipelineTagger(name)


class BundledTagger:
    """The small tagger that ships in the package. It finds numeric entities by rule."""

    name = BUNDLED

    def __init__(self) -> None:
        self._lock = threading.Lock()

    @cached_property
    def _network(self) -> "TaggerNetwork":
        from kor.tagging.network import TaggerNetwork

        return TaggerNetwork(TAGGER_PATH)

    @cached_property
    def _numbers(self) -> Ints:
        return np.array([_tag_number(label) for label in self._network.labels])

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> tuple[Ints, Bools]:
        with self._lock:
            tags = self._numbers[self._network(tokens, token, text)]
        return tags, _numeric_by_rule(tokens, token, text, tags)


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

    def __call__(self, tokens: Sequence[str], token: Ints, text: Ints) -> tuple[Ints, Bools]:
        from spacy.tokens import Doc

        texts = np.split(token, np.flatnonzero(np.diff(text)) + 1)
        untagged = (
            Doc(self._nlp.vocab, words=[tokens[at] for at in own[start : start + _MAX_DOC_TOKENS]])
            for own in texts
            for start in range(0, len(own), _MAX_DOC_TOKENS)
        )
        docs = self._nlp.pipe(untagged, batch_size=_DOCS_AT_ONCE)
        pairs = [(one.tag_, one.ent_type_) for doc in docs for one in doc]
        tags = np.array([_tag_number(tag) for tag, _ in pairs], dtype=int)
        if not self._nlp.has_pipe("ner"):
            return tags, _numeric_by_rule(tokens, token, text, tags)
        return tags, np.array([entity in NUMERIC_ENTITIES for _, entity in pairs], dtype=bool)


def _tag_number(tag: str) -> int:
    return TAGS.index(tag) if tag in TAGS else 0


def _numeric_by_rule(tokens: Sequence[str], token: Ints, text: Ints, tags: Ints) -> Bools:
    lower = list(map(str.lower, tokens))

    def among(words: frozenset[str]) -> Bools:
        return np.fromiter(map(words.__contains__, lower), dtype=bool, count=len(lower))[token]

    numeric: Bools = (tags == TAGS.index("CD")) | among(_NUMBER_WORDS)
    counts = numeric | among(_COUNTING_WORDS)
    quantity = counts[:-1] & among(_UNITS)[1:] & (text[:-1] == text[1:])
    numeric[:-1] |= quantity
    numeric[1:] |= quantity
    return numeric
