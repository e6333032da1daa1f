"""Papers that come from files or from a program, as a source for an extraction."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

from citegraph.paper import Paper
from kor_cite.extraction.paper_source import MAX_NEIGHBOURS, PaperSource, Review
from kor_cite.extraction.running import batches
from kor_cite.options import Options

if TYPE_CHECKING:
    from ceke.evidence.neighbours.collection import Collection

_SPOOLED_IN_MEMORY = 2**26


class GivenPapers:
    """The papers are each other's neighbours.

    A store `beside` them adds its papers, models and rules.
    """

    def __init__(self, papers: Iterable[Paper], beside: PaperSource | None = None) -> None:
        self._unread, self._beside = iter(papers), beside
        self._read_ahead: list[Paper] = []

    def papers(self) -> Iterable[Paper]:
        return chain(self._read_ahead, self._unread)

    def model(self, method: str) -> bytes | None:
        return self._beside.model(method) if self._beside else None

    def neighbours(self) -> Sequence[Paper]:
        self._read_ahead += islice(self._unread, MAX_NEIGHBOURS - len(self._read_ahead))
        return self._read_ahead

    def labelled(self) -> Sequence[Paper]:
        stored = self._beside.labelled() if self._beside else ()
        known = {(paper.id, paper.title) for paper in stored}
        new = (paper for paper in self.neighbours() if (paper.id, paper.title) not in known)
        return [*stored, *new]

    def index(self, *, body: bool = True) -> "Collection":
        from kor_cite.extraction.indexing import index_of

        first_pass, self._unread = _read_twice(self._unread)
        return index_of(
            first_pass if body else map(Paper.without_body, first_pass),
            self._beside.index(body=body) if self._beside else None,
        )

    def review(self, options: Options) -> Review | None:
        """Return what applies the store's rules. Its decisions on single papers do not apply."""
        review = self._beside.review(options) if self._beside else None
        if review is None:
            return None
        return lambda paper, result: review(paper.bare(), result)


def _read_twice(papers: Iterator[Paper]) -> tuple[Iterator[Paper], Iterator[Paper]]:
    """Return two passes over the papers. The first spools them, so memory need not hold all."""
    spool = tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY)  # noqa: SIM115

    def first_pass() -> Iterator[Paper]:
        for batch in batches(papers):
            pickle.dump(batch, spool)
            yield from batch

    def second_pass() -> Iterator[Paper]:
        with spool:
            end = spool.tell()
            spool.seek(0)
            while spool.tell() < end:
                yield from pickle.load(spool)

    return first_pass(), second_pass()
