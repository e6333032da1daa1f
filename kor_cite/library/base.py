"""What every part of `Library` works on."""

import os

from kor_cite.extraction.lending import Lender
from storage.store import Store


class Stored:
    def __init__(self, db: str | os.PathLike[str] = "kor-cite.db", *, create: bool = True) -> None:
        self._store = Store(db, create=create)
        self.name, self.location = self._store.name, self._store.location
        self.jobs = self._store.jobs
        self.lender = Lender(self._store)
        self._concepts = self.lender.concepts
