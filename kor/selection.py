"""Turn scored candidates into each paper's list of keyphrases."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kor.acronyms import defined_acronyms, is_initials
from kor.arrays import Bools, Floats, group_sum
from kor.citation_contexts import find_in_contexts
from kor.entries import Entry, EntryMaker
from kor.keyphrase import Keyphrase
from kor.ranker import Ranking, Selection
from kor.text.language import Language

MAX_AUTO = 30
# Authors seldom choose both a phrase and a part of it, so the part needs this score to be listed:
_LEAST_IF_OVERLAPPING = 0.2  # if it only occurs overlapping the phrase
_LEAST_IF_INSIDE = 0.12  # if it lies inside the phrase, but also occurs on its own
_MOST_COMPARED = 100


class _Holder(NamedTuple):
    """A listed phrase that holds some word."""

    row: int
    length: int


_Holders = dict[int, list[_Holder]]
"""By word of the batch: the listed phrases that hold it."""


class _Waiting(NamedTuple):
    """An entry in a heap that gives the best first, and then the earliest."""

    negated_score: float
    first_word: int
    entry: Entry


def keyphrases(ranking: Ranking, selection: Selection) -> list[list[Keyphrase]]:
    """Return each paper's keyphrases, best first. Equal scores keep the order of the text."""
    entries_by_paper = _listed_entries(ranking, selection)
    lists = [list(map(_keyphrase, entries)) for entries in entries_by_paper]
    if selection.explain:
        rows = [entry.row for entries in entries_by_paper for entry in entries]
        lists = _explained(ranking, lists, rows)
    if selection.absent and ranking.absent:
        language = ranking.candidates.analysis.language
        for listed, absent in zip(lists, ranking.absent(selection), strict=True):
            listed.extend(
                keyphrase
                for keyphrase in absent
                if not selection.excludes([keyphrase.phrase], language)
            )
    return lists


def best_length(chances: Floats, expected: float) -> int:
    """Return the length of list with the highest expected F1.

    `chances` runs over one paper's phrases, best first. It has `expected` keyphrases in all.
    """
    return int(np.argmax(np.cumsum(chances) / (np.arange(1, len(chances) + 1) + expected))) + 1


def _listed_entries(ranking: Ranking, selection: Selection) -> list[list[Entry]]:
    candidates, scores = ranking.candidates, ranking.scores
    order = np.lexsort((-scores, candidates.paper))
    order = order[_is_allowed(ranking, selection)[order]]
    bounds = np.searchsorted(candidates.paper[order], np.arange(candidates.paper_count + 1))
    expected = group_sum(candidates.paper, scores, candidates.paper_count)
    lister = _Lister(ranking, selection.threshold)
    entries_by_paper = []
    for paper in range(candidates.paper_count):
        rows = order[bounds[paper] : bounds[paper + 1]].tolist()
        entries = lister.entries(paper, rows, MAX_AUTO if selection.auto else selection.top)
        if selection.auto and entries:
            chances = np.array([entry.score for entry in entries])
            del entries[best_length(chances, expected[paper]) :]
        entries_by_paper.append(entries)
    return entries_by_paper


def _is_allowed(ranking: Ranking, selection: Selection) -> Bools:
    """Tell, by candidate, whether it may be listed."""
    keys = ranking.candidates.signed_key
    is_allowed = selection.allows(keys, ranking.scores, ranking.junk)
    if ranking.merge_related and selection.exclude is not None:
        # An acronym and its long form are one entry, so excluding either excludes both.
        short, long = defined_acronyms(ranking.candidates)
        forms, partners = np.append(short, long), np.append(long, short)
        is_allowed[partners[np.isin(keys[forms], selection.exclude)]] = False
    return is_allowed


def _keyphrase(entry: Entry) -> Keyphrase:
    return Keyphrase(entry.phrase, round(entry.score, 6), True, entry.spans, tuple(entry.variants))


def _explained(
    ranking: Ranking, lists: list[list[Keyphrase]], rows: list[int]
) -> list[list[Keyphrase]]:
    """Add reasons and contexts. `rows` has the candidate of each keyphrase, paper after paper."""
    listed_rows = np.array(rows, dtype=np.intp)
    reasons = iter(ranking.explain(listed_rows) if ranking.explain else [()] * len(rows))
    contexts = iter(find_in_contexts(ranking.candidates).supporting(listed_rows))
    return [
        [replace(keyphrase, reasons=next(reasons), contexts=next(contexts)) for keyphrase in listed]
        for listed in lists
    ]


class _Lister:
    """Fills a paper's list, so that it says each idea once if the ranking asks for that."""

    def __init__(self, ranking: Ranking, threshold: float | None) -> None:
        candidates, analysis = ranking.candidates, ranking.candidates.analysis
        self._maker = EntryMaker(ranking)
        self._language = analysis.language
        self._is_bound = analysis.is_bound
        self._signed_words = set(np.flatnonzero(analysis.sign).tolist())
        self._keys = candidates.key
        self._least_score = threshold or 0
        self._merges = ranking.merge_related
        # By candidate: the rows of its acronyms or of its long forms.
        self._partners = defaultdict(set)
        if self._merges:
            shorts, longs = defined_acronyms(candidates)
            for short, long in zip(shorts.tolist(), longs.tolist(), strict=True):
                self._partners[short].add(long)
                self._partners[long].add(short)

    def entries(self, paper: int, rows: list[int], most: int | None) -> list[Entry]:
        """Return the paper's list, given the rows of its candidates, best first."""
        if not self._merges:
            return [self._maker.main_entry(paper, row) for row in rows[:most]]
        listed: list[Entry] = []
        by_row: dict[int, Entry] = {}
        by_spelling: dict[str, Entry] = {}
        by_initial: dict[str, list[Entry]] = defaultdict(list)
        holders: _Holders = defaultdict(list)
        for entry in self._best_first(paper, rows):
            spelling = self._language.signed_spelling(entry.phrase)
            with_same_initial = by_initial[entry.phrase[0].lower()]
            shown_as = by_spelling.get(spelling)
            if shown_as is None and entry.row in self._partners:
                shown_as = next(filter(None, map(by_row.get, self._partners[entry.row])), None)
            if shown_as is None:
                shown_as = _with_same_initials(entry.phrase, with_same_initial, self._language)
            if shown_as is not None:
                shown_as.variants.append(entry.phrase)
            elif self._adds_nothing(entry, holders):
                continue
            else:
                shown_as = entry
                listed.append(entry)
                with_same_initial.append(entry)
            by_row[entry.row] = by_spelling[spelling] = shown_as
            for place in entry.places:
                holder = _Holder(shown_as.row, len(place))
                for word in place:
                    holders[word].append(holder)
            if len(listed) == most:
                break
        for entry in listed:
            # The other form may rank below the end of the list.
            if entry.row in self._partners:
                unseen = sorted(self._partners[entry.row] - by_row.keys())
                entry.variants += [self._maker.main_entry(paper, row).phrase for row in unseen]
        return listed

    def _adds_nothing(self, entry: Entry, holders: _Holders) -> bool:
        """Tell whether the entry is only a part of phrases that are listed already."""
        allowed_overlaps = 1 if entry.score >= _LEAST_IF_OVERLAPPING else 0
        is_part = _is_fragment(entry, holders, allowed_overlaps) or (
            entry.score < _LEAST_IF_INSIDE and _lies_inside(entry, holders)
        )
        # "Breast cancer" does not stand for "ER- breast cancer", beside "ER+ breast cancer".
        if not is_part or self._contrasts(entry, holders):
            return False
        # A name such as "poly(lactic acid)" is no fragment of "poly(lactic acid) films".
        later_words = self._is_bound[entry.places[0].start + 1 : entry.places[0].stop]
        return not (len(later_words) and later_words.all())

    def _contrasts(self, entry: Entry, holders: _Holders) -> bool:
        """Tell whether it has a sign not yet shown, and its stems are listed with another."""
        unshown = self._signed_words.intersection(entry.places[0]) - holders.keys()
        if not unshown:
            return False
        listed_rows = {holder.row for of_word in holders.values() for holder in of_word}
        return any(self._keys[row] == self._keys[entry.row] for row in listed_rows)

    def _best_first(self, paper: int, rows: list[int]) -> Iterator[Entry]:
        """Yield the candidates' entries by score. A stem's lesser words wait for their turn."""
        waiting: list[_Waiting] = []
        for row in rows:
            main, *lesser = self._maker.entries(paper, row)
            while waiting and waiting[0].entry.score > main.score:
                yield heapq.heappop(waiting).entry
            yield main
            for entry in lesser:
                if entry.score >= self._least_score:
                    heapq.heappush(waiting, _Waiting(-entry.score, entry.places[0].start, entry))
        waiting.sort(key=lambda item: (item.negated_score, item.first_word))
        yield from (item.entry for item in waiting)


def _with_same_initials(phrase: str, listed: list[Entry], language: Language) -> Entry | None:
    """Find the phrase's acronym or long form, where the paper uses both with no definition."""
    for entry in listed[:_MOST_COMPARED]:
        short, long = sorted((phrase, entry.phrase), key=len)
        # Two letters match by chance too often.
        is_pair = len(short) > 2 and is_initials(short, long, language)
        if is_pair and language.signs_in(short) == language.signs_in(long):
            return entry
    return None


def _is_fragment(entry: Entry, holders: _Holders, allowed: int) -> bool:
    """Tell whether each of its occurrences overlaps more than `allowed` listed phrases.

    A listed word does not displace a phrase: "flow algorithm" says more than "flow".
    """
    for place in entry.places:
        if holders.keys().isdisjoint(place):
            return False
        overlapping = (holder for word in place for holder in holders.get(word, ()))
        rows = {holder.row for holder in overlapping if holder.length > 1 or len(place) == 1}
        if len(rows) <= allowed:
            return False
    return True


def _lies_inside(entry: Entry, holders: _Holders) -> bool:
    """Tell whether some occurrence lies inside a longer listed phrase."""
    return any(
        holder.length > len(place) and holder in holders.get(place[-1], ())
        for place in entry.places
        for holder in holders.get(place[0], ())
    )
