"""Begin and finish an import, list the past ones, and undo one."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, func, select, update

from citegraph.errors import UnknownImportError
from storage.database import Database
from storage.history.forgetting import KEPT_IMPORTS, forget_oldest
from storage.history.undoing import Undone, undo
from storage.schema import deliveries, imports, papers, records
from storage.writing.changes import Change
from storage.writing.ingesting import Ingest, Kind, OnDoubt
from storage.writing.superseding import ReadFile

_KEPT = select(*imports.c["pk", "stamp", "state", "size", "summary", "job"]).where(
    imports.c.state != "undone"
)


@dataclass(frozen=True)
class Import:
    """A past ingest, upload or fetch, with what it did at the time."""

    number: int
    time: datetime
    kind: Kind
    about: str
    """A fetch's query, if it had one."""
    files: tuple[str, ...]
    """The first three of `file_count`. For a fetch, they are the services that answered."""
    file_count: int
    outcomes: dict[str, int]
    """How many records were added, updated, merged and so on."""
    changes: tuple[Change, ...]
    is_finished: bool
    """False for one that was interrupted, or that is still running."""
    job: int | None
    """The web app's job that made it."""

    def to_json(self) -> dict[str, Any]:
        changes = [change._asdict() for change in self.changes]
        return asdict(self) | {"time": self.time.isoformat(), "changes": changes}


class Imports:
    """The history of a store's imports."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.job: int | None = None
        """The web app's job that this process does, if any."""

    def begin(self, kind: Kind, on_doubt: OnDoubt = lambda *_: None, about: str = "") -> Ingest:
        """Start an import.

        A job that was cut off resumes its last, unless another has come since.
        """
        with self._database.reading() as connection:
            last = connection.execute(_KEPT.order_by(imports.c.stamp.desc()).limit(1)).first()
        if last and self.job is not None and last.job == self.job:
            resumed = Ingest(kind, last.stamp, on_doubt, self.job, about)
            resumed.number, resumed.size = last.pk, last.size
            return resumed
        # The order of stamps is the order of the history, even if the clock has been set back.
        stamp = max(time.time_ns() // 1000, last.stamp + 1 if last else 0)
        return Ingest(kind, stamp, on_doubt, self.job, about)

    def finish(self, ingest: Ingest, files: Sequence[ReadFile] = ()) -> None:
        """Close an import, and forget the oldest ones if the history has passed its bounds."""
        if ingest.number is None:  # it brought nothing
            return
        with self._database.writing() as connection:
            ingest.finish(connection, files)
            forget_oldest(connection)
        self._database.note_growth(ingest.outcomes.total() - ingest.outcomes["unchanged"])

    def listed(self) -> list[Import]:
        """Return the imports that can be undone, oldest first."""
        with self._database.reading() as connection:
            return list(map(_import, connection.execute(_KEPT.order_by(imports.c.pk))))

    def papers(self, number: int) -> list[tuple[str, str, int | None]]:
        """Return the id, title and year of each stored paper that has a record of the import."""
        with self._database.reading() as connection:
            brought = select(deliveries.c.record).where(
                deliveries.c.stamp == _find(connection, number).stamp
            )
            owners = select(records.c.paper).where(records.c.pk.in_(brought))
            query = select(papers.c.id, papers.c.title, papers.c.year).order_by(papers.c.id)
            rows = connection.execute(query.where(papers.c.pk.in_(owners), papers.c.has_text))
            return [(row.id, row.title, row.year) for row in rows]

    def undo(self, number: int, *, discard_decisions: bool) -> Undone:
        """Undo an import in one transaction, so that a kill leaves the store as it was."""
        with self._database.writing() as connection:
            stamp = _find(connection, number).stamp
            done = undo(connection, number, stamp, discard_decisions=discard_decisions)
            # The row stays so that its number is never given to another import.
            entry = update(imports).where(imports.c.pk == number)
            connection.execute(entry.values(state="undone", summary="{}", files=None))
            return done


def _find(connection: Connection, number: int) -> Any:
    highest = connection.scalar(select(func.max(imports.c.pk))) or 0
    if not 0 < number <= highest:
        raise UnknownImportError(f"there is no import {number}; `kor-cite imports` lists them")
    if row := connection.execute(_KEPT.where(imports.c.pk == number)).first():
        return row
    raise UnknownImportError(
        f"import {number} has been undone already, or is older than the history, which holds up "
        f"to {KEPT_IMPORTS} imports"
    )


def _import(row: Any) -> Import:
    summary = json.loads(row.summary)
    return Import(
        number=row.pk,
        time=datetime.fromtimestamp(row.stamp // 10**6, UTC),
        kind=summary["kind"],
        about=summary["about"],
        files=tuple(summary["files"]),
        file_count=summary["file_count"],
        outcomes=summary["outcomes"],
        changes=tuple(Change(field, count, tuple(ids)) for field, count, ids in summary["changes"]),
        is_finished=row.state == "done",
        job=row.job,
    )
