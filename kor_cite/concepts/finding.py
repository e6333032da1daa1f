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
from kor.text.language import Language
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
    """It says what matched: the id, one of our keyphrases or a part of one, an author's keyword,
    or words of the title and authors."""
    phrase: str | None = None


class _Dictionary(NamedTuple):
    """It holds the store's words, by which a query's spelling is mended."""

    counts: Counter[str]
    by_letter_and_length: dict[tuple[str, int], list[str]]
    """Each word is listed under both its first and its second letter."""


class Finder:
    def __init__(self, store: Store, concepts: Concepts) -> None:
        self._store, self._concepts, self._index = store, concepts, store.index

    def find(self, query: str, order: Order, most: int | None = None) -> Sequence[Match]:
        """Return the papers that match, at most `most` on each ground.

        In the query, OR separates alternatives, and a last * stands for any ending.
        """
        if order not in get_args(Order):
            raise OptionError(f"`order` must be one of {', '.join(get_args(Order))}")
        if not query.strip():
            return self._concepts.cache.get(
                ("papers", order), lambda: _sorted(self._every(), order)
            )
        matches: dict[str, Match] = {}
        for part in filter(str.strip, query.split(" OR ")[:_MOST_WORDS]):
            for match in self._matches(part, most or sys.maxsize // 2):
                matches.setdefault(match.id, match)
        return _sorted(matches.values(), order)

    def suggestion(self, query: str) -> str | None:
        """Suggest the query with its spelling mended, or else its most telling known word."""
        dictionary = self._concepts.cache.get("spelling", self._dictionary)
        known = dictionary.counts
        words = plain_words(query.lower())[:8]
        mended = [
            word if ENGLISH.lemma(word) in known else _nearest(word, dictionary) for word in words
        ]
        whole = " ".join(filter(None, mended))
        rarest = sorted(
            {word for word in mended if word and len(word) > 3} - ENGLISH.minor_words.in_queries,
            key=lambda word: (known[ENGLISH.lemma(word)], word),
        )
        for attempt in dict.fromkeys([whole, *rarest[:2]]):
            if attempt and attempt != " ".join(words) and any(self._matches(attempt, 1)):
                return attempt
        return None

    def papers_of(self, matches: Sequence[Match]) -> Iterator[Paper]:
        """Yield the papers that were found, in that order, without their citations."""
        for start in range(0, len(matches), PAGE_SIZE):
            ids = [match.id for match in matches[start : start + PAGE_SIZE]]
            papers = {paper.id: paper for paper in self._store.named(ids, contexts=False)}
            yield from (papers[name] for name in ids if name in papers)

    def _every(self) -> list[Match]:
        return self._concepts.cache.get(
            "papers",
            lambda: [Match(row.id, row.title, row.year) for row in self._index.catalogue()],
        )

    def _matches(self, query: str, most: int) -> Iterable[Match]:
        is_open = query.rstrip().endswith("*") and len(query.strip()) > 3
        yield from (Match(*paper, "id") for paper in self._store.claimants(query))
        with suppress(NothingExtractedError):
            self._concepts.index.require()
            search = self._concepts.search
            if is_open:
                starts = {language.idea_key(query) for language in search.languages()}
                keys = {key for start in starts for key in self._index.keys_from(start)}
            else:
                keys = search.indexed_keys(query)
            for row in self._index.search(keys, most):
                ground: Ground = "keyphrase" if row.is_whole else "part"
                yield Match(row.id, row.title, row.year, ground, row.phrase)
            for row in self._index.by_authors(search.keys(query), most):
                yield Match(row.id, row.title, row.year, "keyword")
        if words := _telling_words(query, ENGLISH):
            rows = list(self._index.by_words(words, most, is_open=is_open))
            for language in self._concepts.search.languages()[1:]:
                its_words = _telling_words(query, language)
                if its_words and its_words != words:
                    rows += self._index.by_words(
                        its_words, most, is_open=is_open, language=language.code
                    )
            if self._concepts.index.unsaved_count():
                rows += self._index.unindexed_by_title(plain_words(query)[:_MOST_WORDS], most)
            yield from (Match(row.id, row.title, row.year, "words") for row in rows)

    def _dictionary(self) -> _Dictionary:
        written = Counter(word for text in self._index.texts() for word in text.split())
        known: Counter[str] = Counter()
        for text, count in written.items():
            for word in lookup_words(text):
                known[word] += count
        alike = defaultdict(list)
        for word in known:
            for letter in set(word[:2]):
                alike[letter, len(word)].append(word)
        return _Dictionary(known, alike)


def _telling_words(query: str, language: Language) -> list[str]:
    """Return the words that a title or the authors must have, as that language keys them."""
    minor = language.minor_words.in_queries
    # Initials are written in too many ways to be required.
    words = [word for word in lookup_words(query, language) if word not in minor and len(word) > 1]
    return words[:_MOST_WORDS]


def _nearest(word: str, dictionary: _Dictionary) -> str | None:
    """Return the known word most like this one. One ten times as common may be a little less so."""
    word = ENGLISH.lemma(word)
    matcher = SequenceMatcher(b=word)
    merits = {}
    for length in range(len(word) - 2, len(word) + 3):
        for known in dictionary.by_letter_and_length.get((word[0], length), ()):
            if len(set(word) ^ set(known)) <= 3:
                matcher.set_seq1(known)
                if (likeness := matcher.ratio()) >= _LEAST_LIKENESS:
                    digits = len(str(dictionary.counts[known]))
                    merits[known] = likeness + 0.03 * digits
    return max(merits, key=lambda known: (merits[known], known), default=None)


def _sorted(matches: Iterable[Match], order: Order) -> list[Match]:
    keys: dict[Order, Any] = {
        "best": lambda match: 0,
        "newest": lambda match: -(match.year or 0),
        "oldest": lambda match: match.year or 9999,
        "title": lambda match: match.title.lstrip("\"'“‘([ ").casefold(),
    }
    return sorted(matches, key=keys[order])
