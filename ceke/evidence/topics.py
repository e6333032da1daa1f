"""How well a phrase suits a paper's topic, whether or not the paper says it.

Each common word and keyword has a vector. A paper's vector is the sum of those that it says, and a
phrase's is its own plus the mean of its words'. Their product, with the phrase's bias, is the log
odds that the authors of such a paper choose the phrase without saying it. `training/topics.py`
learns them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ceke.bundled import DATA, packed_keys, unpacked_keys
from ceke.columns import Columns
from kor.arrays import Floats, Ints, Keys, group_min, row_dots, unit_rows
from kor.candidates import Candidates
from kor.frequencies import short_keys
from kor.text.keys import SpreadIndex

TOPICS_PATH = DATA / "topics.npz"
_TITLE_WEIGHT = 1.5


def mention_weights(phrases: Candidates) -> Floats:
    """Return, by candidate, how much it counts towards its paper's topic."""
    weights: Floats = (
        np.sqrt(phrases.counts) + _TITLE_WEIGHT * phrases.analysis.in_title[phrases.start]
    )
    return weights


@dataclass(frozen=True, eq=False)
class Topics:
    """Each array but `keys` has one row a word or keyword, and a last one for unknown keys."""

    keys: NDArray[np.uint32]
    """Ascending."""
    vectors: NDArray[np.int8]
    """Rows by dimensions, in whole steps."""
    importance: Floats
    """How much a mention of it says about a paper."""
    bias: Floats
    scale: float
    """The log odds that one step adds, in the direction of the paper's vector."""

    def of_papers(self, phrases: Candidates) -> Floats:
        """Return papers by dimensions: the direction of the topic of each paper's text."""
        weights = mention_weights(phrases) * self.importance_of(phrases.key)
        return self.directions(phrases.paper, phrases.key, weights, phrases.paper_count)

    def importance_of(self, keys: Keys) -> Floats:
        return self.importance[self._index(short_keys(keys))]

    def directions(self, paper: Ints, keys: Keys, weights: Floats, papers: int) -> Floats:
        """Return papers by dimensions: the direction of the weighted sum of each one's phrases."""
        rows = self._index(short_keys(keys))
        known = np.flatnonzero(rows >= 0)
        known = known[np.argsort(paper[known], kind="stable")]
        firsts = np.searchsorted(paper[known], np.arange(papers + 1))
        entries = weights[known].astype(np.float32), np.arange(len(known)), firsts
        mentions = sparse.csr_array(entries, (papers, len(known)))
        return unit_rows(mentions @ self.vectors[rows[known]].astype(np.float32))

    def of_phrases(self, keys: Keys, words: Keys) -> Floats:
        """Return phrases by dimensions. `words` is phrases by word keys, padded with 0."""
        phrase, place = np.nonzero(words)
        lengths = np.bincount(phrase, minlength=len(keys))
        word_vectors = self.vectors[self._index(short_keys(words[phrase, place]))]
        sums = np.add.reduceat(word_vectors, lengths.cumsum() - lengths, dtype=np.float32)
        vectors: Floats = self.vectors[self._index(short_keys(keys))] + sums / lengths[
            :, None
        ].astype(np.float32)
        return self.scale * vectors

    def features(self, paper_vectors: Floats, paper: Ints, keys: Keys, words: Keys) -> Columns:
        """Describe how each phrase suits its paper, as a whole and word by word."""
        rows = self._index(short_keys(keys))
        phrase, place = np.nonzero(words)
        word_rows = self._index(short_keys(words[phrase, place]))
        of_word = self._match(paper_vectors[paper[phrase]], word_rows)
        by_words = np.bincount(phrase, of_word, len(keys)) / np.count_nonzero(words, axis=1)
        match = by_words + self._match(paper_vectors[paper], rows)
        return {
            "topic": match,
            "topic.log odds": match + self.bias[rows],
            "topic.of words": by_words,
            "topic.worst word": group_min(phrase, of_word, len(keys), np.inf),
        }

    def _match(self, paper_vectors: Floats, rows: Ints) -> Floats:
        return self.scale * row_dots(paper_vectors, self.vectors[rows].astype(np.float32))

    @cached_property
    def _index(self) -> SpreadIndex:
        return SpreadIndex(self.keys)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "keys": packed_keys(self.keys),
            "vectors": self.vectors,
            "importance": self.importance.astype(np.float16),
            "bias": self.bias.astype(np.float16),
            "scale": np.array(self.scale),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Topics":
        importance, bias = (arrays[name].astype(np.float32) for name in ("importance", "bias"))
        keys = unpacked_keys(arrays["keys"])
        return cls(keys, arrays["vectors"], importance, bias, float(arrays["scale"]))


@cache
def bundled_topics() -> Topics:
    with np.load(TOPICS_PATH) as arrays:
        return Topics.from_arrays(arrays)
