"""Get papers from web services, and mend how they are stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from citegraph.errors import OptionError
from citegraph.lines import paper_from_line
from citegraph.merging import CORRECTABLE
from citegraph.paper import Paper
from kor_cite.keywords import OnProgress
from kor_cite.library.base import Stored
from kor_cite.options import FETCHED_CONTEXTS
from storage.writing.editing import Origin

if TYPE_CHECKING:
    from kor_cite.fetching.fetch import Fetched, Ids


class Editing(Stored):
    def fetch(
        self,
        ids: "Ids" = (),
        *,
        query: str | None = None,
        all: bool = False,
        source: str | Sequence[str] | None = None,
        limit: int | None = None,
        max_contexts: int = FETCHED_CONTEXTS,
        refresh: bool = False,
        encoding: str | None = None,
        on_progress: OnProgress | None = None,
    ) -> "Fetched":
        """Get papers with their citations from web services. Nothing else here uses the network.

        Give `ids` or files of them, a `query`, or `all` to complete the stored papers.
        """
        from kor_cite.fetching.fetch import fetch

        return fetch(
            self._store,
            ids,
            query=query,
            all=all,
            source=source,
            limit=limit,
            max_contexts=max_contexts,
            refresh=refresh,
            encoding=encoding,
            on_progress=on_progress,
        )

    def records(self, id: str) -> list[Origin]:
        """What the paper was merged from, and why."""
        return self._store.origins(id)

    def own_ids(self, paper: Paper) -> list[str]:
        """Those of its further ids that name no other paper."""
        shared = self._store.shared_ids(paper.ids)
        return [name for name in paper.ids if name not in shared]

    def correct(self, id: str, /, *, undo: Sequence[str] = (), **fields: Any) -> Paper:
        """Give fields values that outlive every ingest, or `undo` that. They are a paper line's."""
        undo = [undo] if isinstance(undo, str) else undo
        if wrong := {*fields, *undo} - set(CORRECTABLE):
            raise OptionError(f"{min(wrong)!r} cannot be corrected; only {', '.join(CORRECTABLE)}")
        given = paper_from_line(fields, require_text=False)
        if fields.get("doi") and not given.doi:
            raise OptionError(f"{fields['doi']!r} is not a DOI")
        if cause := given.length_problem():
            raise OptionError(cause)
        values = {name: getattr(given, name) for name in fields}
        return self._store.get(self._store.correct(id, values, undo))

    def split(self, id: str, records: Sequence[int] = ()) -> list[str]:
        """Make these records, numbered as `records` gives them, a paper of their own; with none,
        make each record one. It outlives every ingest. Gives the ids of the papers."""
        return self._store.split(id, records)

    def unsplit(self, id: str) -> list[str]:
        return self._store.unsplit(id)
