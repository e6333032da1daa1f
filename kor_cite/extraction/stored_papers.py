"""A store as a source for an extraction."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cache
from typing import TYPE_CHECKING

from citegraph.paper import Paper
from kor_cite.concepts.parts import Concepts
from kor_cite.extraction.paper_source import MAX_NEIGHBOURS, Review
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import Options
from storage.store import Store

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection
    from kor_cite.extraction.indexing import StoredIndex

_READ_WHILE_WAITING = 3000


class StoredPapers:
    """It extracts every stored paper, unless `choosing` names others."""

    def __init__(self, store: Store, concepts: Concepts) -> None:
        self._store, self._concepts = store, concepts
        self._chosen: Iterable[Paper] | None = None
        # Each copy that `choosing` makes shares these two.
        self._samples: dict[str, tuple[int, Sequence[Paper]]] = {}
        self._stored_index = cache(self._open_index)

    def choosing(self, papers: Iterable[Paper]) -> "StoredPapers":
        """Return a source that extracts these papers, with the store's models and neighbours."""
        chosen = copy(self)
        chosen._chosen = papers
        return chosen

    def papers(self) -> Iterable[Paper]:
        return self._store.papers() if self._chosen is None else self._chosen

    def model(self, method: str) -> bytes | None:
        return self._store.assets.model(method)

    def neighbours(self) -> Sequence[Paper]:
        return self._sample("neighbours", self._draw_neighbours)

    def labelled(self) -> Sequence[Paper]:
        return self._sample("labelled", self._draw_labelled)

    def index(self, *, body: bool = True) -> "Collection":
        return self._stored_index().current(body=body)

    def review(self, options: Options) -> Review:
        return self._concepts.thesaurus.reviewer(options)

    def is_ready(self, options: Options) -> bool:
        """Tell whether one paper can be extracted without first reading a great many others."""
        if not method_named(options.method or DEFAULT_METHOD).indexed:
            return True
        paper_count = self._concepts.cache.get("count", self._store.count)
        indexed_count = self._store.profiles.count() if options.vocabulary is None else 0
        return paper_count - indexed_count <= _READ_WHILE_WAITING

    def _sample(self, name: str, draw: Callable[[], Sequence[Paper]]) -> Sequence[Paper]:
        """Return the sample of that name, which is drawn again only when the papers change."""
        state = self._store.state()
        drawn_at, papers = self._samples.get(name, (None, ()))
        if drawn_at != state:
            papers = draw()
            self._samples[name] = state, papers
        return papers

    def _draw_neighbours(self) -> list[Paper]:
        from kor_cite.extraction.indexing import OPENING_LENGTH

        drawn = self._store.sample(MAX_NEIGHBOURS, contexts=False)
        return self._store.with_openings(drawn, OPENING_LENGTH)

    def _draw_labelled(self) -> list[Paper]:
        """Sample the papers that an indexer has seen, and fill up with those that have keywords."""
        sample = self._store.sample
        seen = sample(MAX_NEIGHBOURS, having=("subjects", "decisions"), contexts=False)
        with_keywords = sample(MAX_NEIGHBOURS - len(seen), having=["keyphrases"], contexts=False)
        return list({paper.id: paper for paper in (*seen, *with_keywords)}.values())

    def _open_index(self) -> "StoredIndex":
        from kor_cite.extraction.indexing import StoredIndex

        return StoredIndex(self._store.profiles)
