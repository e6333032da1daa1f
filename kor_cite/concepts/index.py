"""A store's concepts: keep their index up to date, and find, count and name them."""

import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from citegraph.errors import NothingExtractedError, StoreError
from citegraph.paper import Verdict
from kor.text.lemmas import idea_key
from kor.text.signs import signed_words
from kor.text.stems import plain_words
from kor_cite.concepts.acronyms import settle, short_key
from kor_cite.concepts.decisions import Reviewer
from kor_cite.concepts.entries import entries, stem_key
from kor_cite.concepts.naming import Naming, label_key
from kor_cite.concepts.saved_options import SavedOptions
from kor_cite.concepts.thesaurus import Thesaurus
from kor_cite.options import Options
from storage.store import Store

T = TypeVar("T")
_KEPT_ANSWERS = 24
_PATIENCE = 20


@dataclass
class _Answer:
    lock: Any = field(default_factory=threading.RLock)
    state: int = -1
    fresh_until: float = 0
    value: Any = None


class _Hit(NamedTuple):
    id: str
    title: str
    year: int | None
    phrase: str
    score: float


class Hit(_Hit):
    """`decision` is set where a person vouched for the phrase. It is no item of the tuple."""

    decision: Verdict | None = None

    def _asdict(self) -> dict[str, Any]:
        return super()._asdict() | ({"decision": self.decision} if self.decision else {})


class Topic(NamedTuple):
    phrase: str
    papers: int
    by_year: dict[int, int]


class Concepts:
    def __init__(self, store: Store) -> None:
        self._store, self._index = store, store.index
        self._answers: dict[Any, _Answer] = {}
        self._savers = 0
        self.saved_options = SavedOptions(store.shelf)
        self._meanings: Mapping[str, Counter[str]] | None = None
        self._last_thesaurus = Thesaurus()
        self._lock = threading.Lock()

    def thesaurus(self, options: Options | None = None) -> Thesaurus:
        """Return the rules as they apply under these options; by default, the saved results'."""
        options = options or self.saved_options.get()
        naming = Naming(options.concepts, options.label_language)
        rules = self._store.store_decisions()
        if not rules:
            return Thesaurus(naming=naming)
        if self._meanings is None or not any(self._store.updating.waiting()):
            # While the index is being worked on, each page would read them all again.
            self._meanings = self.cached("meanings", self._index.meanings)
        meanings, last = self._meanings, self._last_thesaurus
        if last.meanings is not meanings or (last.rules, last.naming) != (rules, naming):
            last = self._last_thesaurus = Thesaurus(rules, meanings, naming)
        return last

    def reviewer(self, options: Options | None = None) -> Reviewer:
        return Reviewer(self.thesaurus(options))

    def cached(self, question: Any, answer: Callable[[], T]) -> T:
        """The answer stands until the index changes; while results pour in, for a little longer."""
        with self._lock:
            known = self._answers[question] = self._answers.pop(question, _Answer())
            if len(self._answers) > _KEPT_ANSWERS:
                del self._answers[next(iter(self._answers))]
        with known.lock:
            state, start = self._index.state(), time.monotonic()
            if known.state != state and not (self._savers and start < known.fresh_until):
                known.value, known.state = answer(), state
                known.fresh_until = start + _PATIENCE * (time.monotonic() - start)
            value: T = known.value
            return value

    @contextmanager
    def saving(self) -> Iterator[None]:
        """While results pour in, acronyms wait: settling them each time would be quadratic."""
        self._savers += 1
        try:
            yield
        finally:
            self._savers -= 1

    @contextmanager
    def changing(self) -> Iterator[None]:
        """The index follows the block's changes in the same transaction, if that is brief."""
        if not self._savers:
            self._meanings = None
        with self._store.together():
            yield
            self.update(most_pages=5)
        self.update()

    def update(self, most_pages: int = sys.maxsize) -> None:
        updating = self._store.updating
        for _ in range(most_pages):
            papers, acronyms = updating.waiting()
            if papers:
                updating.index_page(lambda stale: entries(stale, self.reviewer()))
            elif acronyms and not self._savers:
                updating.settle_page(settle)
            else:
                return

    def pending(self) -> dict[str, int]:
        return self.cached("pending", self._store.pending)

    def require(self) -> None:
        """Brings the index up to date, as far as a read-only or busy store allows."""
        try:
            self.update()
        except StoreError:
            if not self._index.exists():
                raise
        if not self._index.exists() or not (
            self._store.results.exist() or self._store.has_decisions()
        ):
            raise NothingExtractedError("no keyphrases are saved yet; run `extract_all(save=True)`")

    def keys(self, phrase: str) -> set[str]:
        """The concepts that a query may mean."""
        if (
            not self._store.store_decisions()
        ):  # a vocabulary is slow to load, and only rules need it
            return self.plain_keys(phrase)
        return self.plain_keys(self.thesaurus().replacement(phrase))

    def plain_keys(self, phrase: str) -> set[str]:
        """The same, without the thesaurus. The phrase may have its acronyms in lower case."""
        words = signed_words(phrase)[:12]
        shorts = [
            {word.lower(), word.lower().removesuffix("s")} for word in ("".join(words), *words)
        ]
        known = self._index.meanings({one for own in shorts for one in own})
        whole, *each = (
            sum((known.get(one, Counter()) for one in sorted(own)), Counter()) for own in shorts
        )
        spelt = (
            longs.most_common(1)[0][0] if longs else word
            for word, longs in zip(words, each, strict=True)
        )
        keys = {idea_key(one) for one in (phrase, phrase.lower(), " ".join(spelt), *whole)}
        return keys | {label_key(phrase)} if self._index.has([label_key(phrase)]) else keys

    def wordings(self, phrase: str) -> set[str]:
        """The store's other names for it, as whole phrases."""
        keys, words = self.keys(phrase), plain_words(phrase)
        meanings = self.cached("meanings", self._index.meanings)
        is_word = (
            len(words) == 1
            and not short_key(phrase)
            and bool(self._index.spellings([idea_key(phrase)]))
        )
        if is_word or len(keys) > 3:  # "art" is not "ART", and an acronym may mean several things
            keys = {idea_key(phrase)}
        found = {text for own in self._index.spellings(sorted(keys)).values() for text in own}
        for short, longs in meanings.items():
            if len(longs) == 1 and idea_key(long := next(iter(longs))) in keys:
                found |= {short, long}
        merged = (one for one in self.thesaurus().standing if one.by and idea_key(one.by) in keys)
        return found | {text for one in merged for text in (one.phrase, one.by) if text}

    def search_keys(self, phrase: str) -> set[str]:
        keys = self.keys(phrase)
        return keys if self._index.has(keys) else {stem_key(phrase)}

    def search(self, phrase: str, limit: int, offset: int) -> list[Hit]:
        found = self._index.search(self.search_keys(phrase), offset + limit)[offset:]
        names = self.names(sorted({one.key for one in found if one.is_whole}))
        hits = []
        for one in found:
            shown = names.get(one.key, one.phrase) if one.is_whole else one.phrase
            hits.append(hit := Hit(one.id, one.title, one.year, shown, one.score))
            hit.decision = one.verdict
        return hits

    def leading(self, limit: int) -> list[Topic]:
        def topics() -> list[Topic]:
            keys = self._index.leading(limit)
            names, years = self.names(keys), self._index.years(keys)
            return [
                Topic(
                    names[key],
                    years[key].total(),
                    {y: years[key][y] for y in sorted(filter(None, years[key]))},
                )
                for key in sorted(keys, key=lambda key: -years[key].total())
                if key in names
            ]

        return list(self.cached(("leading", limit), topics))

    def names(self, keys: Sequence[str]) -> dict[str, str]:
        return usual_names(self._index.spellings(keys))


def usual_names(spellings: Mapping[str, Counter[str]]) -> dict[str, str]:
    """Each concept's commonest wording; but no acronym that names another of them too."""
    ranked = {key: _by_use(own) for key, own in spellings.items() if own}
    uses = Counter(idea_key(own[0]) for own in ranked.values())
    return {
        key: own[0]
        if uses[idea_key(own[0])] == 1
        else next((one for one in own if idea_key(one) == key), own[0])
        for key, own in ranked.items()
    }


def _by_use(spellings: Counter[str]) -> list[str]:
    """Capitals count for less, since titles and keyword lists add them."""
    if len(spellings) == 1:
        return list(spellings)
    alike: dict[str, list[str]] = defaultdict(list)
    for text in spellings:
        alike[text.casefold()].append(text)

    def plainness(text: str) -> tuple[float, str]:
        is_acronym = short_key(text) and (len(text) < 6 or not text.isalpha() or not text.isupper())
        is_acronym = is_acronym and " " not in text and not text.istitle()
        return spellings[text] * (8 if text.islower() or is_acronym else 1), text

    groups = sorted(
        alike.items(), key=lambda one: (-sum(map(spellings.__getitem__, one[1])), one[0])
    )
    return [max(texts, key=plainness) for _, texts in groups]
