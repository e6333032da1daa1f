"""Count a lexicon from labelled papers, in a way that lets any set of them be left out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ceke.gold import gold_keys, labels
from ceke.lexicon.keys import candidate_keys, occurrence_keys, prominence_class, word_pairs
from ceke.lexicon.tallies import Lexicon, Tally
from ceke.ngrams import Ngrams
from kor.arrays import Bools, Floats, Ints, Keys, group_sum, ranges, ratio
from kor.frequencies import short_keys
from kor.text.stems import plain_words, word_key

# A key seen less often than this is dropped: it would fill the table and tell little.
_MIN_SEEN = {
    "phrase": 3,
    "title phrase": 2,
    "word": 2,
    "word pair": 2,
    "keyword": 1,
    "keyword word": 1,
    "first word": 4,
    "last word": 4,
}
_MIN_SEEN_OTHERWISE = 25


class _Observed(NamedTuple):
    keys: Keys | Ints
    paper: Ints
    hit: Bools
    prominence: Ints


class Observations:
    """All that the tallies count, kept by paper."""

    def __init__(self, batches: Iterable[Ngrams], names: Collection[str] | None = None) -> None:
        parts = defaultdict(list)
        self.papers = 0
        for ngrams in batches:
            for name, (keys, paper, hit, prominence) in _observe(ngrams):
                if names is None or name in names:
                    known = keys != 0
                    parts[name].append(
                        (
                            short_keys(keys[known].astype(np.uint64)),
                            (paper[known] + self.papers).astype(np.int32),
                            hit[known],
                            prominence[known].astype(np.int16),
                        )
                    )
            self.papers += ngrams.all.paper_count
        self._keys, self._observed = {}, {}
        for name in list(parts):
            keys, *rest = map(np.concatenate, zip(*parts.pop(name), strict=True))
            self._keys[name], rows = np.unique(keys, return_inverse=True)
            self._observed[name] = _Observed(rows.astype(np.int32), *rest)

    def lexicon(self, papers: Bools | None = None) -> Lexicon:
        """The lexicon of the given papers alone."""
        counted = np.ones(self.papers, dtype=bool) if papers is None else papers
        return Lexicon(
            int(counted.sum()), {name: self._tally(name, counted) for name in self._keys}
        )

    def _tally(self, name: str, papers: Bools) -> Tally:
        observed, keys = self._observed[name], self._keys[name]
        own = papers[observed.paper]
        rows, hit, prominence = (
            observed.keys[own].astype(np.intp),
            observed.hit[own],
            observed.prominence[own],
        )
        rates = ratio(np.bincount(prominence, weights=hit), np.bincount(prominence))
        seen = np.bincount(rows, minlength=len(keys))
        hits = group_sum(rows, hit, len(keys))
        expected = group_sum(rows, rates[prominence], len(keys))
        kept = seen >= _MIN_SEEN.get(name, _MIN_SEEN_OTHERWISE)
        if name in ("phrase", "title phrase", "word", "word pair"):
            kept |= hits > 0
        counts = np.stack([seen[kept], hits[kept], _coarse(expected[kept])], axis=1)
        return Tally(
            keys[kept].astype(np.uint32), np.vstack([counts, [0, 0, 0]]).astype(np.float32)
        )


def _coarse(values: Floats) -> Floats:
    """Five significant bits, which compress well."""
    fraction, exponent = np.frexp(np.maximum(values, 2**-7))
    coarse: Floats = np.ldexp(np.round(fraction * 32) / 32, exponent)
    return coarse


def _observe(ngrams: Ngrams) -> Iterator[tuple[str, _Observed]]:
    every, analysis = ngrams.all, ngrams.all.analysis
    is_gold, prominence = labels(every), prominence_class(every)
    yield (
        "phrase",
        _Observed(every.key, every.paper, is_gold, 2 * prominence + ngrams.is_noun_phrase),
    )

    kept = ngrams.is_noun_phrase
    phrases, hit, prominence = every.subset(kept), is_gold[kept], prominence[kept]
    for name, keys in candidate_keys(phrases).items():
        yield name, _Observed(keys, phrases.paper, hit, prominence)
    owner = phrases.owner
    for name, keys in occurrence_keys(phrases).items():
        yield name, _Observed(keys, phrases.paper[owner], hit[owner], prominence[owner])

    starts, ends = every.starts[is_gold[every.owner]], every.ends[is_gold[every.owner]]
    covered, joined = np.zeros((2, len(analysis)), dtype=bool)
    covered[ranges(starts, ends)[1]] = True
    joined[ranges(starts + 1, ends)[1]] = True
    single = every.end - every.start == 1
    words = every.subset(single)
    in_keyphrase = words.sum_over_occurrences(covered[words.starts]) > 0
    yield "word", _Observed(words.key, words.paper, in_keyphrase, prominence_class(words))
    # Where a keyphrase touches a pair of words: does it hold both, or stop between them?
    touched = np.flatnonzero(covered | np.roll(covered, 1))
    pairs = word_pairs(analysis)[touched]
    yield "word pair", _Observed(pairs, analysis.paper[touched], joined[touched], 0 * touched)

    keys, paper = gold_keys(analysis.papers)
    yield "keyword", _Observed(keys, paper, every.find(keys, paper) >= 0, 0 * paper)
    own_words = [
        {word_key(word) for phrase in own.keyphrases for word in plain_words(phrase)}
        for own in analysis.papers
    ]
    keys = np.array([key for own in own_words for key in own], dtype=np.uint64)
    paper = np.repeat(np.arange(len(own_words)), [len(own) for own in own_words])
    yield "keyword word", _Observed(keys, paper, every.find(keys, paper) >= 0, 0 * paper)
