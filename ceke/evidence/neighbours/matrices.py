"""Operations on sparse matrices whose result for a row does not depend on the other rows."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from kor.arrays import Floats, Ints

Matrix: TypeAlias = sparse.csr_array


def pick(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """Return the entry at each row and column, and 0 for a column of -1."""
    values, known = np.zeros(len(rows)), columns >= 0
    if known.any() and matrix.nnz:
        matrix = Matrix(matrix)
        matrix.sort_indices()
        values[known] = matrix[rows[known], columns[known]]
    return values


def ones_at(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Matrix:
    """Return a matrix with 1 at each row and column. A column of -1 is skipped."""
    known = columns >= 0
    return Matrix((np.ones(known.sum(), np.float32), (rows[known], columns[known])), shape).sign()


def without_long_rows(matrix: Matrix, longest: int) -> Matrix:
    """Empty the rows that have more than `longest` entries."""
    is_short = np.diff(matrix.indptr) <= longest
    return Matrix(sparse.diags_array(is_short.astype(np.float32)) @ matrix)


def strongest_entries(matrix: Matrix, most: int) -> Matrix:
    """Keep each row's `most` largest entries. Of equal ones, those further left stay."""
    matrix = Matrix(matrix, copy=True)
    bounds = matrix.indptr
    for row in np.flatnonzero(np.diff(bounds) > most).tolist():
        entries = slice(bounds[row], bounds[row + 1])
        values, columns = matrix.data[entries], matrix.indices[entries]
        least = np.partition(values, -most)[-most]
        values[values < least] = 0
        tied = np.flatnonzero(values == least)
        if (surplus := np.count_nonzero(values) - most) > 0:
            values[tied[np.argsort(columns[tied])[-surplus:]]] = 0
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix
