"""Features as named columns, which is how forests and model files know them."""

from typing import Any

from numpy.typing import NDArray

from kor.arrays import Bools, Ints

Columns = dict[str, NDArray[Any]]
"""Arrays of one length, with an entry a phrase, under their features' names."""
NEVER = 9999
"""Stands for the least of no values, such as the position of a phrase that does not occur."""


def take(columns: Columns, rows: Ints | Bools) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def by_row(columns: Columns) -> list[dict[str, float]]:
    """Turn columns into one dictionary a row."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def group_of(feature: str) -> str:
    """Return the part of a name before its dot. The features of a group share one reason."""
    return feature.partition(".")[0]
