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

MAX_DEPTH = 8  # a leaf's number is one byte
_ROWS_AT_ONCE = 4096
_BYTES_AT_ONCE = 2**19  # stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Forest:
    names: tuple[str, ...]
    feature: Ints
    """Trees by inner nodes: an index into `names`."""
    threshold: NDArray[np.float32]
    """Trees by inner nodes."""
    value: NDArray[np.float32]
    """Trees by nodes, leaves last: the mean log odds that the tree adds there."""

    def predict(self, columns: Mapping[str, NDArray[Any]]) -> Floats:
        """Return, by row, the log odds that the trees add."""
        table = self._table(columns)
        parts = range(0, table.shape[1], _ROWS_AT_ONCE)
        sums = [self._predict(table[:, start : start + _ROWS_AT_ONCE]) for start in parts]
        return np.concatenate([np.zeros(0), *sums])

    def contributions(self, columns: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
        """Return how far each feature's splits moved each row from the mean (Saabas's method)."""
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
        """Raise `ValueError` unless the arrays are complete trees over the features they name."""
        names = tuple(arrays["names"].tolist())
        feature, threshold, value = arrays["feature"], arrays["threshold"], arrays["value"]
        if (
            feature.ndim != 2
            or feature.shape[1] not in [2**depth - 1 for depth in range(1, MAX_DEPTH + 1)]
            or threshold.shape != feature.shape
            or value.shape != (len(feature), 2 * feature.shape[1] + 1)
        ):
            raise ValueError("a forest's arrays do not fit each other")
        if feature.dtype.kind != "i" or ((feature < 0) | (feature >= len(names))).any():
            raise ValueError("a forest splits on a feature that it does not name")
        if np.isnan(threshold).any() or not np.isfinite(value).all():
            raise ValueError("a forest holds a value that is not a number")
        return cls(names, feature, threshold, value)

    @cached_property
    def _values(self) -> Floats:
        """The values on a grid where sums are exact, so no batch changes a row's total."""
        return np.round(self.value.astype(np.float64) * 2**32) / 2**32

    @property
    def _depth(self) -> int:
        return int(self.feature.shape[1]).bit_length()

    def _table(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        """Return the columns as features by rows."""
        return np.array([columns[name] for name in self.names], dtype=np.float32)

    @cached_property
    def _questions(self) -> tuple[list[NDArray[np.float32]], Ints]:
        """The distinct thresholds of each feature, and which one each node of each tree asks."""
        thresholds, asked, count = [], np.zeros(self.feature.shape, dtype=np.intp), 0
        for feature in range(len(self.names)):
            nodes = self.feature == feature
            distinct, which = np.unique(self.threshold[nodes], return_inverse=True)
            asked[nodes] = count + which
            count += len(distinct)
            thresholds.append(distinct[:, None])
        # Each level's left children, then its right ones, which is how `_predict` lays them out.
        level, order = np.array([0]), []
        for _ in range(self._depth):
            order.append(level)
            level = np.append(2 * level + 1, 2 * level + 2)
        return thresholds, np.ascontiguousarray(asked.T[np.concatenate(order)])

    def _predict(self, table: NDArray[np.float32]) -> Floats:
        """Return the log odds for a table of features by rows.

        Rows travel as bits, 64 to a word, so one AND moves 64 of them down a branch. `answers` is
        questions by words, `reached` is a level's nodes by trees by words, and `leaf` is trees by
        rows: it gains a bit at each level, which is 1 for a turn to the right.
        """
        thresholds, asked = self._questions
        rows = table.shape[1]
        table = np.pad(table, ((0, 0), (0, -rows % 64)))
        answers = np.concatenate(
            [np.packbits(row > cuts, axis=1) for row, cuts in zip(table, thresholds, strict=True)]
        ).view(np.uint64)
        words, depth = answers.shape[1], self._depth
        total = np.zeros(table.shape[1])
        step = max(1, _BYTES_AT_ONCE // (2**depth * words * 4))
        for first in range(0, asked.shape[1], step):
            nodes = asked[:, first : first + step]
            trees = nodes.shape[1]
            reached = np.empty((2 ** (depth - 1), trees, words), dtype=np.uint64)
            reached[0] = ~np.uint64(0)
            leaf = np.zeros((trees, table.shape[1]), dtype=np.uint8)
            for level in range(depth):
                width = 2**level
                right = answers.take(nodes[width - 1 : 2 * width - 1], axis=0)
                right &= reached[:width]
                leaf += leaf
                leaf += np.unpackbits(np.bitwise_or.reduce(right).view(np.uint8), axis=1)
                if level + 1 < depth:
                    reached[:width] ^= right
                    reached[width : 2 * width] = right
            offsets = np.arange(first, first + trees) * self.value.shape[1] + 2**depth - 1
            total += self._values.take(offsets[:, None] + leaf).sum(axis=0)
        return total[:rows]
