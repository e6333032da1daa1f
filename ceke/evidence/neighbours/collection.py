"""The profiles of a collection as sparse matrices, in which a paper's neighbours are looked up.

No two papers are compared unless a short list under a term or a reference holds both, so a look-up
costs about the same in a collection of any size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ceke.evidence.neighbours.profiles import TERM, Profile
from kor.arrays import Floats, Ints, find, group_sum

KINDS = ("similar", "citing", "cited", "coupled", "co-cited")
_SEARCHED_TERMS = 24
_LONGEST_LIST = 200
_LEAST_SIMILARITY, _COPY_SIMILARITY = 0.04, 0.85
_MOST_LINKED = 100
_WATCHED, _GROWTH = 5, 1.5
Matrix: TypeAlias = sparse.csr_array


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Every array runs over pairs of a paper of the batch and one of the collection, in order."""

    shape: tuple[int, int]
    paper: Ints
    other: Ints
    similarity: Floats
    strength: dict[str, Floats]
    """For each of `KINDS`: 0 where the pair is not of that kind."""
    copies: Matrix
    """Batch by collection: 1 for itself and its duplicates, which are never neighbours."""

    def matrix(self, weights: Floats) -> Matrix:
        kept = weights > 0
        return Matrix((weights[kept], (self.paper[kept], self.other[kept])), self.shape)


class Collection:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles = sorted(profiles, key=lambda one: one.id)
        self.size = len(profiles)

    @cached_property
    def signature(self) -> str:
        digest = sha256()
        for profile in self.profiles:
            digest.update(profile.to_bytes())
        return digest.hexdigest()

    @cached_property
    def rows(self) -> dict[str, int]:
        return {profile.id: row for row, profile in enumerate(self.profiles)}

    def neighbours(self, batch: Sequence[Profile], most: int) -> Neighbours:
        shape, vectors = (len(batch), self.size), self._vectors(batch)
        copies = self._marks.of(batch) @ self._marks.holders
        own = self._names.of(batch) @ self._names.holders
        citing, cited, coupled, cocited = self._citations.linked(batch, own.multiply(copies))
        likely = strongest_entries(vectors, _SEARCHED_TERMS) @ self._lists
        found = [
            strongest_entries(likely, 2 * most + 5),
            *(strongest_entries(one, _MOST_LINKED) for one in (citing, cited)),
        ]
        found += [strongest_entries(one, most) for one in (coupled, cocited)]
        union = Matrix(sum(found[1:], found[0]))
        union.sort_indices()
        paper, other = union.nonzero()
        similarity = np.asarray(
            vectors[paper].multiply(self._text[other]).sum(axis=1), dtype=np.float64
        )
        is_copy = (similarity >= _COPY_SIMILARITY) | (pick(copies, paper, other) > 0)
        copies = (
            copies + Matrix((np.ones(is_copy.sum()), (paper[is_copy], other[is_copy])), shape)
        ).sign()
        paper, other, similarity = paper[~is_copy], other[~is_copy], similarity[~is_copy]
        close = Matrix((similarity * (similarity >= _LEAST_SIMILARITY), (paper, other)), shape)
        kinds = zip(KINDS, [strongest_entries(close, most), *found[1:]], strict=True)
        strength = {kind: pick(matrix, paper, other) for kind, matrix in kinds}
        kept = sum(strength.values(), np.zeros(len(paper))) > 0
        strength = {kind: values[kept] for kind, values in strength.items()}
        return Neighbours(shape, paper[kept], other[kept], similarity[kept], strength, copies)

    def neighbourhoods(self, ids: Sequence[str]) -> list[str]:
        """For each paper, a name that changes when its result is worth redoing.

        That is when its references, its closest or directly linked neighbours, or their keywords
        do, or when the collection grows or shrinks by about half.
        """
        batch = [self.profiles[self.rows[name]] for name in ids if name in self.rows]
        found = self.neighbours(batch, _WATCHED)
        watched = sum(found.strength[kind] for kind in ("similar", "citing", "cited")) > 0
        size = str(int(np.log(self.size + 1) / np.log(_GROWTH))).encode()
        digests = [sha256(size + one.cites.tobytes()) for one in batch]
        for paper, other in zip(
            found.paper[watched].tolist(), found.other[watched].tolist(), strict=True
        ):
            profile = self.profiles[other]
            digests[paper].update(profile.phrases.tobytes() + np.sort(profile.keywords).tobytes())
        names = {one.id: digest.hexdigest() for one, digest in zip(batch, digests, strict=True)}
        return [names.get(name, "") for name in ids]

    @cached_property
    def _terms(self) -> tuple[NDArray[Any], Floats]:
        keys, counts = np.unique(flat(self.profiles, "terms", TERM)[1]["key"], return_counts=True)
        return keys, np.log(1 + max(self.size, 1) / np.append(counts, 1))

    def _vectors(self, profiles: Sequence[Profile]) -> Matrix:
        (row, terms), (keys, idf) = flat(profiles, "terms", TERM), self._terms
        column = find(keys, terms["key"])
        weight = terms["weight"] * idf[column]
        weight /= np.sqrt(group_sum(row, weight**2, len(profiles)))[row]
        known = column >= 0
        return Matrix((weight[known], (row[known], column[known])), (len(profiles), len(keys)))

    @cached_property
    def _text(self) -> Matrix:
        return self._vectors(self.profiles)

    @cached_property
    def _lists(self) -> Matrix:
        """Terms by papers: for each term, the papers in which it weighs most."""
        return strongest_entries(Matrix(self._text.T), _LONGEST_LIST)

    @cached_property
    def _marks(self) -> "_KeyTable":
        return _KeyTable(self.profiles, "marks")

    @cached_property
    def _names(self) -> "_KeyTable":
        return _KeyTable(self.profiles, "names")

    @cached_property
    def _citations(self) -> "_Citations":
        return _Citations(self.profiles, self._names)


class _KeyTable:
    def __init__(self, profiles: Sequence[Profile], field: str) -> None:
        self._field = field
        self.keys = np.unique(flat(profiles, field)[1])
        self.holders = Matrix(self.of(profiles).T)
        """Keys by papers."""

    def of(self, profiles: Sequence[Profile]) -> Matrix:
        row, keys = flat(profiles, self._field)
        return _ones(row, find(self.keys, keys), (len(profiles), len(self.keys)))


class _Citations:
    """Its nodes are the collection's papers, then the other works that they name."""

    def __init__(self, profiles: Sequence[Profile], names: _KeyTable) -> None:
        self._size, holders = len(profiles), names.holders
        is_unique = np.diff(holders.indptr) == 1
        self._names, self._named = (
            names.keys[is_unique],
            np.append(holders.indices[holders.indptr[:-1][is_unique]], -1),
        )
        links = [flat(profiles, field)[1].reshape(-1, 2) for field in ("cites", "cited_by")]
        self._others = np.zeros(0, dtype=np.uint64)
        outside = np.sort(np.concatenate([pairs[self._nodes(pairs) < 0, 0] for pairs in links]))
        self._others = outside[np.append(True, outside[1:] != outside[:-1])[: len(outside)]]
        self._width = self._size + len(self._others)
        cites, cited_by = (self._edges(profiles, field) for field in ("cites", "cited_by"))
        for one in (cites, cited_by):
            one.resize((self._width, self._width))
        self._cites = Matrix((cites + cited_by.T).sign())
        self._cited_by = Matrix(self._cites.T)
        # A work that hundreds of the papers cite says little about any two of them.
        self._sharing, self._listing = (
            _short_rows(one)[:, : self._size] for one in (self._cited_by, self._cites)
        )

    def linked(self, batch: Sequence[Profile], own: Matrix) -> list[Matrix]:
        """Batch by papers, for each kind but the first. `own` says which papers the batch is."""
        row, keys = flat(batch, "names")
        at = find(self._others, keys)
        own = Matrix(own.sign())
        own.resize((len(batch), self._width))
        own += _ones(row, np.where(at < 0, -1, at + self._size), own.shape)
        citing = (own @ self._cited_by + self._edges(batch, "cited_by")).sign()
        cited = (own @ self._cites + self._edges(batch, "cites")).sign()
        return [
            citing[:, : self._size],
            cited[:, : self._size],
            self._cosines(cited, self._sharing, self._cites),
            self._cosines(citing, self._listing, self._cited_by),
        ]

    def _cosines(self, ours: Matrix, lists: Matrix, theirs: Matrix) -> Matrix:
        shared = Matrix(ours @ lists)
        row, other = shared.tocoo().coords
        sizes = np.diff(ours.indptr)[row] * (
            theirs.indptr[other + 1] - theirs.indptr[other]
        ).astype(np.float64)
        shared.data = shared.data / np.sqrt(sizes)
        return shared

    def _nodes(self, pairs: NDArray[np.uint64]) -> Ints:
        best, last = (self._named[find(self._names, keys)] for keys in pairs.T)
        other = find(self._others, pairs[:, 0])
        return np.where(
            best >= 0, best, np.where(last >= 0, last, np.where(other < 0, -1, other + self._size))
        )

    def _edges(self, profiles: Sequence[Profile], field: str) -> Matrix:
        row, keys = flat(profiles, field)
        return _ones(row[::2], self._nodes(keys.reshape(-1, 2)), (len(profiles), self._width))


def flat(
    profiles: Sequence[Profile], field: str, kind: Any = np.uint64
) -> tuple[Ints, NDArray[Any]]:
    """One of the profiles' arrays, end to end, after the row that each entry is from."""
    parts = [getattr(profile, field) for profile in profiles]
    rows = np.repeat(np.arange(len(parts), dtype=np.int32), list(map(len, parts)))
    return rows, np.frombuffer(b"".join(map(np.ndarray.tobytes, parts)), kind)


def pick(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """0 for a column of -1."""
    values, known = np.zeros(len(rows)), columns >= 0
    if known.any() and matrix.nnz:
        matrix = Matrix(matrix)
        matrix.sort_indices()
        values[known] = matrix[rows[known], columns[known]]
    return values


def _ones(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Matrix:
    known = columns >= 0
    return Matrix((np.ones(known.sum(), np.float32), (rows[known], columns[known])), shape).sign()


def _short_rows(matrix: Matrix) -> Matrix:
    return Matrix(
        sparse.diags_array((np.diff(matrix.indptr) <= _LONGEST_LIST).astype(np.float32)) @ matrix
    )


def strongest_entries(matrix: Matrix, most: int) -> Matrix:
    """Each row's largest entries. Of equal ones the first stay, so no batch changes the choice."""
    matrix = Matrix(matrix, copy=True)
    bounds = matrix.indptr
    for row in np.flatnonzero(np.diff(bounds) > most).tolist():
        values, columns = (
            one[bounds[row] : bounds[row + 1]] for one in (matrix.data, matrix.indices)
        )
        least = np.partition(values, -most)[-most]
        values[values < least] = 0
        tied = np.flatnonzero(values == least)
        if (surplus := np.count_nonzero(values) - most) > 0:
            values[tied[np.argsort(columns[tied])[-surplus:]]] = 0
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix
