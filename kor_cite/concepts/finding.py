"""Find papers by whatever a person remembers of them, or suggest what they may have meant."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple, get_args

from citegraph.errors import NothingExtractedError, OptionError
from citegraph.paper import Paper
from kor.languages.english import ENGLISH
from kor.text.stems import plain_words
from kor_cite.concepts.entries import lookup_words
from kor_cite.concepts.parts import Concepts
from storage.store import PAGE_SIZE, Store

Order = Literal["best", "newest", "oldest", "title"]
Ground = Literal["id", "keyphrase", "part", "keyword", "words", "all"]
_MOST_WORDS = 30
_LEAST_LIKENESS = 0.75


class Match(NamedTuple):
    id: str
    title: str
    year: int | None
    ground: Ground = "all"
    """Its id, one of our keyphrases or a part of one, an author's keyword, or words of
    its title and authors."""
    phrase: str | None = None


class Finder:
    def __init__(self, store: Store, concepts: Concepts) -> None:
        self._store, self._concepts, self._index = store, concepts, store.index

    def find(self, query: str, order: Order, most: int | None = None) -> Sequence[Match]:
        """At most `most` on each ground. OR parts alternatives, and a last * is any ending."""
        if order not in get_args(Order):
            raise OptionError(f"`order` must be one of {', '.join(get_args(Order))}")
        if not query.strip():
            return self._concepts.cache.get(
                ("papers", order), lambda: _sorted(self._every(), order)
            )
        found: dict[str, Match] = {}
        for part in filter(str.strip, query.split(" OR ")[:_MOST_WORDS]):
            for match in self._matches(part, most or sys.maxsize // 2):
                found.setdefault(match.id, match)
        return _sorted(found.values(), order)

    def suggestion(self, query: str) -> str | None:
        """A query with its misspelt words mended, or else its most telling word that is known."""
        known, alike = self._concepts.cache.get("spelling", self._dictionary)
        words = plain_words(query.lower())[:8]
        mended = [
            one if ENGLISH.lemma(one) in known else _nearest(one, known, alike) for one in words
        ]
        whole = " ".join(filter(None, mended))
        rarest = sorted(
            {one for one in mended if one and len(one) > 3} - ENGLISH.minor_words.in_queries,
            key=lambda one: (known[ENGLISH.lemma(one)], one),
        )
        tries = dict.fromkeys(one for one in (whole, *rarest[:2]) if one and one != " ".join(words))
        return next((one for one in tries if next(iter(self._matches(one, 1)), None)), None)

    def papers_of(self, matches: Sequence[Match]) -> Iterator[Paper]:
        """Yield the papers that were found, in that order, without their citations."""
        for start in range(0, len(matches), PAGE_SIZE):
            ids = [match.id for match in matches[start : start + PAGE_SIZE]]
            papers = {paper.id: paper for paper in self._store.named(ids, contexts=False)}
            yield from (papers[name] for name in ids if name in papers)

    def _every(self) -> list[Match]:
        return self._concepts.cache.get(
            "papers", lambda: [Match(*row[1:]) for row in self._index.catalogue()]
        )

    def _matches(self, query: str, most: int) -> Iterable[Match]:
        is_open = query.rstrip().endswith("*") and len(query.strip()) > 3
        yield from (Match(*one, "id") for one in self._store.claimants(query))
        with suppress(NothingExtractedError):
            self._concepts.index.require()
            keys = (
                self._index.keys_from(ENGLISH.idea_key(query))
                if is_open
                else self._concepts.search.indexed_keys(query)
            )
            for one in self._index.search(keys, most):
                yield Match(
                    one.id, one.title, one.year, "keyphrase" if one.is_whole else "part", one.phrase
                )
            for row in self._index.by_authors(self._concepts.search.keys(query), most):
                yield Match(row.id, row.title, row.year, "keyword")
        # Initials are written in too many ways to be required.
        words = [
            one
            for one in lookup_words(query)
            if one not in ENGLISH.minor_words.in_queries and len(one) > 1
        ]
        if words := words[:_MOST_WORDS]:
            rows = list(self._index.by_words(words, most, is_open=is_open))
            if self._concepts.cache.get("pending", self._store.pending)["unsaved"]:
                rows += self._index.unindexed_by_title(plain_words(query)[:_MOST_WORDS], most)
            yield from (Match(row.id, row.title, row.year, "words") for row in rows)

    def _dictionary(self) -> tuple[Counter[str], dict[tuple[str, int], list[str]]]:
        """Each word's count; and the words by their length, with their first or second letter."""
        written = Counter(word for text in self._index.texts() for word in text.split())
        known: Counter[str] = Counter()
        for text, count in written.items():
            for word in lookup_words(text):
                known[word] += count
        alike = defaultdict(list)
        for word in known:
            for letter in set(word[:2]):
                alike[letter, len(word)].append(word)
        return known, alike


def _nearest(word: str, known: Counter[str], alike: dict[tuple[str, int], list[str]]) -> str | None:
    """A word that is ten times as common may be a little less like it."""
    matcher, best = SequenceMatcher(b=(word := ENGLISH.lemma(word))), (0.0, "")
    for length in range(len(word) - 2, len(word) + 3):
        for other in alike.get((word[0], length), ()):
            if len(set(word) ^ set(other)) <= 3:
                matcher.set_seq1(other)
                if (likeness := matcher.ratio()) >= _LEAST_LIKENESS:
                    best = max(best, (likeness + 0.03 * len(str(known[other])), other))
    return best[1] or None


def _sorted(matches: Iterable[Match], order: Order) -> list[Match]:
    keys: dict[Order, Any] = {
        "best": lambda one: 0,
        "newest": lambda one: -(one.year or 0),
        "oldest": lambda one: one.year or 9999,
        "title": lambda one: one.title.lstrip("\"'“‘([ ").casefold(),
    }
    return sorted(matches, key=keys[order])
