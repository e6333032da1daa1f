"""Run the span scorer in NumPy. `training/scorer/layers.py` is its PyTorch twin.

Four convolutions give each word a vector. An occurrence is its first word, its last and the mean
of all; a candidate is the mean of its occurrences, with its columns.

Activations are whole numbers of 1/`UNIT`, and weights lie on a grid too. Every sum of products is
then exact, in whatever order BLAS adds, and a paper's scores do not depend on its batch.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ceke.columns import group_of
from ceke.scorer.inputs import TRAIT_VALUES, TRAITS, VOCABULARIES, Inputs, Vocabulary
from kor.arrays import Floats, Ints, ranges
from kor.candidates import Candidates

DILATIONS = (1, 1, 2, 4)
UNIT, WEIGHT_GRID, TABLE_GRID = 128, 1024, 64
_WORDS_AT_ONCE = 2000  # stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Scores:
    log_odds: Floats
    """By candidate."""
    word_class: Ints
    """By word: one of `word_classes`."""
    pooled: Floats
    """Candidates by width: what its words and their surroundings came to."""


@dataclass(frozen=True, eq=False)
class Scorer:
    arrays: Mapping[str, NDArray[Any]]

    @cached_property
    def vocabularies(self) -> dict[str, Vocabulary]:
        return {name: Vocabulary(self.arrays[f"vocabulary.{name}"]) for name in VOCABULARIES}

    def __call__(self, inputs: Inputs) -> Scores:
        phrases, analysis = inputs.phrases, inputs.phrases.analysis
        lengths = phrases.ends - phrases.starts
        table_rows = np.hstack([inputs.numbers, inputs.traits]).astype(np.int32) + self._offsets
        word_class = np.zeros(len(analysis), dtype=np.intp)
        log_odds = np.zeros(len(phrases))
        pooled = np.zeros((len(phrases), len(self.arrays["pooled.bias"])), np.float32)
        values = _whole(inputs.values * UNIT)
        for first_paper, words, candidates, occurrences in _chunks(phrases):
            paper = analysis.paper[words] - first_paper
            vectors = self._words(table_rows[words], inputs.word_values[words], paper)
            word_class[words] = self._layer("classes", vectors).argmax(axis=1)
            starts = phrases.starts[occurrences] - words.start
            spans = self._occurrences(vectors, starts, lengths[occurrences])
            owner = phrases.owner[occurrences] - candidates.start
            pooled[candidates] = _means(spans, owner, candidates.stop - candidates.start)
            log_odds[candidates] = self._log_odds(pooled[candidates], values[candidates])
        return Scores(log_odds, word_class, pooled)

    def effects(self, inputs: Inputs, scores: Scores, rows: Ints) -> dict[str, Floats]:
        """Return how far each group of inputs moved these candidates, against its usual values."""
        pooled, values = scores.pooled[rows], _whole(inputs.values[rows] * UNIT)
        groups = np.array([group_of(name) for name in inputs.columns])

        def moved(pooled: Floats, values: Floats) -> Floats:
            effect: Floats = scores.log_odds[rows] - self._log_odds(pooled, values)
            return effect

        effects = {
            str(group): moved(
                pooled, np.where(groups == group, self.arrays["usual.values"], values)
            )
            for group in dict.fromkeys(groups)
        }
        effects["surroundings"] = moved(
            np.tile(self.arrays["usual.pooled"], (len(rows), 1)), values
        )
        return effects

    def _words(self, rows: Ints, values: Floats, paper: Ints) -> Floats:
        """Return words by width. `rows` gives, for each word, the rows of the table to add up."""
        size, width = rows.shape
        bounds = np.arange(0, rows.size + 1, width, dtype=np.int32)
        picks = sparse.csr_array(
            (np.ones(rows.size, np.float32), rows.ravel(), bounds), (size, len(self._table))
        )
        words: Floats = picks @ self._table + _whole(
            self._layer("word_values", _whole(values * UNIT))
        )
        for number, reach in enumerate(DILATIONS):
            if number == len(DILATIONS) - 1:
                words += _whole(self._layer("paper", _means(words, paper, paper[-1] + 1)))[paper]
            before, summed, after = words @ self._taps[number]
            # No word hears from a word of another paper.
            crossing = np.flatnonzero(paper[reach:] != paper[:-reach])
            before[crossing] = after[crossing + reach] = 0
            summed[reach:] += before[:-reach]
            summed[:-reach] += after[reach:]
            summed += self._floats[f"convolutions.{number}.bias"]
            words += _active(summed)
        return words

    def _occurrences(self, words: Floats, starts: Ints, lengths: Ints) -> Floats:
        """Return occurrences by width.

        Each word has three vectors: as a first word, as a last word, and as any word. An occurrence
        adds its first word's first, its last word's second, and the mean of its words' third.
        """
        parts = self._layer("spans", words).reshape(3 * len(words), -1)
        bounds = np.append(0, np.cumsum(lengths + 2))
        # Each occurrence gets two spare entries before its words, for its first and its last.
        occurrence, word = ranges(starts - 2, starts + lengths)
        columns, weights = 3 * word + 2, (1 / lengths).astype(np.float32)[occurrence]
        columns[bounds[:-1]], columns[bounds[:-1] + 1] = 3 * starts, 3 * (starts + lengths) - 2
        weights[bounds[:-1]] = weights[bounds[:-1] + 1] = 1
        return _active(
            sparse.csr_array((weights, columns, bounds), (len(starts), len(parts))) @ parts
        )

    def _log_odds(self, pooled: Floats, values: Floats) -> Floats:
        hidden = self._layer("pooled", pooled)
        hidden += self._layer("columns", values)
        _active(hidden)
        hidden += _active(self._layer("hidden", hidden))
        return self._layer("output", hidden)[:, 0] / UNIT

    def _layer(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self._floats[f"{name}.weight"]
        outputs += self._floats[f"{name}.bias"]
        return outputs

    @cached_property
    def _floats(self) -> dict[str, Floats]:
        scales = {"weight": 1 / WEIGHT_GRID, "bias": 1}
        return {
            name: np.ascontiguousarray(array.T * scale, dtype=np.float32)
            for name, array in self.arrays.items()
            if (scale := scales.get(name.rpartition(".")[2]))
        }

    @cached_property
    def _taps(self) -> list[Floats]:
        """For each convolution: (the word before, itself, the word after) by inputs by outputs."""
        layers = (self._floats[f"convolutions.{number}.weight"] for number in range(len(DILATIONS)))
        return [weights.reshape(3, -1, weights.shape[1]) for weights in layers]

    @cached_property
    def _table(self) -> Floats:
        return self.arrays["table"].astype(np.float32) * np.float32(UNIT / TABLE_GRID)

    @cached_property
    def _offsets(self) -> Ints:
        """The first row of the table for each vocabulary, and then for each trait."""
        sizes = [len(vocabulary.keys) + 1 for vocabulary in self.vocabularies.values()]
        sizes += [TRAIT_VALUES] * TRAITS
        return np.cumsum([0, *sizes[:-1]], dtype=np.int32)


class _Chunk(NamedTuple):
    """Some whole papers of a batch, and the part that they take of each kind of array."""

    first_paper: int
    words: slice
    candidates: slice
    occurrences: slice


def _chunks(phrases: Candidates) -> Iterator[_Chunk]:
    """Cut a batch between papers, about every `_WORDS_AT_ONCE`. Skip a part with no candidate."""
    paper_starts = phrases.analysis.paper_starts
    first_papers = np.flatnonzero(np.diff(paper_starts[:-1] // _WORDS_AT_ONCE, prepend=-1))
    word_bounds = np.append(paper_starts[first_papers], paper_starts[-1])
    for first_paper, words, candidates, occurrences in zip(
        first_papers.tolist(),
        _slices(word_bounds),
        _slices(np.searchsorted(phrases.start, word_bounds)),
        _slices(np.searchsorted(phrases.starts, word_bounds)),
        strict=True,
    ):
        if candidates.start < candidates.stop:
            yield _Chunk(first_paper, words, candidates, occurrences)


def _slices(bounds: Ints) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(bounds.tolist())]


def _whole(values: Floats) -> Floats:
    """Round to whole numbers, in place."""
    return np.rint(values, out=values).astype(np.float32, copy=False)


def _active(values: Floats) -> Floats:
    """Apply a ReLU and round, in place."""
    return _whole(np.maximum(values, 0, out=values))


def _means(rows: Floats, groups: Ints, size: int) -> Floats:
    """Return the rounded mean of the rows in each of `size` groups."""
    members = np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1)
    sums: Floats = sparse.csc_array(members, (size, len(groups))) @ rows
    sums /= np.maximum(np.bincount(groups, minlength=size), 1).astype(np.float32)[:, None]
    return _whole(sums)
