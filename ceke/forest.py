"""Gradient-boosted trees as plain arrays, so that ranking needs nothing but NumPy.

Every tree is complete: node `i` has children `2i + 1` and `2i + 2`, and a row goes right when its
feature exceeds the threshold.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kor.arrays import Floats, Ints

_ROWS_AT_ONCE = 4096
_BYTES_AT_ONCE = 2**19  # stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Forest:
    names: tuple[str, ...]
    feature: Ints
    """Trees by inner nodes: an index into `names`."""
    threshold: NDArray[np.float32]
    value: NDArray[np.float32]
    """Trees by nodes, leaves last: the mean log odds that the tree adds there."""

    def predict(self, columns: Mapping[str, NDArray[Any]]) -> Floats:
        """The log odds that the trees add, for each row."""
        table = self._table(columns)
        parts = range(0, table.shape[1], _ROWS_AT_ONCE)
        sums = [self._predict(table[:, start : start + _ROWS_AT_ONCE]) for start in parts]
        return np.concatenate([np.zeros(0), *sums])

    def contributions(self, columns: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
        """How far each feature's splits moved each row from the average (Saabas's method)."""
        table = self._table(columns)
        tree, row = np.indices((len(self.feature), table.shape[1])).reshape(2, -1)
        node = np.zeros_like(tree)
        moved = np.zeros(table.shape)
        for _ in range(self._depth):
            feature = self.feature[tree, node]
            child = 2 * node + 1 + (table[feature, row] > self.threshold[tree, node])
            np.add.at(moved, (feature, row), self.value[tree, child] - self.value[tree, node])
            node = child
        return dict(zip(self.names, moved, strict=True))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        parts = {"feature": self.feature, "threshold": self.threshold, "value": self.value}
        return {"names": np.array(self.names), **parts}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Forest":
        names = tuple(arrays["names"].tolist())
        return cls(names, arrays["feature"], arrays["threshold"], arrays["value"])

    @property
    def _depth(self) -> int:
        return int(self.feature.shape[1]).bit_length()

    def _table(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        return np.array([columns[name] for name in self.names], dtype=np.float32)

    @cached_property
    def _questions(self) -> tuple[list[NDArray[np.float32]], Ints]:
        """The distinct thresholds of each feature, and which of them all each node asks about."""
        thresholds, asked, count = [], np.zeros(self.feature.shape, dtype=np.intp), 0
        for feature in range(len(self.names)):
            nodes = self.feature == feature
            distinct, which = np.unique(self.threshold[nodes], return_inverse=True)
            asked[nodes] = count + which
            count += len(distinct)
            thresholds.append(distinct[:, None])
        return thresholds, asked

    def _predict(self, table: NDArray[np.float32]) -> Floats:
        """Rows travel as bits, 64 to a word, so one AND moves 64 of them down a branch."""
        thresholds, asked = self._questions
        rows = table.shape[1]
        table = np.pad(table, ((0, 0), (0, -rows % 64)))
        answers = np.concatenate(
            [np.packbits(row > cuts, axis=1) for row, cuts in zip(table, thresholds, strict=True)]
        ).view(np.uint64)
        words, inner = answers.shape[1], self.feature.shape[1]
        total = np.zeros(table.shape[1])
        step = max(1, _BYTES_AT_ONCE // (inner * words * 4))
        for first in range(0, len(asked), step):
            nodes = asked[first : first + step]
            reached = np.full((len(nodes), 1, words), ~np.uint64(0))
            leaf = np.zeros((len(nodes), table.shape[1]), dtype=np.uint8)
            for level in range(self._depth):
                right = answers[nodes[:, 2**level - 1 : 2 ** (level + 1) - 1]] & reached
                leaf += leaf
                leaf += np.unpackbits(np.bitwise_or.reduce(right, axis=1).view(np.uint8), axis=1)
                if level + 1 < self._depth:
                    reached = np.stack([reached ^ right, right], axis=2).reshape(
                        len(nodes), -1, words
                    )
            offsets = np.arange(first, first + len(nodes))[:, None] * self.value.shape[1] + inner
            # Float32 values add up exactly enough in float64 for their order not to matter.
            total += self.value.take(offsets + leaf).sum(axis=0, dtype=np.float64)
        return total[:rows]
