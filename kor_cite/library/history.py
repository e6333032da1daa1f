"""See past imports, and take one back."""

from kor_cite.library.base import Stored
from kor_cite.options import require_whole
from storage.history.imports import Import
from storage.history.undoing import Undone
from storage.store import Listed


class History(Stored):
    def imports(self) -> list[Import]:
        """Return the ingests, uploads and fetches that can be undone, oldest first."""
        return self._store.imports.listed()

    def imported(self, number: int) -> list[Listed]:
        """Return the stored papers that an import brought, whether they were new or not."""
        require_whole("number", number, 1, 2**31 - 1)
        return [Listed(*paper) for paper in self._store.imports.papers(number)]

    def undo_import(self, number: int, *, discard_decisions: bool = False) -> Undone:
        """Make the store what it would be without that import.

        If people's decisions or corrections would go with its papers, it raises
        `DecisionsAtStakeError` and changes nothing, unless told to `discard_decisions`.
        """
        require_whole("number", number, 1, 2**31 - 1)
        return self._store.imports.undo(number, discard_decisions=discard_decisions)

    def work_for_job(self, job: int) -> None:
        """Count this library's imports as that job's, so that a resumed job makes only one."""
        self._store.imports.job = job
