"""All that the network method keeps of one paper. It depends on that paper alone."""

import json
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ceke.gold import fingerprints
from ceke.scorer.text_scores import TextScores
from citegraph.identifiers import name_key
from citegraph.linking import paper_keys, reference_keys, title_words
from citegraph.paper import Context, Reference
from kor.acronyms import spelling
from kor.arrays import Ints, Keys, distinct_in_order, group_sum, probability
from kor.frequencies import short_keys
from kor.languages.english import ENGLISH
from kor.text.keys import mix
from kor.text.stems import text_key
from kor.text.words import Shape

TERM = np.dtype([("key", "<u4"), ("weight", "<f4")])
PHRASE = np.dtype([("key", "<u8"), ("chance", "<f4"), ("in_title", "?")])
_TERMS, _PHRASES = 48, 40
SPELT = 8
"""How many of its best phrases a profile can spell."""
_TITLE_WEIGHT, _PHRASE_WEIGHT = 1.0, 3.0
_COPY_TITLE_WORDS = 6
_KEY = np.dtype("<u8")
# In the order of `Profile`'s fields, which is also the order in which a store keeps them.
_ARRAY_TYPES: dict[str, np.dtype[Any]] = {
    "terms": TERM,
    "phrases": PHRASE,
    "keywords": _KEY,
    "names": _KEY,
    "marks": _KEY,
    "cites": _KEY,
    "cited_by": _KEY,
}


class Profile(NamedTuple):
    terms: NDArray[Any]
    """Its most telling words and phrases, weighted by their use in it."""
    phrases: NDArray[Any]
    """Its best candidates, best first."""
    keywords: Keys
    """By each of its authors' keywords: its key."""
    names: Keys
    """The keys under which other papers refer to it."""
    marks: Keys
    """Keys that only its duplicates share."""
    cites: Keys
    """Two keys for each reference: the best, and the last resort."""
    cited_by: Keys
    """The same, for the papers that are known to cite it."""
    id: str
    title: str
    spellings: Sequence[str]
    """Of its keywords, then of its first `SPELT` phrases."""

    def without(self, rejected: Sequence[str]) -> "Profile":
        """Return a copy that has no vote for these phrases."""
        if not rejected:
            return self
        phrases = self.phrases.copy()
        gone = np.isin(
            phrases["key"], np.array(list(map(ENGLISH.phrase_key, rejected)), dtype=np.uint64)
        )
        phrases["chance"][gone] = phrases["in_title"][gone] = 0
        return self._replace(phrases=phrases)

    def to_bytes(self) -> bytes:
        """Return a line of JSON with the arrays' lengths and the texts, and then the arrays."""
        arrays = [getattr(self, name) for name in _ARRAY_TYPES]
        header = json.dumps([list(map(len, arrays)), self.id, self.title, self.spellings])
        return b"".join([header.encode(), b"\n", *(array.tobytes() for array in arrays)])

    @classmethod
    def from_bytes(cls, content: bytes) -> "Profile":
        offset = content.index(b"\n") + 1
        sizes, *texts = json.loads(content[:offset])
        arrays = []
        for kind, size in zip(_ARRAY_TYPES.values(), sizes, strict=True):
            arrays.append(np.frombuffer(content, kind, size, offset))
            offset += size * kind.itemsize
        return cls._make([*arrays, *texts])


class Flat(NamedTuple):
    """One array of several profiles, laid end to end."""

    rows: Ints
    """By entry: the profile that it is from."""
    values: NDArray[Any]


def flat(profiles: Sequence[Profile], field: str, kind: Any = np.uint64) -> Flat:
    parts = [getattr(profile, field) for profile in profiles]
    rows = np.repeat(np.arange(len(parts), dtype=np.int32), list(map(len, parts)))
    return Flat(rows, np.frombuffer(b"".join(map(np.ndarray.tobytes, parts)), kind))


def profiles_of(text: TextScores, *, votes: bool = True) -> list[Profile]:
    """Profile a batch. With no `votes`, keywords are not read: it can only look for neighbours."""
    phrases, analysis = text.inputs.phrases, text.inputs.phrases.analysis
    chance = probability(text.scores.log_odds)
    best = _best(phrases.paper, chance, _PHRASES)
    table = np.zeros(len(best), PHRASE)
    table["key"] = phrases.key[best]
    table["chance"] = chance[best]
    table["in_title"] = text.facts["title"][best]
    bounds = np.searchsorted(phrases.paper[best], np.arange(len(analysis.papers) + 1)).tolist()
    starts, ends = phrases.start[best].tolist(), phrases.end[best].tolist()
    profiles = []
    for paper, terms, fingerprint, (first, last) in zip(
        analysis.papers,
        _terms(text, best),
        fingerprints(analysis.papers).tolist(),
        pairwise(bounds),
        strict=True,
    ):
        keywords, spellings = {}, []
        if votes:
            keywords = {
                analysis.language.phrase_key(keyword): keyword
                for keyword in reversed(paper.keyphrases)
            }
            keywords.pop(0, None)
            spelt = range(first, min(first + SPELT, last))
            spellings = [spelling(analysis, starts[row], ends[row]) for row in spelt]
        names = paper_keys(paper)
        marks = [key for key in names if not key.startswith(("id:", "title:"))]
        if len(words := title_words(paper.title)) >= _COPY_TITLE_WORDS:
            marks.append("".join(words))
        profiles.append(
            Profile(
                terms=terms,
                phrases=table[first:last],
                keywords=np.array(list(keywords), dtype=np.uint64),
                names=_keys(names),
                marks=np.append(_keys(marks), np.uint64(fingerprint)),
                cites=_links(paper.references, paper.citing_contexts),
                cited_by=_links(paper.cited_by, paper.cited_contexts),
                id=paper.id,
                title=paper.title[:200],
                spellings=[*keywords.values(), *spellings],
            )
        )
    return profiles


def _best(paper: Ints, values: NDArray[Any], most: int) -> Ints:
    """Return the `most` rows of each paper that have the highest values, the best first."""
    order = np.lexsort((-values, paper))
    ordered = paper[order]
    best: Ints = order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < most]
    return best


def _terms(text: TextScores, best: Ints) -> list[NDArray[Any]]:
    """Return each paper's terms, from its words and the longer of its `best` candidates."""
    phrases, analysis = text.inputs.phrases, text.inputs.phrases.analysis
    content = np.flatnonzero(~analysis.is_function_word & (analysis.shape != Shape.NUMBER))
    first, same = distinct_in_order(mix(analysis.key[content], analysis.paper[content]))
    uses = group_sum(same, 1 + _TITLE_WEIGHT * analysis.in_title[content], len(first))
    word = content[first]
    # How rare a word is anywhere chooses the terms; the collection's own counts weigh them later.
    rarity = np.log(text.lexicon.papers + 1) - text.inputs.log_papers_saying(word)
    long = best[(phrases.end - phrases.start)[best] > 1]
    strength = _PHRASE_WEIGHT * probability(text.scores.log_odds[long])
    paper = np.append(analysis.paper[word], phrases.paper[long])
    weight = np.append(1 + np.log(uses), strength)
    kept = _best(paper, weight * np.append(np.minimum(rarity, 7), text.idf[long]), _TERMS)
    table = np.zeros(len(kept), TERM)
    table["key"] = short_keys(np.append(analysis.key[word], phrases.key[long])[kept])
    table["weight"] = weight[kept]
    return np.split(table, np.searchsorted(paper[kept], np.arange(1, len(analysis.papers))))


def _links(references: Iterable[Reference], contexts: Iterable[Context]) -> Keys:
    """Return two keys for each work that these name: its best, and its last resort."""
    works = [keys for reference in references if (keys := reference_keys(reference))]
    named = {context.paper_id for context in contexts if context.paper_id}
    works += [[name_key(name)] for name in sorted(named)]
    return _keys([key for keys in works for key in (keys[0], keys[-1])])


def _keys(texts: Sequence[str]) -> Keys:
    keys = {text: text_key(text) for text in set(texts)}
    return np.array([keys[text] for text in texts], dtype=np.uint64)
