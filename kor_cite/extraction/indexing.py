"""The network method's index: of some papers, or of a store, which keeps it up to date."""

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ceke.bundled import bundled_digest
from ceke.evidence.neighbours.collection import Collection
from ceke.evidence.neighbours.profiles import Profile
from ceke.network.model import profiled
from citegraph.errors import StoreError
from citegraph.paper import Paper
from kor_cite.concepts.decisions import taught
from kor_cite.extraction.running import batches

if TYPE_CHECKING:
    from storage.profiles import Profiles


def index_of(papers: Iterable[Paper], beside: Collection | None = None) -> Collection:
    """A paper takes the place of its own copy `beside` it."""
    own = _profiles(papers)
    given = {(one.id, one.title) for one in own}
    others = beside.profiles if beside else ()
    return Collection(own + [one for one in others if (one.id, one.title) not in given])


def _profiles(papers: Iterable[Paper]) -> list[Profile]:
    """A paper votes with what a person vouched for, and not with what they rejected."""
    return [
        one.without([made.phrase for made in paper.decisions if made.verdict == "reject"])
        for batch in batches(map(taught, papers))
        for paper, one in zip(batch, profiled(batch), strict=True)
    ]


class StoredIndex:
    def __init__(self, profiles: "Profiles") -> None:
        self._stored, self._lock = profiles, threading.Lock()
        self._state: object = None
        self._collection = Collection([])

    def current(self) -> Collection:
        """Return the index, after adding the papers that have come or changed since last time."""
        with self._lock:
            model = bundled_digest()
            if self._state != self._stored.state():
                unsaved: list[Profile] = []
                for page in self._stored.lacking(model):
                    new = _profiles(paper for _, paper in page)
                    try:
                        self._stored.save(
                            model,
                            [
                                (mark, one.to_bytes())
                                for (mark, _), one in zip(page, new, strict=True)
                            ],
                        )
                    except StoreError:  # a read-only store is indexed anew each time
                        unsaved += new
                self._state, contents = self._stored.contents(model)
                self._collection = Collection([*map(Profile.from_bytes, contents), *unsaved])
            return self._collection
