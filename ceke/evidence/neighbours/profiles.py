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
from kor.text.keys import mix
from kor.text.stems import phrase_key, text_key
from kor.text.words import Shape

TERM = np.dtype([("key", "<u4"), ("weight", "<f4")])
PHRASE = np.dtype([("key", "<u8"), ("chance", "<f4"), ("in_title", "?")])
_TERMS, _PHRASES = 48, 40
SPELT = 8
_TITLE_WEIGHT, _PHRASE_WEIGHT = 1.0, 3.0
_COPY_TITLE_WORDS = 6
_KINDS = (TERM, PHRASE, *[np.dtype("<u8")] * 5)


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
        """With no vote for these phrases."""
        if not rejected:
            return self
        phrases = self.phrases.copy()
        gone = np.isin(phrases["key"], np.array(list(map(phrase_key, rejected)), dtype=np.uint64))
        phrases["chance"][gone] = phrases["in_title"][gone] = 0
        return self._replace(phrases=phrases)

    def to_bytes(self) -> bytes:
        arrays = self[: len(_KINDS)]
        header = json.dumps([list(map(len, arrays)), *self[len(_KINDS) :]])
        return b"".join([header.encode(), b"\n", *(np.asarray(one).tobytes() for one in arrays)])

    @classmethod
    def from_bytes(cls, content: bytes) -> "Profile":
        at = content.index(b"\n") + 1
        sizes, *texts = json.loads(content[:at])
        arrays = []
        for kind, size in zip(_KINDS, sizes, strict=True):
            arrays.append(np.frombuffer(content, kind, size, at))
            at += size * kind.itemsize
        return cls._make([*arrays, *texts])


def profiles_of(text: TextScores, *, votes: bool = True) -> list[Profile]:
    """Without `votes`, only what finds its neighbours: its keywords are then never read."""
    phrases, analysis = text.inputs.phrases, text.inputs.phrases.analysis
    chance = probability(text.scores.log_odds)
    best = _best(phrases.paper, chance, _PHRASES)
    table = np.zeros(len(best), PHRASE)
    table["key"], table["chance"], table["in_title"] = (
        phrases.key[best],
        chance[best],
        text.facts["title"][best],
    )
    bounds = np.searchsorted(phrases.paper[best], np.arange(len(analysis.papers) + 1)).tolist()
    starts, ends = phrases.start[best].tolist(), phrases.end[best].tolist()
    profiles = []
    for paper, terms, opening, (first, last) in zip(
        analysis.papers,
        _terms(text, best),
        fingerprints(analysis.papers).tolist(),
        pairwise(bounds),
        strict=True,
    ):
        keywords = {phrase_key(one): one for one in reversed(paper.keyphrases)} if votes else {}
        keywords.pop(0, None)
        spelt = range(first, min(first + SPELT, last)) if votes else ()
        names = paper_keys(paper)
        words = title_words(paper.title)
        marks = [key for key in names if not key.startswith(("id:", "title:"))]
        marks += ["".join(words)] * (len(words) >= _COPY_TITLE_WORDS)
        profiles.append(
            Profile(
                terms,
                table[first:last],
                np.array(list(keywords), dtype=np.uint64),
                _keys(names),
                np.append(_keys(marks), np.uint64(opening)),
                _links(paper.references, paper.citing_contexts),
                _links(paper.cited_by, paper.cited_contexts),
                paper.id,
                paper.title[:200],
                [*keywords.values(), *(spelling(analysis, starts[at], ends[at]) for at in spelt)],
            )
        )
    return profiles


def _best(paper: Ints, values: NDArray[Any], most: int) -> Ints:
    """Each paper's best rows, in order."""
    order = np.lexsort((-values, paper))
    ordered = paper[order]
    best: Ints = order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < most]
    return best


def _terms(text: TextScores, best: Ints) -> list[NDArray[Any]]:
    phrases, analysis = text.inputs.phrases, text.inputs.phrases.analysis
    content = np.flatnonzero(~analysis.is_function_word & (analysis.shape != Shape.NUMBER))
    first, same = distinct_in_order(mix(analysis.key[content], analysis.paper[content]))
    uses = group_sum(same, 1 + _TITLE_WEIGHT * analysis.in_title[content], len(first))
    word = content[first]
    # How rare a word is anywhere chooses the terms; the collection's own counts weigh them later.
    rarity = np.log(text.lexicon.papers + 1) - 4 * (text.inputs.word_values[word, 0] + 1.5)
    long = best[(phrases.end - phrases.start)[best] > 1]
    strength = _PHRASE_WEIGHT * probability(text.scores.log_odds[long])
    paper, weight = (
        np.append(analysis.paper[word], phrases.paper[long]),
        np.append(1 + np.log(uses), strength),
    )
    kept = _best(paper, weight * np.append(np.minimum(rarity, 7), text.idf[long]), _TERMS)
    table = np.zeros(len(kept), TERM)
    table["key"], table["weight"] = (
        short_keys(np.append(analysis.key[word], phrases.key[long])[kept]),
        weight[kept],
    )
    return np.split(table, np.searchsorted(paper[kept], np.arange(1, len(analysis.papers))))


def _links(references: Iterable[Reference], contexts: Iterable[Context]) -> Keys:
    keys = [own for one in references if (own := reference_keys(one))]
    keys += [
        [name_key(name)] for name in sorted({one.paper_id for one in contexts if one.paper_id})
    ]
    return _keys([key for own in keys for key in (own[0], own[-1])])


def _keys(texts: Sequence[str]) -> Keys:
    keys = {text: text_key(text) for text in set(texts)}
    return np.array([keys[text] for text in texts], dtype=np.uint64)
