"""Array types, and sums over groups that give a paper the same result in any batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Keys = NDArray[np.uint64]


def group_sum(groups: Ints, values: NDArray[Any], size: int) -> Floats:
    return np.bincount(groups, weights=values, minlength=size).astype(np.float64, copy=False)


def group_max(groups: Ints, values: NDArray[Any], size: int, empty: float = 0) -> Floats:
    largest = np.full(size, empty, dtype=np.float64)
    np.maximum.at(largest, groups, values.astype(np.float64, copy=False))
    return largest


def group_min(groups: Ints, values: NDArray[Any], size: int, empty: float) -> Floats:
    return -group_max(groups, -values.astype(np.float64), size, -empty)


def group_rank(groups: Ints, values: NDArray[Any]) -> Ints:
    """Each value's place in its group, 0 for the largest. Ties keep their order."""
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(order), dtype=np.int64)
    ordered = groups[order]
    ranks[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return ranks


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """`top / bottom`, and 0 where `bottom` is 0."""
    quotient: Floats = top / np.where(bottom == 0, np.inf, bottom)
    return quotient


def is_among(values: NDArray[Any], few: Sequence[int] | Keys) -> Bools:
    """`np.isin` for a handful of values, without its cost for each call."""
    found: Bools = (np.array(few, dtype=values.dtype)[:, None] == values).any(axis=0)
    return found


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every index of every half-open range: which range it is in, and the index."""
    lengths = ends - starts
    owner = np.arange(len(starts)).repeat(lengths)
    return owner, np.arange(len(owner)) + (starts - (lengths.cumsum() - lengths))[owner]


def find(sorted_keys: NDArray[Any], keys: NDArray[Any]) -> Ints:
    """The index of each key, or -1. A table with one spare last row then needs no mask."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    # Searching in order keeps the table in the processor's cache.
    order = np.argsort(keys)
    at = np.empty(len(keys), dtype=np.intp)
    at[order] = np.searchsorted(sorted_keys, keys[order])
    at[at == len(sorted_keys)] = 0
    return np.where(sorted_keys[at] == keys, at, -1)


def distinct(keys: Keys) -> tuple[Ints, Ints]:
    """Where each distinct key first occurs, and each entry's number among those.

    `np.unique` gives the same, but with a stable sort that is several times slower.
    """
    order = np.argsort(keys)
    ordered = keys[order]
    opens = np.ones(len(keys), dtype=bool)
    opens[1:] = ordered[1:] != ordered[:-1]
    group = np.empty(len(keys), dtype=np.intp)
    group[order] = np.cumsum(opens) - 1
    return np.minimum.reduceat(order, np.flatnonzero(opens)), group


def distinct_in_order(keys: Keys) -> tuple[Ints, Ints]:
    """`distinct` in reading order rather than the keys', so that sums add up alike in any batch."""
    first, group = distinct(keys)
    is_first = np.zeros(len(keys), dtype=bool)
    is_first[first] = True
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first][group]


def unit_rows(vectors: Floats) -> Floats:
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    unit: Floats = vectors / np.maximum(norms, 1e-9)[:, None]
    return unit


def row_dots(left: Floats, right: Floats) -> Floats:
    dots: Floats = np.einsum("ij,ij->i", left, right)
    return dots


def probability(log_odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -50, 50)))
    return chance
