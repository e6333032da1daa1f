"""Put together the objects that work on one store's concepts."""

from dataclasses import dataclass

from kor_cite.concepts.cache import AnswerCache
from kor_cite.concepts.index import ConceptIndex
from kor_cite.concepts.saved_options import SavedOptions
from kor_cite.concepts.search import ConceptSearch
from kor_cite.concepts.stored_thesaurus import StoredThesaurus
from storage.store import Store


@dataclass(frozen=True)
class Concepts:
    """It only holds them, so that all the use cases of a store share one of each."""

    saved_options: SavedOptions
    cache: AnswerCache
    thesaurus: StoredThesaurus
    index: ConceptIndex
    search: ConceptSearch

    @classmethod
    def of(cls, store: Store) -> "Concepts":
        saved_options = SavedOptions(store.assets)
        cache = AnswerCache(store.index)
        thesaurus = StoredThesaurus(store, saved_options, cache)
        index = ConceptIndex(store, thesaurus, cache)
        return cls(saved_options, cache, thesaurus, index, ConceptSearch(store, thesaurus, cache))
