"""Count a lexicon from labelled papers, in a way that lets any set of them be left out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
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


class TallyCounts(NamedTuple):
    """One tally, before any key is dropped."""

    keys: NDArray[np.uint32]
    """Ascending."""
    counts: Floats
    """Keys by the three `Counts`: seen, hits and expected hits."""


Counted = dict[str, TallyCounts]


class _Observed(NamedTuple):
    """Every field has one entry for each time that a key was seen."""

    keys: Keys | Ints
    paper: Ints
    hit: Bools
    prominence: Ints


class Observations:
    """Keeps all that the tallies count, with the paper that each observation is from."""

    def __init__(self, batches: Iterable[Ngrams], names: Collection[str] | None = None) -> None:
        """Observe the batches for the tallies of these `names`, by default all."""
        parts: dict[str, list[_Observed]] = defaultdict(list)
        self.papers = 0
        for ngrams in batches:
            for name, (keys, paper, hit, prominence) in _observe(ngrams):
                if names is None or name in names:
                    known = keys != 0
                    parts[name].append(
                        _Observed(
                            short_keys(keys[known].astype(np.uint64)),
                            (paper[known] + self.papers).astype(np.int32),
                            hit[known],
                            prominence[known].astype(np.int16),
                        )
                    )
            self.papers += ngrams.all.paper_count
        # Each observation's key is replaced by its row among the tally's distinct keys.
        self._keys, self._observed = {}, {}
        for name in list(parts):
            observed = _Observed(*map(np.concatenate, zip(*parts.pop(name), strict=True)))
            self._keys[name], rows = np.unique(observed.keys, return_inverse=True)
            self._observed[name] = observed._replace(keys=rows.astype(np.int32))

    def lexicon(self, papers: Bools | None = None) -> Lexicon:
        """Return the lexicon of the marked papers alone, by default of all."""
        return lexicon_of(self.papers if papers is None else int(papers.sum()), self.count(papers))

    def count(self, papers: Bools | None = None) -> Counted:
        counted: Counted = {}
        for name, keys in self._keys.items():
            observed = self._observed[name]
            kept = slice(None) if papers is None else papers[observed.paper]
            rows, hit = observed.keys[kept].astype(np.intp), observed.hit[kept]
            prominence = observed.prominence[kept].astype(np.intp)
            rates = ratio(np.bincount(prominence, weights=hit), np.bincount(prominence))
            seen = np.bincount(rows, minlength=len(keys))
            hits = np.bincount(rows, hit, len(keys))
            expected = np.bincount(rows, rates[prominence], len(keys))
            counts = np.stack([seen, hits, expected], axis=1).astype(np.float32)
            counted[name] = TallyCounts(keys.astype(np.uint32), counts)
        return counted


def lexicon_of(papers: int, counted: Counted, min_seen: Mapping[str, int] = _MIN_SEEN) -> Lexicon:
    """Make a lexicon of so many `papers`, without the keys that were seen too seldom."""
    tallies = {}
    for name, (keys, counts) in counted.items():
        seen, hits, expected = counts.T
        kept = seen >= min_seen.get(name, _MIN_SEEN[name])
        if name in _KEPT_IF_HIT:
            kept |= hits > 0
        rounded = np.round(expected[kept] * 16) / 16  # compresses well
        rows = np.vstack([np.stack([seen[kept], hits[kept], rounded], axis=1), [0, 0, 0]])
        tallies[name] = Tally(keys[kept].astype(np.uint32), rows.astype(np.float32))
    return Lexicon(papers, tallies)


def _observe(ngrams: Ngrams) -> Iterator[tuple[str, _Observed]]:
    """Yield each tally's name, with what a batch adds to it."""
    every, analysis = ngrams.all, ngrams.all.analysis
    is_gold, prominence = labels(every), prominence_class(every)
    yield "phrase", _Observed(every.key, every.paper, is_gold, prominence)
    for name, keys in edge_keys(every).items():
        yield name, _Observed(keys, every.paper, is_gold, prominence)

    starts, ends = every.starts[is_gold[every.owner]], every.ends[is_gold[every.owner]]
    covered, joined = np.zeros((2, len(analysis)), dtype=bool)
    _, keyphrase_words = ranges(starts, ends)
    _, later_words = ranges(starts + 1, ends)
    covered[keyphrase_words] = joined[later_words] = True
    single = every.end - every.start == 1
    words = every.subset(single)
    in_keyphrase = words.sum_over_occurrences(covered[words.starts]) > 0
    yield "word", _Observed(words.key, words.paper, in_keyphrase, prominence[single])
    # Where a keyphrase touches a pair of words: does it hold both, or stop between them?
    touched = np.flatnonzero(covered | np.roll(covered, 1))
    pairs, paper = word_pairs(analysis)[touched], analysis.paper[touched]
    yield "word pair", _Observed(pairs, paper, joined[touched], np.zeros_like(paper))

    # For a keyword or a word of one, a hit means that the paper's text says it.
    keys, paper = gold_keys(analysis.papers)
    yield "keyword", _Observed(keys, paper, every.find(keys, paper) >= 0, np.zeros_like(paper))
    words_by_paper = [
        {
            analysis.language.word_key(word)
            for phrase in labelled.keyphrases
            for word in plain_words(phrase)
        }
        for labelled in analysis.papers
    ]
    keys = np.array(list(chain.from_iterable(words_by_paper)), dtype=np.uint64)
    paper = np.repeat(np.arange(len(words_by_paper)), list(map(len, words_by_paper)))
    yield "keyword word", _Observed(keys, paper, every.find(keys, paper) >= 0, np.zeros_like(paper))
