"""Count a lexicon from labelled papers, in a way that lets any set of them be left out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ceke.gold import gold_keys, labels
from ceke.lexicon.keys import edge_keys, prominence_class, word_pairs
from ceke.lexicon.tallies import Lexicon, Tally
from ceke.ngrams import Ngrams
from kor.arrays import Bools, Floats, Ints, Keys, ranges, ratio
from kor.frequencies import short_keys
from kor.text.stems import plain_words

# A key seen less often than this is dropped: it would fill the table and tell little.
_MIN_SEEN = {
    "phrase": 3,
    "word": 2,
    "word pair": 2,
    "keyword": 1,
    "keyword word": 1,
    "first word": 4,
    "last word": 4,
}
_KEPT_IF_HIT = ("phrase", "word", "word pair")
Counted = dict[str, tuple[NDArray[np.uint32], Floats]]
"""For each tally, before any key is dropped: its ascending keys, and a row of `Counts` for each."""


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
        return lexicon_of(self.papers if papers is None else int(papers.sum()), self.count(papers))

    def count(self, papers: Bools | None = None) -> Counted:
        counted: Counted = {}
        for name, keys in self._keys.items():
            observed = self._observed[name]
            own = slice(None) if papers is None else papers[observed.paper]
            rows, hit = observed.keys[own].astype(np.intp), observed.hit[own]
            prominence = observed.prominence[own].astype(np.intp)
            rates = ratio(np.bincount(prominence, weights=hit), np.bincount(prominence))
            sums = [np.bincount(rows, one, len(keys)) for one in (None, hit, rates[prominence])]
            counted[name] = keys.astype(np.uint32), np.stack(sums, axis=1).astype(np.float32)
        return counted


def lexicon_of(papers: int, counted: Counted, min_seen: Mapping[str, int] = _MIN_SEEN) -> Lexicon:
    tallies = {}
    for name, (keys, counts) in counted.items():
        kept = counts[:, 0] >= min_seen.get(name, _MIN_SEEN[name])
        if name in _KEPT_IF_HIT:
            kept |= counts[:, 1] > 0
        counts = np.vstack([counts[kept], [0, 0, 0]]).astype(np.float32)
        counts[:, 2] = np.round(counts[:, 2] * 16) / 16  # compresses well
        tallies[name] = Tally(keys[kept].astype(np.uint32), counts)
    return Lexicon(papers, tallies)


def _observe(ngrams: Ngrams) -> Iterator[tuple[str, _Observed]]:
    every, analysis = ngrams.all, ngrams.all.analysis
    is_gold, prominence = labels(every), prominence_class(every)
    yield "phrase", _Observed(every.key, every.paper, is_gold, prominence)
    for name, keys in edge_keys(every).items():
        yield name, _Observed(keys, every.paper, is_gold, prominence)

    starts, ends = every.starts[is_gold[every.owner]], every.ends[is_gold[every.owner]]
    covered, joined = np.zeros((2, len(analysis)), dtype=bool)
    covered[ranges(starts, ends)[1]] = True
    joined[ranges(starts + 1, ends)[1]] = True
    single = every.end - every.start == 1
    words = every.subset(single)
    in_keyphrase = words.sum_over_occurrences(covered[words.starts]) > 0
    yield "word", _Observed(words.key, words.paper, in_keyphrase, prominence[single])
    # Where a keyphrase touches a pair of words: does it hold both, or stop between them?
    touched = np.flatnonzero(covered | np.roll(covered, 1))
    pairs = word_pairs(analysis)[touched]
    yield "word pair", _Observed(pairs, analysis.paper[touched], joined[touched], 0 * touched)

    keys, paper = gold_keys(analysis.papers)
    yield "keyword", _Observed(keys, paper, every.find(keys, paper) >= 0, 0 * paper)
    own_words = [
        {
            analysis.language.word_key(word)
            for phrase in own.keyphrases
            for word in plain_words(phrase)
        }
        for own in analysis.papers
    ]
    keys = np.array([key for own in own_words for key in own], dtype=np.uint64)
    paper = np.repeat(np.arange(len(own_words)), [len(own) for own in own_words])
    yield "keyword word", _Observed(keys, paper, every.find(keys, paper) >= 0, 0 * paper)
