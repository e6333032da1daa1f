"""Read a store's thesaurus, and keep it for as long as its rules stay the same."""

from collections import Counter
from collections.abc import Mapping

from kor_cite.concepts.cache import AnswerCache
from kor_cite.concepts.decisions import Reviewer
from kor_cite.concepts.naming import Naming
from kor_cite.concepts.saved_options import SavedOptions
from kor_cite.concepts.thesaurus import Thesaurus
from kor_cite.options import Options
from storage.store import Store


class StoredThesaurus:
    def __init__(self, store: Store, saved_options: SavedOptions, cache: AnswerCache) -> None:
        self._store, self._saved_options, self._cache = store, saved_options, cache
        self._meanings: Mapping[str, Counter[str]] | None = None
        self._last = Thesaurus()

    def current(self, options: Options | None = None) -> Thesaurus:
        """Return the rules as they apply under these options; by default, the saved results'."""
        options = options or self._saved_options.get()
        naming = Naming(options.concepts, options.label_language)
        rules = self._store.reviews.store_decisions()
        if not rules:
            return Thesaurus(naming=naming)
        if self._meanings is None or not any(self._store.indexer.waiting()):
            # While the index is being worked on, each page would read them all again.
            self._meanings = self._cache.get("meanings", self._store.index.meanings)
        meanings, last = self._meanings, self._last
        if last.meanings is not meanings or (last.rules, last.naming) != (rules, naming):
            last = self._last = Thesaurus(rules, meanings, naming)
        return last

    def reviewer(self, options: Options | None = None) -> Reviewer:
        """Return what applies these rules, and a paper's own decisions, to its result."""
        return Reviewer(self.current(options), self._store.body)

    def forget_acronyms(self) -> None:
        """Read the acronyms' long forms anew next time, even if the index is being worked on."""
        self._meanings = None
