"""Turn scored candidates into each paper's list of keyphrases."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np

from kor.acronyms import defined_acronyms, is_initials
from kor.analysis import FIELDS
from kor.arrays import Floats, group_sum
from kor.citation_contexts import find_in_contexts
from kor.keyphrase import Keyphrase, Span
from kor.ranker import Ranking, Selection
from kor.tagging.tagger import NOUNS
from kor.text.language import Language
from kor.text.words import Gap, mend

MAX_AUTO = 30
# "e-governance" beside "e-government" gets this part of its share of their stem's score.
_OTHER_WORD = 0.3
# Authors seldom choose both a phrase and a part of it, so the part needs this score to be listed:
_LEAST_IF_OVERLAPPING = 0.2  # if it only occurs overlapping the phrase
_LEAST_IF_INSIDE = 0.12  # if it lies inside the phrase, but also occurs on its own
_IN_TITLE, _NO_NOUN = 2, 4
_Holders = dict[int, list[tuple[int, int]]]
"""For a word: the row and the length of each listed phrase that holds it."""


@dataclass(slots=True)
class _Entry:
    row: int
    score: float
    phrase: str
    spans: tuple[Span, ...]
    places: list[range]
    variants: list[str] = field(default_factory=list)


def keyphrases(ranking: Ranking, selection: Selection) -> list[list[Keyphrase]]:
    """Best first; equal scores keep the order of the text."""
    candidates, scores = ranking.candidates, ranking.scores
    order = np.lexsort((-scores, candidates.paper))
    allowed = selection.allows(candidates.signed_key, scores, ranking.junk)
    if ranking.merge_related and selection.exclude is not None:
        forms = np.stack(defined_acronyms(candidates))  # one entry, so both go
        allowed[forms[::-1][np.isin(candidates.signed_key[forms], selection.exclude)]] = False
    order = order[allowed[order]]
    bounds = np.searchsorted(candidates.paper[order], np.arange(candidates.paper_count + 1))
    expected = group_sum(candidates.paper, scores, candidates.paper_count)
    lister = _Lister(ranking, selection.threshold)
    lists = []
    for paper in range(candidates.paper_count):
        rows = order[bounds[paper] : bounds[paper + 1]].tolist()
        entries = lister.entries(paper, rows, MAX_AUTO if selection.auto else selection.top)
        if selection.auto and entries:
            del entries[
                best_length(np.array([entry.score for entry in entries]), expected[paper]) :
            ]
        lists.append(entries)

    found = [
        [
            Keyphrase(one.phrase, round(one.score, 6), True, one.spans, tuple(one.variants))
            for one in entries
        ]
        for entries in lists
    ]
    if selection.explain:
        found = _explained(ranking, found, [entry.row for entries in lists for entry in entries])
    if selection.absent and ranking.absent:
        found = [
            [
                *present,
                *(
                    phrase
                    for phrase in absent
                    if not selection.excludes([phrase.phrase], candidates.analysis.language)
                ),
            ]
            for present, absent in zip(found, ranking.absent(selection), strict=True)
        ]
    return found


def best_length(chances: Floats, expected: float) -> int:
    """The length of list with the highest expected F1."""
    return int(np.argmax(np.cumsum(chances) / (np.arange(1, len(chances) + 1) + expected))) + 1


def _explained(
    ranking: Ranking, found: list[list[Keyphrase]], rows: list[int]
) -> list[list[Keyphrase]]:
    listed = np.array(rows, dtype=np.intp)
    reasons = iter(ranking.explain(listed) if ranking.explain else [()] * len(rows))
    contexts = iter(find_in_contexts(ranking.candidates).supporting(listed))
    return [
        [replace(one, reasons=next(reasons), contexts=next(contexts)) for one in own]
        for own in found
    ]


class _Lister:
    def __init__(self, ranking: Ranking, threshold: float | None) -> None:
        self._is_bound = ranking.candidates.analysis.is_bound
        self._signed = set(np.flatnonzero(ranking.candidates.analysis.sign).tolist())
        self._least = threshold or 0
        self._language = ranking.candidates.analysis.language
        candidates, analysis = ranking.candidates, ranking.candidates.analysis
        self._papers, self._merges = analysis.papers, ranking.merge_related
        self._scores, self._token, self._keys = ranking.scores, analysis.token, candidates.key
        order = np.argsort(candidates.owner, kind="stable")
        starts, ends = candidates.starts[order], candidates.ends[order]
        self._bounds = np.append(0, np.cumsum(candidates.counts)).tolist()
        # The best spelling is a noun, away from the capitals of a title or a sentence's start.
        is_noun = np.isin(analysis.tag, NOUNS) if ranking.is_noun is None else ranking.is_noun
        forms = analysis.form_keys(starts, ends).view(np.int64)
        doubt = (
            _NO_NOUN * ~is_noun[ends - 1]
            + _IN_TITLE * analysis.in_title[starts]
            + (analysis.gap[starts] >= Gap.SENTENCE)
        )
        self._occurrences = np.stack(
            [
                starts,
                ends,
                analysis.field[starts],
                analysis.start[starts],
                analysis.end[ends - 1],
                doubt,
                forms,
            ],
            axis=1,
        )
        self._partners = defaultdict(set)
        if self._merges:
            for short, long in zip(
                *(rows.tolist() for rows in defined_acronyms(candidates)), strict=True
            ):
                self._partners[short].add(long)
                self._partners[long].add(short)

    def entries(self, paper: int, rows: list[int], most: int | None) -> list[_Entry]:
        if not self._merges:
            return [self._words_of(paper, row)[0] for row in rows[:most]]
        listed: list[_Entry] = []
        by_name: dict[str | int, _Entry] = {}
        by_initial: dict[str, list[_Entry]] = defaultdict(list)
        holders: _Holders = defaultdict(list)
        for entry in self._in_order(paper, rows):
            row, spelling = entry.row, self._language.signed_spelling(entry.phrase)
            same = by_name.get(spelling)
            if same is None and row in self._partners:
                same = next(filter(None, map(by_name.get, self._partners[row])), None)
            alike = by_initial[entry.phrase[0].lower()]
            same = same or _with_same_initials(entry.phrase, alike, self._language)
            if same is not None:
                same.variants.append(entry.phrase)
            elif self._adds_nothing(entry, holders):
                continue
            else:
                listed.append(entry)
                alike.append(entry)
            by_name[row] = by_name[spelling] = same = same or entry
            for place in entry.places:
                holder = same.row, len(place)
                for word in place:
                    holders[word].append(holder)
            if len(listed) == most:
                break
        for entry in listed:
            # The other form may rank below the end of the list.
            if entry.row in self._partners:
                unseen = sorted(self._partners[entry.row] - by_name.keys())
                entry.variants += [self._words_of(paper, row)[0].phrase for row in unseen]
        return listed

    def _adds_nothing(self, entry: _Entry, holders: _Holders) -> bool:
        if not _is_fragment(entry, holders, int(entry.score >= _LEAST_IF_OVERLAPPING)) and (
            entry.score >= _LEAST_IF_INSIDE or not _lies_inside(entry, holders)
        ):
            return False
        # "Breast cancer" does not stand for "ER- breast cancer", beside "ER+ breast cancer".
        if self._contrasts(entry, holders):
            return False
        # A name such as "poly(lactic acid)" is no fragment of "poly(lactic acid) films".
        later_words = self._is_bound[entry.places[0].start + 1 : entry.places[0].stop]
        return not (len(later_words) and later_words.all())

    def _contrasts(self, entry: _Entry, holders: _Holders) -> bool:
        """Whether it has a sign that is not yet shown, and its stems are listed with another."""
        unshown = self._signed.intersection(entry.places[0]) - holders.keys()
        if not unshown:
            return False
        listed = {row for held in holders.values() for row, _ in held}
        return any(self._keys[row] == self._keys[entry.row] for row in listed)

    def _in_order(self, paper: int, rows: list[int]) -> Iterator[_Entry]:
        waiting: list[tuple[float, int, _Entry]] = []
        for row in rows:
            entry, *others = self._words_of(paper, row)
            while waiting and waiting[0][2].score > entry.score:
                yield heapq.heappop(waiting)[2]
            yield entry
            for other in others:
                if other.score >= self._least:
                    heapq.heappush(waiting, (-other.score, other.places[0].start, other))
        yield from (entry for *_, entry in sorted(waiting, key=itemgetter(0, 1)))

    def _words_of(self, paper: int, row: int) -> list[_Entry]:
        """A stem may stand for several words. The noun that the paper uses most comes first."""
        occurrences = self._occurrences[self._bounds[row] : self._bounds[row + 1]].tolist()
        score = float(self._scores[row])
        if len({one[-1] for one in occurrences}) == 1:
            return [self._entry(paper, row, score, occurrences, occurrences)]
        forms = defaultdict(list)
        for occurrence in occurrences:
            forms[occurrence[-1]].append(occurrence)
        nouns = [own for own in forms.values() if any(not one[-2] & _NO_NOUN for one in own)]
        main, *others = sorted(nouns or forms.values(), key=len, reverse=True)
        # Its other words keep a phrase to one meaning: "mixture model" and "mixture modeling".
        if not self._merges or self._token[main[0][0]] != self._token[main[0][1] - 1]:
            return [self._entry(paper, row, score, occurrences, main)]
        share = score * _OTHER_WORD / len(occurrences)
        lesser = [self._entry(paper, row, share * len(own), own, own) for own in others if nouns]
        return [self._entry(paper, row, score, main, main), *lesser]

    def _entry(
        self,
        paper: int,
        row: int,
        score: float,
        occurrences: list[list[int]],
        spelt_as: list[list[int]],
    ) -> _Entry:
        spans, places = [], []
        for first, last, field_number, start, end, _, _ in occurrences:
            spans.append(Span(FIELDS[field_number], start, end))
            places.append(range(first, last))
        spellings = [
            (doubt, getattr(self._papers[paper], FIELDS[field_number])[start:end])
            for _, _, field_number, start, end, doubt, _ in spelt_as
        ]
        return _Entry(
            row, score, mend(_best_spelling(spellings), self._language), tuple(spans), places
        )


def _best_spelling(spellings: list[tuple[int, str]]) -> str:
    """The commonest of those with the least doubt."""
    if len(spellings) == 1:
        return spellings[0][1]
    least, best = min(spellings, key=itemgetter(0))
    if least & _IN_TITLE:  # its capitals may only be the title's
        same = (text for doubt, text in spellings if not doubt & _IN_TITLE)
        return next((text for text in same if text.lower() == best.lower()), best)
    texts = [text for doubt, text in spellings if doubt == least]
    return best if 2 * texts.count(best) >= len(texts) else Counter(texts).most_common(1)[0][0]


def _with_same_initials(phrase: str, listed: list[_Entry], language: Language) -> _Entry | None:
    """For an acronym that the paper uses without defining it."""
    for other in listed[:100]:
        short, long = sorted((phrase, other.phrase), key=len)
        # Two letters match by chance too often.
        if (
            len(short) > 2
            and is_initials(short, long, language)
            and language.signs_in(short) == language.signs_in(long)
        ):
            return other
    return None


def _is_fragment(entry: _Entry, holders: _Holders, allowed: int) -> bool:
    """Whether each of its occurrences overlaps more than the allowed number of listed phrases.

    A listed word does not displace a phrase: "flow algorithm" says more than "flow".
    """
    for place in entry.places:
        if holders.keys().isdisjoint(place):
            return False
        held = (holder for word in place for holder in holders.get(word, ()))
        if len({row for row, words in held if words > 1 or len(place) == 1}) <= allowed:
            return False
    return True


def _lies_inside(entry: _Entry, holders: _Holders) -> bool:
    return any(
        words > len(place) and (row, words) in holders.get(place[-1], ())
        for place in entry.places
        for row, words in holders.get(place[0], ())
    )
