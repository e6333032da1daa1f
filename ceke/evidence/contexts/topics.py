"""What the papers that chose a keyphrase were about, and what else they chose.

Both tell whether it suits a paper whose text never says it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ceke.bundled import packed_keys, unpacked_keys
from kor.analysis import Analysis
from kor.arrays import Floats, Ints, Keys, find, unit_rows
from kor.candidates import Candidates
from kor.encoders.static import static_vectors
from kor.frequencies import short_keys
from kor.methods.kor import text_vectors, theme_vectors
from kor.text.word_vectors import SCALE

_MIN_PAPERS = 3
_STEP = 8  # of a vector's numbers; coarse ones compress well
_MIN_CHANCE = 0.02
_NEIGHBOUR_PRIOR = 50


def paper_vectors(analysis: Analysis) -> Floats:
    """Return papers by dimensions: the meaning of each text, with its title counted again."""
    words = static_vectors(analysis)
    return unit_rows(
        text_vectors(analysis, words, np.arange(len(analysis))) + theme_vectors(analysis, words) / 2
    )


@dataclass(frozen=True, eq=False)
class Topics:
    """One row a keyphrase, and a last empty one for unknown keys."""

    keys: NDArray[np.uint32]
    """By keyphrase, ascending."""
    vectors: NDArray[np.int8]
    """By keyphrase: the mean vector of its papers, times `SCALE`: long when they are alike."""
    centre: Floats
    """By dimension: the mean of all papers."""
    choosers: sparse.csr_array
    """Keyphrases by training papers: 1 where the paper chose it."""

    @classmethod
    def count(cls, keys: Keys, paper: Ints, vectors: Floats) -> "Topics":
        """Count from choices: `paper[i]`, a row of `vectors`, chose the keyphrase `keys[i]`."""
        distinct, counts = np.unique(short_keys(keys), return_counts=True)
        distinct = distinct[counts >= _MIN_PAPERS]
        row, centre = find(distinct, short_keys(keys)), vectors[np.unique(paper)].mean(axis=0)
        row, paper = row[row >= 0], paper[row >= 0]
        choosers = sparse.csr_array(
            (np.ones(len(row)), (row, paper)), shape=(len(distinct) + 1, len(vectors))
        )
        means = choosers @ unit_rows(vectors - centre) / (np.diff(choosers.indptr) + 1)[:, None]
        return cls(
            distinct,
            np.clip(np.round(means * SCALE / _STEP) * _STEP, -127, 127).astype(np.int8),
            centre,
            choosers,
        )

    def rows(self, keys: Keys) -> Ints:
        """Return each keyphrase's row, which is the last for an unknown one."""
        return find(self.keys, short_keys(keys)) % len(self.vectors)

    def of_papers(self, analysis: Analysis) -> Floats:
        return unit_rows(paper_vectors(analysis) - self.centre)

    def chosen_with(
        self, present: Candidates, chance: Floats, paper: Ints, rows: Ints
    ) -> list[Floats]:
        """Estimate in two ways that `paper[i]` chose the keyphrase `rows[i]`.

        Both go by the training papers that chose its likely `present` candidates. The first takes
        those candidates one at a time, and the second favours the papers that share many of them.
        """
        likely = chance >= _MIN_CHANCE
        known, chance = self.rows(present.key[likely]), chance[likely]
        uses = np.diff(self.choosers.indptr)[known] + 2

        def training_papers(weights: Floats) -> sparse.csr_array:
            """Return the batch by training papers: the weights of the keyphrases they share."""
            shape = present.paper_count, len(self.vectors)
            return (
                sparse.csr_array((weights, (present.paper[likely], known)), shape=shape)
                @ self.choosers
            )

        alike = training_papers(chance * np.log(self.choosers.shape[1] / uses)).power(3)
        alike = sparse.diags_array(1 / (alike.sum(axis=1) + _NEIGHBOUR_PRIOR)) @ alike
        return [
            (votes @ self._chosen).toarray()[paper, rows]
            for votes in (training_papers(chance / uses), alike)
        ]

    @cached_property
    def _chosen(self) -> sparse.csr_array:
        return self.choosers.T.tocsr()

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        choices = {
            "starts": self.choosers.indptr.astype(np.int32),
            "papers": packed_keys(self.choosers.indices.astype(np.uint32)),
        }
        return {"keys": self.keys, "vectors": self.vectors, "centre": self.centre, **choices}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Topics":
        papers = unpacked_keys(arrays["papers"]).astype(np.int32)
        choosers = sparse.csr_array((np.ones(len(papers)), papers, arrays["starts"]))
        return cls(arrays["keys"], arrays["vectors"], arrays["centre"], choosers)
