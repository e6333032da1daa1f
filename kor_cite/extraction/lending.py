"""What a store lends to an extraction: its models, its papers as neighbours, and its decisions."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from citegraph.paper import Paper
from kor_cite.concepts.index import Concepts
from kor_cite.extraction.plan import MAX_COLLECTION, Plan, make_plan
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import Options
from storage.store import Store

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection
    from kor_cite.extraction.indexing import StoredIndex

_READ_WHILE_WAITING = 3000


class Lender:
    def __init__(self, store: Store) -> None:
        self._store, self.model, self.concepts = store, store.shelf.model, Concepts(store)
        self._labelled: tuple[int, Sequence[Paper]] = -1, ()

    def plan(self, options: Options) -> Plan:
        return make_plan(
            options,
            self.model,
            lambda: self._store.sample(MAX_COLLECTION, contexts=False),
            self.index,
            self.labelled,
        )

    def is_ready(self, options: Options) -> bool:
        """Whether one paper can be extracted without first reading a great many others."""
        if not method_named(options.method or DEFAULT_METHOD).indexed:
            return True
        count = self.concepts.cached("count", self._store.count)
        done = self._store.profiles.count() if options.vocabulary is None else 0
        return count - done <= _READ_WHILE_WAITING

    def index(self) -> "Collection":
        return self._index()

    def labelled(self) -> Sequence[Paper]:
        """The papers from which subjects may be learnt, those that indexers have seen first."""
        if self._labelled[0] != (state := self._store.state()):
            sample = self._store.sample
            papers = sample(MAX_COLLECTION, having=("subjects", "decisions"), contexts=False)
            more = sample(MAX_COLLECTION - len(papers), having=["keyphrases"], contexts=False)
            self._labelled = state, list({one.id: one for one in (*papers, *more)}.values())
        return self._labelled[1]

    @cached_property
    def _index(self) -> "StoredIndex":
        from kor_cite.extraction.indexing import StoredIndex

        return StoredIndex(self._store.profiles)
