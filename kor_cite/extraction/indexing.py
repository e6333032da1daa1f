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
from kor.analysis import OPENING_CHARACTERS
from kor_cite.concepts.decisions import taught
from kor_cite.extraction.running import batches

if TYPE_CHECKING:
    from storage.profiles import Profiles

OPENING_LENGTH = OPENING_CHARACTERS + 1
"""So much of a body gives the analysis that all of it would. One more shows that it goes on."""


def index_of(papers: Iterable[Paper], beside: Collection | None = None) -> Collection:
    """Return an index of these papers and those `beside` them. Each replaces its copy there."""
    profiles = _profiles(papers)
    given = {(profile.id, profile.title) for profile in profiles}
    if beside:
        profiles += [other for other in beside.profiles if (other.id, other.title) not in given]
    return Collection(profiles)


def _profiles(papers: Iterable[Paper]) -> list[Profile]:
    """Return what each paper votes with: what a person vouched for, but not what they rejected."""
    profiles = []
    for batch in batches(map(taught, papers)):
        for paper, profile in zip(batch, profiled(batch), strict=True):
            rejected = [made.phrase for made in paper.decisions if made.verdict == "reject"]
            profiles.append(profile.without(rejected))
    return profiles


class StoredIndex:
    def __init__(self, profiles: "Profiles") -> None:
        self._stored, self._lock = profiles, threading.Lock()
        self._state: object = None
        self._collection = Collection([])
        self._without_bodies: Collection | None = None

    def current(self, *, body: bool) -> Collection:
        """Return the index, after adding the papers that have come or changed since last time."""
        with self._lock:
            if self._state != self._stored.state():
                model = bundled_digest()
                unsaved = self._save_lacking(model)
                self._state, contents = self._stored.contents(model)
                self._collection = Collection([*map(Profile.from_bytes, contents), *unsaved])
                self._without_bodies = None
            if body:
                return self._collection
            if self._without_bodies is None:  # the saved profiles are the default's
                titles = [paper.without_body() for paper in self._stored.made_from_bodies()]
                self._without_bodies = (
                    index_of(titles, self._collection) if titles else self._collection
                )
            return self._without_bodies

    def _save_lacking(self, model: str) -> list[Profile]:
        """Profile the papers that have no profile by this model. Return those left unsaved."""
        unsaved = []
        for page in self._stored.lacking(model, OPENING_LENGTH):
            marks, papers = zip(*page, strict=True)
            profiles = _profiles(papers)
            contents = [profile.to_bytes() for profile in profiles]
            try:
                self._stored.save(model, list(zip(marks, contents, strict=True)))
            except StoreError:  # a read-only store is indexed anew each time
                unsaved += profiles
        return unsaved
