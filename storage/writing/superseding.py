"""After a file has been ingested again: retire the records that its edits replaced."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, or_, select, update

from citegraph.versions import CONTEXT_TABLE, edited_into
from storage.database import in_lists
from storage.decisions import hand_on
from storage.rows import paper_from_fields
from storage.schema import key_number, records
from storage.writing.ingesting import Ingest
from storage.writing.regrouping import regroup


def gone_records(
    connection: Connection, ingest: Ingest, files: dict[str, str]
) -> dict[str, list[Any]]:
    """The stored records that these files, given by path and by name, did not bring this time."""
    # A store of 0.1.0 kept only the name of a record's file.
    paths = {key_number(path): path for path in files}
    names = {name: path for path, name in files.items()} | {path: path for path in files}
    is_earlier = or_(records.c.ingested.is_(None), records.c.ingested != ingest.stamp)
    gone: dict[str, list[Any]] = {}
    lookups: list[tuple[Any, dict[Any, str], Any]] = [
        (records.c.source, paths, is_earlier),
        (records.c.file, names, records.c.source.is_(None)),
    ]
    for column, wanted, where in lookups:
        for some in in_lists(wanted):
            for row in connection.execute(select(records).where(where, column.in_(some))):
                if row.pk not in ingest.unchanged:
                    gone.setdefault(wanted[getattr(row, column.name)], []).append(row)
    return gone


def retire(
    connection: Connection, ingest: Ingest, path: str, gone: list[Any], *, is_whole: bool
) -> None:
    """`is_whole` says that nothing of the file was skipped."""
    left = {row.pk for row in gone}
    every = connection.execute(select(records).where(records.c.source == key_number(path))).all()
    current = [row for row in every if row.pk not in left]
    retired = _dropped_citations(gone, current, ingest.stamp) if is_whole else []
    touched = set()
    for old, new in _edits(gone, current):
        retired.append(old)
        touched.add(new.paper)
        hand_on(connection, [(old.paper, new.paper)])
        kept = {"corrections": new.corrections or old.corrections, "side": new.side or old.side}
        connection.execute(update(records).where(records.c.pk == new.pk).values(kept))
        if new.ingested == ingest.stamp:
            is_merged = new.paper == old.paper or not ingest.outcomes["added"]
            ingest.outcomes["merged" if is_merged else "added"] -= 1
            ingest.outcomes["updated"] += 1
    for some in in_lists(row.pk for row in retired):
        connection.execute(delete(records).where(records.c.pk.in_(some)))
    regroup(connection, touched=touched | {row.paper for row in retired})


def _edits(gone: Sequence[Any], current: Sequence[Any]) -> list[tuple[Any, Any]]:
    # A record that was in the file beside the old one is no edit of it.
    earliest = min(row.ingested or 0 for row in gone)
    later = [row for row in current if (row.ingested or 0) > earliest]
    old, new = ([paper_from_fields(row.fields) for row in rows] for rows in (gone, later))
    pairs = ((gone[one], later[other]) for one, other in edited_into(old, new))
    return [(one, other) for one, other in pairs if (one.ingested or 0) < other.ingested]


def _dropped_citations(gone: Sequence[Any], current: Sequence[Any], stamp: int) -> list[Any]:
    """A table that shares no citing id with its earlier self is another table under its name."""
    old = [row for row in gone if row.format == CONTEXT_TABLE]
    new = [row for row in current if row.format == CONTEXT_TABLE]
    is_same = any(row.ingested != stamp for row in new) or not {
        row.paper for row in old
    }.isdisjoint(row.paper for row in new)
    return old if is_same else []
