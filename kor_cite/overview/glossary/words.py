"""Common words of abstracts: their forms, how common they are, and which are close in meaning."""

import lzma
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

import numpy as np

from kor.arrays import Floats, unit_rows
from kor_cite.overview.glossary import DATA

WORDS_PATH = DATA / "words.npz"
RATE_STEPS = 4
"""A rate is stored as minus its logarithm to base 2, in this many steps a unit."""
RAREST = 2e-4
"""This is the rate of a word that the list lacks."""


class Words:
    """An entry is one word in each number and spelling, such as "tumor tumors tumour tumours"."""

    def __init__(self, arrays: Any) -> None:
        lines = lzma.decompress(arrays["forms"].tobytes()).decode().splitlines()
        self._forms = [line.split() for line in lines]
        self._entry = {form: entry for entry, forms in enumerate(self._forms) for form in forms}
        self._rates = 2.0 ** -(arrays["rates"] / RATE_STEPS)
        self._vectors = arrays["vectors"]
        self._vector_rows = np.where(arrays["has_vector"], arrays["has_vector"].cumsum() - 1, -1)
        self._synonyms: dict[int, set[int]] = defaultdict(set)
        for first, second in arrays["synonyms"].T.tolist():
            self._synonyms[first].add(second)
            self._synonyms[second].add(first)

    def __contains__(self, word: str) -> bool:
        return word in self._entry

    @cached_property
    def all(self) -> list[str]:
        """Return every form, in alphabetical order."""
        return sorted(self._entry)

    def forms(self, word: str) -> list[str]:
        """Return the word in each number and spelling that abstracts use, the commonest first."""
        return self._forms[self._entry[word]] if word in self._entry else [word]

    def starting_with(self, trunk: str) -> list[str]:
        return self.all[bisect_left(self.all, trunk) : bisect_left(self.all, trunk + "\uffff")]

    def rate(self, words: Iterable[str]) -> float:
        """Estimate the share of papers that say any of the words, in the field that says it most.

        So "placebo" is common, because trials say it, although it is rare in literature as a whole.
        """
        entries = {self._entry[word] for word in words if word in self._entry}
        return min(max(float(self._rates[sorted(entries)].sum()), RAREST), 1)

    def vector(self, words: Iterable[str]) -> Floats:
        """Return a unit vector for a phrase, in which rare words weigh most. It may be all 0."""
        total = np.zeros((1, self._vectors.shape[1]), dtype=np.float32)
        for word in words:
            if word in self._entry and (row := self._vector_rows[self._entry[word]]) >= 0:
                direction = unit_rows(self._vectors[[row]].astype(np.float32))
                total += direction * -np.log(self.rate([word]) / 2)
        vector: Floats = unit_rows(total)[0]
        return vector

    def are_synonyms(self, word: str, other: str) -> bool:
        """Tell whether WordNet gives two words a shared sense, and abstracts use them alike."""
        return word in self._entry and self._entry.get(other) in self._synonyms[self._entry[word]]


@cache
def bundled_words() -> Words:
    with np.load(WORDS_PATH) as arrays:
        return Words(arrays)
