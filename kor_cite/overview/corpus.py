"""The papers and concepts that an overview is made from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np
from scipy import sparse

from citegraph.errors import NothingExtractedError, OptionError
from kor.arrays import Bools, Floats, Ints
from kor_cite.concepts.parts import Concepts
from kor_cite.keywords import Keywords, Years
from kor_cite.methods import DEFAULT_METHOD, method_named
from storage.store import Listed, Store

_AUTHORS_WEIGHT = 0.7
_RANGE = re.compile(r"(\d{4})?\s*(-|–|:|\.\.|to)?\s*(\d{4})?")


@dataclass(frozen=True, eq=False)
class Corpus:
    papers: Sequence[Listed]
    """Those in the range of years, in order of id."""
    weights: sparse.csc_array
    """Papers by concepts: how sure it is that the paper is about the concept, from 0 to 1."""
    has_phrases: Bools
    """By paper. It may have some though none is in `weights`, which needs two papers a concept."""
    names: Callable[[Sequence[int]], list[str]]
    """The usual wording of the given concepts."""
    keywords: Keywords
    undated: int
    """The papers with no year, which a range of years leaves out."""

    @cached_property
    def years(self) -> Ints:
        """By paper; 0 for none."""
        return np.array([one.year or 0 for one in self.papers], dtype=np.intp)

    @cached_property
    def counts(self) -> Ints:
        """By concept: its papers."""
        counts: Ints = np.diff(self.weights.indptr)
        return counts

    @cached_property
    def prominence(self) -> Floats:
        """By concept. Squares keep out what many papers list weakly."""
        if not self.weights.nnz:
            return np.zeros(0)
        squares = self.weights.power(2)
        prominence: Floats = squares.sum(axis=0) - squares.max(axis=0).toarray().ravel()
        return prominence

    def holders(self, concept: int) -> Ints:
        """Its papers, the surest first."""
        own = slice(*self.weights.indptr[concept : concept + 2])
        papers: Ints = self.weights.indices[own][np.argsort(-self.weights.data[own], kind="stable")]
        return papers


def load_corpus(
    store: Store, concepts: Concepts, keywords: Keywords, years: Years | None
) -> Corpus:
    require_keywords(keywords)
    first, last = year_range(years)
    rows = store.index.catalogue()
    chosen = [row for row in rows if years is None or first <= (row.year or -1) <= last]
    if not chosen:
        raise NothingExtractedError(
            "no paper is from those years" if rows else "there are no papers"
        )
    place = np.full(max(row.pk for row in rows) + 1, -1)
    place[[row.pk for row in chosen]] = np.arange(len(chosen))
    keys, (column, owner, is_authors, score) = _mentions(store)
    row = np.where(owner < len(place), place[np.minimum(owner, len(place) - 1)], -1)
    if method_named(concepts.saved_options.get().method or DEFAULT_METHOD).calibrated:
        weight = np.where(is_authors, _AUTHORS_WEIGHT, np.maximum(score, 1e-6))
    else:
        weight = np.full(len(score), _AUTHORS_WEIGHT)
    is_wanted = (is_authors == (keywords == "authors")) | (keywords == "both")
    kept = (row >= 0) & is_wanted
    if not kept.any():
        whose = (
            "authors' keywords; try `keywords='ours'`" if keywords == "authors" else "keyphrases"
        )
        raise NothingExtractedError(f"none of the papers has {whose}")
    weights = sparse.csc_array((weight[kept], (row[kept], column[kept])), (len(chosen), len(keys)))
    weights.data = np.minimum(weights.data, 1)  # ours and the authors' have been added
    shared = np.flatnonzero(np.diff(weights.indptr) > 1)
    shared_keys = [keys[at] for at in shared]

    def names(numbers: Sequence[int]) -> list[str]:
        found = concepts.search.names([shared_keys[at] for at in numbers])
        return [found.get(shared_keys[at], shared_keys[at]) for at in numbers]

    return Corpus(
        [Listed(row.id, row.title, row.year) for row in chosen],
        weights[:, shared].sorted_indices(),
        np.bincount(row[kept], minlength=len(chosen)) > 0,
        names,
        keywords,
        sum(row.year is None for row in rows),
    )


def require_keywords(keywords: str) -> None:
    if keywords not in get_args(Keywords):
        raise OptionError(f"`keywords` must be ours, authors or both, not {keywords!r}")


def year_range(years: Years | None) -> tuple[int, int]:
    """From a pair, either end of which may be None, or from "2010-2020", "2015-" or "2020"."""
    ends: Sequence[object] = (None, None) if years is None else years
    if isinstance(years, str):
        match = _RANGE.fullmatch(years.strip())
        ends = (match[1], match[3] if match[2] or match[3] else match[1]) if match else ()
        ends = [one and int(str(one)) for one in ends] if any(ends) else ()
    first, last = ends if isinstance(ends, Sequence) and len(ends) == 2 else ("", "")
    first, last = 0 if first is None else first, 9999 if last is None else last
    if not (isinstance(first, int) and isinstance(last, int) and 0 <= first <= last):
        raise OptionError(f"`years` takes a range such as 2010-2020 or 2015-, not {years!r}")
    return first, last


def _mentions(store: Store) -> tuple[list[str], tuple[Ints, Ints, Bools, Floats]]:
    numbers: dict[str, int] = {}
    pages = [np.zeros((0, 4))]
    for page in store.index.mentions():
        rows = [(numbers.setdefault(key, len(numbers)), *rest) for key, *rest in page]
        pages.append(np.array(rows, dtype=np.float64))
    column, owner, is_authors, score = np.concatenate(pages).T
    return list(numbers), (column.astype(np.intp), owner.astype(np.intp), is_authors > 0, score)
