"""Keep a store's index of concepts in step with its papers, results and decisions."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from citegraph.errors import NothingExtractedError, StoreError
from kor_cite.concepts.acronyms import settle
from kor_cite.concepts.cache import AnswerCache
from kor_cite.concepts.decisions import Reviewer
from kor_cite.concepts.entries import entries
from kor_cite.concepts.stored_thesaurus import StoredThesaurus
from storage.store import Store

_PAGES_IN_ONE_TRANSACTION = 5


class ConceptIndex:
    def __init__(self, store: Store, thesaurus: StoredThesaurus, cache: AnswerCache) -> None:
        self._store, self._thesaurus, self._cache = store, thesaurus, cache

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Follow the block's changes to the store, in the same transaction if they are few."""
        if not self._cache.is_saving:
            self._thesaurus.forget_acronyms()
        with self._store.together():
            yield
            self.update(most_pages=_PAGES_IN_ONE_TRANSACTION)
        self.update()

    def update(self, most_pages: int = sys.maxsize) -> None:
        """Index the papers that have changed, and then settle what their acronyms stand for."""
        indexer = self._store.indexer
        for _ in range(most_pages):
            has_papers, has_acronyms = indexer.waiting()
            if has_papers:
                indexer.index_page(
                    lambda stale: entries(stale, Reviewer(self._thesaurus.current()))
                )
            # Settling after each batch of a saving run would take quadratic time.
            elif has_acronyms and not self._cache.is_saving:
                indexer.settle_page(settle)
            else:
                return

    def unsaved_count(self) -> int:
        """Count the papers with no current result. The count may lag while a run is saving."""
        return self._cache.get("pending", self._store.pending)["unsaved"]

    def require(self) -> None:
        """Update it as far as a read-only or busy store allows. Raise if it has no keyphrases."""
        store = self._store
        try:
            self.update()
        except StoreError:
            if not store.index.exists():
                raise
        if not store.index.exists() or not (store.results.exist() or store.reviews.has_decisions()):
            raise NothingExtractedError("no keyphrases are saved yet; run `extract_all(save=True)`")
