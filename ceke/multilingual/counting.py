"""Count a lexicon from labelled papers, in a way that lets any set of them be left out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ceke.gold import gold_keys, labels
from ceke.lexicon.keys import prominence_class
from ceke.lexicon.tallies import Lexicon, Tally
from ceke.multilingual.lexicon_keys import (
    candidate_keys,
    cognate_candidate_keys,
    joints,
    surrounding_keys,
)
from ceke.multilingual.phrases import Phrases
from kor.arrays import Bools, Ints, Keys, distinct, group_sum, ranges, ratio
from kor.frequencies import short_keys
from kor.text.keys import mix
from kor.text.stems import plain_words

Rarest = Mapping[str, tuple[int, int]]
"""By tally: a key is kept if it was seen this often, or was a hit this often."""
_USUAL_RAREST = 5, 1
LANGUAGE_RAREST = {
    "phrase": (3, 1), "word": (2, 1), "word start": (3, 1), "first word": (8, 1),
    "two before": (60, 3), "opens": (4, 4), "closes": (4, 4), "keyword": (1, 1),
    "keyword word": (1, 1), "cognate phrase": (8, 1),
}  # fmt: skip
COGNATE_RAREST = {
    "phrase": (25, 2), "close phrase": (25, 2), "word": (5, 2), "modifier": (30, 2),
    "head": (30, 2),
}  # fmt: skip


class Seen(NamedTuple):
    """Every field has one entry for each time that a key was seen."""

    keys: Keys | Ints
    paper: Ints
    hit: Bools
    prominence: Ints


Observer = Callable[[Phrases], Iterator[tuple[str, Seen]]]


class Observations:
    """Keeps all that the tallies count, with the paper that each observation is from."""

    def __init__(self, batches: Iterable[Phrases], observe: Observer) -> None:
        parts: dict[str, list[Seen]] = defaultdict(list)
        self.papers = 0
        for phrases in batches:
            for name, (keys, paper, hit, prominence) in observe(phrases):
                kept = keys != 0
                numbers = (paper[kept] + self.papers).astype(np.int32)
                short = short_keys(keys[kept].astype(np.uint64))
                parts[name].append(Seen(short, numbers, hit[kept], prominence[kept].astype("u1")))
            self.papers += len(phrases.analysis.papers)
        self._keys, self._seen = {}, {}
        for name in list(parts):
            seen = Seen(*map(np.concatenate, zip(*parts.pop(name), strict=True)))
            self._keys[name], rows = np.unique(seen.keys, return_inverse=True)
            self._seen[name] = seen._replace(keys=rows.astype(np.int32))

    def lexicon(self, papers: Bools, rarest: Rarest = LANGUAGE_RAREST) -> Lexicon:
        """Return the lexicon of the marked papers."""
        tallies = {}
        for name, keys in self._keys.items():
            kept = papers[self._seen[name].paper]
            rows, _, hit, prominence = (column[kept] for column in self._seen[name])
            rates = ratio(np.bincount(prominence, weights=hit), np.bincount(prominence))
            weights = None, hit, rates[prominence]
            counts = np.stack([np.bincount(rows, weight, len(keys)) for weight in weights], axis=1)
            least_seen, least_hits = rarest.get(name, _USUAL_RAREST)
            is_known = (counts[:, 0] >= least_seen) | (counts[:, 1] >= least_hits)
            table = np.vstack([counts[is_known], [0, 0, 0]]).astype(np.float32)
            tallies[name] = Tally(keys[is_known].astype(np.uint32), table)
        return Lexicon(int(papers.sum()), tallies)


def added(first: Lexicon, second: Lexicon) -> Lexicon:
    """Return the lexicon of both lexicons' papers."""
    tallies: Mapping[str, Tally] = {
        name: _added(first[name], second[name]) for name in first.tallies
    }
    return Lexicon(first.papers + second.papers, tallies)


def _added(first: Tally, second: Tally) -> Tally:
    keys, rows = np.unique(np.append(first.keys, second.keys), return_inverse=True)
    counts = np.vstack([first.counts[:-1], second.counts[:-1]])
    columns = [group_sum(rows, column, len(keys) + 1) for column in counts.T]
    return Tally(keys, np.stack(columns, axis=1).astype(np.float32))


def observe_language(phrases: Phrases) -> Iterator[tuple[str, Seen]]:
    """Yield each tally of a language's own lexicon, with what a batch adds to it."""
    candidates, analysis = phrases.candidates, phrases.analysis
    is_gold, prominence = labels(candidates), prominence_class(candidates)
    for name, keys in candidate_keys(phrases).items():
        yield name, Seen(keys, candidates.paper, is_gold, prominence)
    owner = candidates.owner
    for name, keys in surrounding_keys(phrases).items():
        yield name, Seen(keys, candidates.paper[owner], is_gold[owner], prominence[owner])
    yield "word", _words_in_keyphrases(phrases, analysis.key)
    yield "word start", _words_in_keyphrases(phrases, phrases.cognates.short)

    # Where a keyphrase touches two words that follow each other: does it hold both?
    previous, keys = joints(phrases)
    covered, continued = _covered(phrases, skipped=0), _covered(phrases, skipped=1)
    keys = keys * (covered | covered[previous])
    nothing = np.zeros(len(analysis), dtype=int)
    yield "joint", Seen(keys, analysis.paper, continued, nothing)

    # With no tagger, a word's class shows in whether it opens and closes runs of content words.
    keys, is_edge = phrases.spellings * ~phrases.is_function_word, phrases.is_edge
    yield "opens", Seen(keys, analysis.paper, is_edge[:-1], nothing)
    yield "closes", Seen(keys, analysis.paper, is_edge[1:], nothing)

    keys, paper = gold_keys(analysis.papers, analysis.language)
    yield "keyword", Seen(keys, paper, candidates.find(keys, paper) >= 0, np.zeros_like(paper))
    words = [
        sorted(set(map(analysis.language.word_key, plain_words(" ".join(paper.keyphrases)))))
        for paper in analysis.papers
    ]
    keys = np.array([key for of_paper in words for key in of_paper], dtype=np.uint64)
    paper = np.repeat(np.arange(len(words)), list(map(len, words)))
    yield "keyword word", Seen(keys, paper, candidates.find(keys, paper) >= 0, np.zeros_like(paper))


def observe_cognates(phrases: Phrases) -> Iterator[tuple[str, Seen]]:
    """Do the same for the lexicon of English cognates, which all languages share."""
    candidates = phrases.candidates
    is_gold, prominence = labels(candidates), prominence_class(candidates)
    for name, keys in cognate_candidate_keys(phrases).items():
        yield name, Seen(keys, candidates.paper, is_gold, prominence)
    cognates = phrases.cognates.short
    yield "word", _words_in_keyphrases(phrases, cognates)
    is_phrase = candidates.end - candidates.start > 1
    for name, word in (("modifier", candidates.start), ("head", candidates.end - 1)):
        yield name, Seen(cognates[word] * is_phrase, candidates.paper, is_gold, prominence)


def _words_in_keyphrases(phrases: Phrases, keys: Keys) -> Seen:
    """Observe each of a paper's words once. It is a hit if a keyphrase holds it."""
    analysis = phrases.analysis
    keys = keys * ~phrases.is_function_word
    firsts, word = distinct(mix(keys, analysis.paper))
    is_hit = group_sum(word, _covered(phrases, skipped=0), len(firsts)) > 0
    prominence = 2 * np.minimum(np.bincount(word), 6) + analysis.in_title[firsts]
    return Seen(keys[firsts], analysis.paper[firsts], is_hit, prominence)


def _covered(phrases: Phrases, skipped: int) -> Bools:
    """Tell, by word, whether it lies in a keyphrase, after the first `skipped` words of that."""
    candidates = phrases.candidates
    is_gold = labels(candidates)[candidates.owner]
    _, words = ranges(candidates.starts[is_gold] + skipped, candidates.ends[is_gold])
    covered = np.zeros(len(phrases.analysis), dtype=bool)
    covered[words] = True
    return covered
