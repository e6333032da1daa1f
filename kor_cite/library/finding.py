"""Look papers up as a person would."""

from collections.abc import Iterator, Sequence

from citegraph.paper import Paper
from kor_cite.concepts.finding import Finder, Match, Order
from kor_cite.library.base import Stored
from storage.store import PAGE_SIZE


class Finding(Stored):
    def find(
        self, query: str = "", *, order: Order = "best", most: int | None = None
    ) -> Sequence[Match]:
        """By id, keyphrase, author's keyword, title words or author; with no query, every paper."""
        return Finder(self._store, self._concepts).find(query, order, most)

    def suggestion(self, query: str) -> str | None:
        """For a query that finds nothing: a near one that finds something."""
        return Finder(self._store, self._concepts).suggestion(query)

    def named(self, ids: Sequence[str]) -> Iterator[Paper]:
        """The papers that are listed under these ids, in that order, without their citations."""
        for start in range(0, len(ids), PAGE_SIZE):
            page = ids[start : start + PAGE_SIZE]
            found = {paper.id: paper for paper in self._store.named(page, contexts=False)}
            yield from (found[name] for name in page if name in found)
