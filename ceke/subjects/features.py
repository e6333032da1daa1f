"""What speaks for each concept that a paper may be about: its text, and similar indexed papers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from ceke.gold import fingerprints
from kor.analysis import Analysis
from kor.arrays import Floats, Ints, Keys, find
from kor.text.keys import mix
from kor.text.stems import plain_words, word_key
from kor.text.words import FUNCTION_WORDS, Gap
from kor.vocabulary.compiled import Vocabulary
from kor.vocabulary.listing import Scored

POOL = 250
"""How many of the most similar indexed papers a paper's classifiers are fitted on."""
_SHORTLIST = 60
_RIDGE = 0.5
_PAIR_WEIGHT, _CONCEPT_WEIGHT = 0.3, 1.0
_COPY_SIMILARITY = 0.9
_LARGEST_KERNEL = 4000


class Reading(NamedTuple):
    """All that is kept of one paper's text."""

    terms: Keys
    """Its words, pairs of words, and the concepts that it says."""
    weights: Floats
    said: Sequence[Scored]
    fingerprint: int


def readings(analysis: Analysis, said: Sequence[Sequence[Scored]]) -> list[Reading]:
    pairs = mix(analysis.key, np.roll(analysis.key, 1))
    is_pair = analysis.gap[:-1] <= Gap.SPACE
    uses = 1.0 + analysis.in_title
    found = []
    for (first, last), own, fingerprint in zip(
        pairwise(analysis.paper_starts.tolist()), said, fingerprints(analysis.papers), strict=True
    ):
        words = np.arange(first, last)
        second = words[is_pair[words]]
        concepts = mix(np.array([one.concept for one in own], dtype=np.uint64))
        mentions = [len(one.match.places) if one.match else 0 for one in own]
        terms, first_use, same = np.unique(
            np.concatenate([analysis.key[words], pairs[second], concepts]),
            return_index=True,
            return_inverse=True,
        )
        counts = np.bincount(same, np.concatenate([uses[words], uses[second], mentions]))
        kinds = np.repeat([1, _PAIR_WEIGHT, _CONCEPT_WEIGHT], [len(words), len(second), len(own)])
        weights = ((1 + np.log(counts)) * kinds[first_use]).astype(np.float32)
        found.append(Reading(terms, weights, own, int(fingerprint)))
    return found


@dataclass(frozen=True, eq=False)
class Shortlist:
    concepts: Ints
    """The shortlist."""
    columns: dict[str, Floats]
    """By concept of the shortlist."""
    nearest: Ints
    """The most similar indexed papers."""


class Indexed:
    """The papers that already have their concepts. Each matrix has a row for each."""

    def __init__(
        self, texts: Sequence[Reading], subjects: Sequence[Sequence[int]], vocabulary: Vocabulary
    ) -> None:
        self.texts, self.subjects, self._vocabulary = texts, subjects, vocabulary
        terms, counts = np.unique(np.concatenate([one.terms for one in texts]), return_counts=True)
        self._terms, self._idf = terms[counts > 1], np.log(1 + len(texts) / counts[counts > 1])
        self._vectors = self._vectors_of(texts)
        self._holders = sparse.csr_array(self._vectors.T)
        self._fingerprints = np.array([one.fingerprint for one in texts], dtype=np.uint64)
        self._assigned = _ones(subjects, len(vocabulary))
        self._said = _ones([[one.concept for one in text.said] for text in texts], len(vocabulary))

    def evidence(self, text: Reading) -> Shortlist:
        """The paper's own copies are left out, so that its subjects never speak for it."""
        similarity = (self._vectors_of([text]) @ self._holders).toarray()[0]
        others = (similarity < _COPY_SIMILARITY) & (self._fingerprints != text.fingerprint)
        pool = np.argsort(-similarity, kind="stable")
        pool = pool[others[pool]][:POOL]
        similarity, assigned = similarity[pool], self._assigned[pool]
        classified = self._ridge_weights(pool, similarity) @ assigned
        said = np.array([one.concept for one in text.said], dtype=np.intp)
        known = np.unique(assigned.indices)
        likely = known[np.argsort(-classified[known], kind="stable")[:_SHORTLIST]]
        above = [up for one in said.tolist() for up in self._vocabulary.links("broader")[one]]
        concepts = np.unique(np.concatenate([said, likely, np.array(above, dtype=np.intp)]))

        chosen, named = assigned[:, concepts].toarray(), self._said[pool][:, concepts].toarray()
        columns = {"classifier": classified[concepts]}
        for size in (3, 10, 30):
            weight = similarity[:size] ** 2
            columns[f"neighbours.{size}"] = weight @ chosen[:size] / max(weight.sum(), 1e-9)
        # Weighted, since a plain count of all other papers would betray the one left out.
        weight = np.sqrt(similarity / max(similarity.sum(), 1e-9) * len(pool))
        hits, uses, mentions = weight @ (chosen * named), weight @ chosen, weight @ named
        columns["usual.share"] = (uses + 0.1) / (weight.sum() + 1)
        columns["habit.when said"] = (hits + 0.4) / (mentions + 1)
        columns["habit.said"] = mentions
        columns["habit.unsaid"] = (uses - hits + 0.3) / (uses + 1)
        columns |= self._text_columns(text, concepts)
        is_said = columns["said.count"] > 0
        columns["habit.rate"] = np.where(
            is_said,
            columns["habit.when said"],
            (uses - hits + 0.02) / (weight.sum() - mentions + 1),
        )
        belief = np.clip(columns["classifier"], 0, 1) + is_said * columns["habit.when said"]
        together = chosen.T @ chosen
        given = together / (np.diag(together) + 2)[:, None]
        np.fill_diagonal(given, 0)
        columns["company.best"] = (given * belief[:, None]).max(axis=0, initial=0)
        return Shortlist(concepts, columns | self._kin_columns(concepts, belief), pool[:10])

    def _ridge_weights(self, pool: Ints, similarity: Floats) -> Floats:
        """Ridge regression in its dual form: one solution serves every concept's classifier."""
        if not len(pool):
            return similarity
        if self._kernel is not None:
            kernel = self._kernel[np.ix_(pool, pool)]
        else:
            kernel = (self._vectors[pool] @ self._vectors[pool].T).toarray()
        kernel = kernel + np.float32(1) + np.float32(_RIDGE) * np.eye(len(pool), dtype=np.float32)
        weights: Floats = linalg.cho_solve(linalg.cho_factor(kernel), similarity + 1)
        return weights

    @cached_property
    def _kernel(self) -> Floats | None:
        is_small = len(self.texts) <= _LARGEST_KERNEL
        return (self._vectors @ self._holders).toarray() if is_small else None

    def _vectors_of(self, texts: Sequence[Reading]) -> sparse.csr_array:
        row = np.repeat(np.arange(len(texts)), [len(one.terms) for one in texts])
        column = find(self._terms, np.concatenate([one.terms for one in texts]))
        weight = np.concatenate([one.weights for one in texts])[column >= 0]
        row, column = row[column >= 0], column[column >= 0]
        weight = weight * self._idf[column]
        weight /= np.sqrt(np.bincount(row, weight**2))[row]
        shape = len(texts), len(self._terms)
        return sparse.csr_array((weight.astype(np.float32), (row, column)), shape)

    def _text_columns(self, text: Reading, concepts: Ints) -> dict[str, Floats]:
        table = np.zeros((4, len(concepts)))
        for one in text.said:
            if one.match:
                count = len(one.match.places)
                facts = count, count - one.match.nested, one.score, one.match.in_title
                table[:, np.searchsorted(concepts, one.concept)] = facts
        names = "said.count", "said.alone", "said.score", "said.title"
        words = [self._label_words(one) for one in concepts.tolist()]
        label = np.repeat(np.arange(len(words)), list(map(len, words)))
        keys = np.array([key for own in words for key in own], dtype=np.uint64)
        rarity = np.append(self._idf, self._idf.max(initial=1))[find(self._terms, keys)]
        uses = np.append(text.weights, 0)[find(text.terms, keys)]

        def share(values: Floats) -> Floats:
            total = np.bincount(label, rarity, len(words))
            return np.bincount(label, rarity * values, len(words)) / np.maximum(total, 1e-9)

        return dict(zip(names, table, strict=True)) | {
            "words.share": share(np.sign(uses)),
            "words.uses": share(uses),
            "words.length": np.bincount(label, minlength=len(words)).astype(np.float64),
        }

    def _label_words(self, concept: int) -> list[int]:
        words = plain_words(self._vocabulary.concept(concept).label.lower())
        return [word_key(word) for word in words if word not in FUNCTION_WORDS]

    def _kin_columns(self, concepts: Ints, belief: Floats) -> dict[str, Floats]:
        places = {concept: at for at, concept in enumerate(concepts.tolist())}
        broader, narrower, related = np.zeros((3, len(concepts)))
        for concept, at in places.items():
            for up in filter(places.__contains__, self._vocabulary.links("broader")[concept]):
                broader[at] = max(broader[at], belief[places[up]])
                narrower[places[up]] = max(narrower[places[up]], belief[at])
            for other in filter(places.__contains__, self._vocabulary.links("related")[concept]):
                related[at] = max(related[at], belief[places[other]])
        return {"kin.broader": broader, "kin.narrower": narrower, "kin.related": related}


def _ones(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    bounds = np.cumsum([0, *map(len, rows)])
    columns = np.array([one for row in rows for one in row], dtype=np.intp)
    return sparse.csr_array((np.ones(len(columns)), columns, bounds), (len(rows), width))
