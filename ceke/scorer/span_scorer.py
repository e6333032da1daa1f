"""Run the span scorer in NumPy. `training/scorer/layers.py` is its PyTorch twin.

Four convolutions give each word a vector. An occurrence is its first word, its last and the mean
of all; a candidate is the mean of its occurrences, with its columns.

Activations are whole numbers of 1/`UNIT`, and weights lie on a grid too. Every sum of products is
then exact, in whatever order BLAS adds, and a paper's scores do not depend on its batch.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ceke.scorer.inputs import TRAIT_VALUES, TRAITS, VOCABULARIES, Inputs, Vocabulary
from kor.arrays import Floats, Ints, ranges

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
        starts, lengths = phrases.starts, phrases.ends - phrases.starts
        rows = np.hstack([inputs.numbers, inputs.traits]).astype(np.int32) + self._offsets
        bounds = analysis.paper_starts
        cuts = np.append(
            np.flatnonzero(np.diff(bounds[:-1] // _WORDS_AT_ONCE, prepend=-1)), len(bounds) - 1
        )
        row_bounds, span_bounds = (
            np.searchsorted(phrases.start, bounds[cuts]),
            np.searchsorted(starts, bounds[cuts]),
        )
        word_class = np.zeros(len(analysis), dtype=np.intp)
        log_odds = np.zeros(len(phrases))
        pooled = np.zeros((len(phrases), len(self.arrays["pooled.bias"])), np.float32)
        values = _whole(inputs.values * UNIT)
        for papers, own, spans in zip(
            *(pairwise(one.tolist()) for one in (cuts, row_bounds, span_bounds)), strict=True
        ):
            first, last = int(bounds[papers[0]]), int(bounds[papers[1]])
            if own[0] == own[1]:
                continue
            words = self._words(
                rows[first:last],
                inputs.word_values[first:last],
                analysis.paper[first:last] - papers[0],
            )
            word_class[first:last] = self._layer("classes", words).argmax(axis=1)
            at, among = slice(*spans), slice(*own)
            occurrences = self._occurrences(words, starts[at] - first, lengths[at])
            pooled[among] = _means(occurrences, phrases.owner[at] - own[0], own[1] - own[0])
            log_odds[among] = self._log_odds(pooled[among], values[among])
        return Scores(log_odds, word_class, pooled)

    def effects(self, inputs: Inputs, scores: Scores, rows: Ints) -> dict[str, Floats]:
        """How far each group of inputs moved these candidates from where its usual values would."""
        pooled, values = scores.pooled[rows], _whole(inputs.values[rows] * UNIT)
        groups = np.array([name.partition(".")[0] for name in inputs.columns])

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
            before, own, after = words @ self._taps[number]
            crossing = np.flatnonzero(paper[reach:] != paper[:-reach])
            before[crossing] = after[crossing + reach] = 0
            own[reach:] += before[:-reach]
            own[:-reach] += after[reach:]
            own += self._floats[f"convolutions.{number}.bias"]
            words += _active(own)
        return words

    def _occurrences(self, words: Floats, starts: Ints, lengths: Ints) -> Floats:
        """Each is a weighted sum of rows, of which a word has three: as first, last and any."""
        parts = self._layer("spans", words).reshape(3 * len(words), -1)
        bounds = np.append(0, np.cumsum(lengths + 2))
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
        weights = (self._floats[f"convolutions.{at}.weight"] for at in range(len(DILATIONS)))
        return [one.reshape(3, -1, one.shape[1]) for one in weights]

    @cached_property
    def _table(self) -> Floats:
        return self.arrays["table"].astype(np.float32) * np.float32(UNIT / TABLE_GRID)

    @cached_property
    def _offsets(self) -> Ints:
        sizes = [len(one.keys) + 1 for one in self.vocabularies.values()] + [TRAIT_VALUES] * TRAITS
        return np.cumsum([0, *sizes[:-1]], dtype=np.int32)


def _whole(values: Floats) -> Floats:
    """Rounds in place."""
    return np.rint(values, out=values).astype(np.float32, copy=False)


def _active(values: Floats) -> Floats:
    return _whole(np.maximum(values, 0, out=values))


def _means(rows: Floats, groups: Ints, size: int) -> Floats:
    members = np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1)
    sums: Floats = sparse.csc_array(members, (size, len(groups))) @ rows
    sums /= np.maximum(np.bincount(groups, minlength=size), 1).astype(np.float32)[:, None]
    return _whole(sums)
