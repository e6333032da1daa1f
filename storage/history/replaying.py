"""Work out what some records would be if one import had never been made.

The kept history of those records is played again from its start, by the rules of an ingest.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from storage.database import in_lists
from storage.rows import Version, read_parts
from storage.schema import deliveries, imports, key_number, past_records, records, withdrawals
from storage.writing.ingesting import is_withdrawn
from storage.writing.ledger import Ledger, Lineage, free_record_pk
from storage.writing.superseding import ReadFile, dropped_citations, edits

Content = tuple[int, str]
"""A record's number, and the digest of one of its versions."""


class Replay:
    """Plays the history again without the import whose stamp is `skipped`.

    After `run`, `ledger` has the records as they would be, under new numbers.
    """

    def __init__(self, connection: Connection, skipped: int) -> None:
        self._connection = connection
        self._skipped = skipped
        query = select(imports.c.stamp, imports.c.files).where(imports.c.state != "undone")
        self._files = {
            stamp: [ReadFile(*file) for file in json.loads(files or "[]")]
            for stamp, files in connection.execute(query.order_by(imports.c.stamp))
        }
        self.rows: dict[int, Any] = {}
        """The stored records that the import can have affected, by number."""
        self.pks: set[int] = set()
        """Their numbers, with those of records that imports have taken away."""
        self.ledger = Ledger(free_record_pk(connection))
        self.became: dict[int, Lineage] = {}
        """What each of those is in the replay. One that only that import brought has no entry."""
        self._past: list[Any] = []
        self._deliveries: list[Any] = []

    def run(self) -> None:
        self._gather()
        versions = self._versions()
        self._start(versions)
        events = defaultdict(list)
        for event in (*self._deliveries, *self._connection.execute(select(withdrawals))):
            events[event.stamp].append(event)
        for stamp, files in self._files.items():
            if stamp != self._skipped:
                in_order = sorted(events[stamp], key=lambda event: event.position)
                brought = self._play(stamp, in_order, versions)
                self._supersede(stamp, files, brought)

    def _gather(self) -> None:
        """Read the import's records, those that met them in other imports, and so on."""
        stamp = self._skipped
        brought = select(deliveries.c.record).where(deliveries.c.stamp == stamp)
        retired = select(past_records.c.record).where(past_records.c.retired == stamp)
        frontier = set(self._connection.scalars(brought.union(retired)))
        unseen_paths = {
            key_number(file.path): file
            for file_stamp, files in self._files.items()
            for file in files
            if file_stamp != stamp
        }
        seen_keys: set[int] = set()
        while frontier:
            self.pks |= frontier
            live = list(self._rows_with(records.c.pk, frontier))
            past = list(self._rows_with(past_records.c.record, frontier))
            delivered = list(self._rows_with(deliveries.c.record, frontier))
            self.rows |= {row.pk: row for row in live}
            self._past += past
            self._deliveries += delivered
            keys = {row.shared_key or row.version_key for row in live}
            keys = keys.union(row.version_key for row in past) - seen_keys
            seen_keys |= keys
            paths = {row.source for row in (*live, *past, *delivered)} & unseen_paths.keys()
            for path in paths:
                del unseen_paths[path]
            frontier = self._records_with(keys, paths) - self.pks

    def _rows_with(self, column: Any, values: Iterable[int]) -> Iterator[Any]:
        for chunk in in_lists(values):
            yield from self._connection.execute(select(column.table).where(column.in_(chunk)))

    def _records_with(self, keys: set[int], paths: set[int]) -> set[int]:
        """Return the records that have, or once had, one of these version keys or files."""
        lookups = [
            (records.c.pk, records.c.version_key, keys),
            (records.c.pk, records.c.shared_key, keys),
            (records.c.pk, records.c.source, paths),
            (past_records.c.record, past_records.c.version_key, keys),
            (past_records.c.record, past_records.c.source, paths),
        ]
        return {
            pk
            for number, column, values in lookups
            for chunk in in_lists(values)
            for pk in self._connection.scalars(
                select(number).where(column.in_(chunk), column.is_not(None))
            )
        }

    def _versions(self) -> dict[Content, list[Version]]:
        """Return every version, past or present, oldest first, without people's corrections."""
        live = {pk: Version.stored(row) for pk, row in self.rows.items()}
        delivered_by_others = {
            event.record for event in self._deliveries if event.stamp != self._skipped
        }
        staying = {
            pk: version
            for pk, version in live.items()
            if pk in delivered_by_others or version.ingested != self._skipped
        }
        read_parts(self._connection, staying)
        past = sorted(self._past, key=lambda row: (row.retired, row.pk))
        versions = defaultdict(list)
        past_versions = ((row.record, Version.past(row)) for row in past)
        for pk, version in (*past_versions, *staying.items()):
            summary = replace(version.summary, corrections={}, correction_times={})
            versions[pk, summary.digest].append(replace(version, summary=summary))
        return versions

    def _start(self, versions: dict[Content, list[Version]]) -> None:
        """Hold the versions that are older than the history, as they were before it."""
        first_deliveries: dict[Content, list[Any]] = defaultdict(list)
        for event in sorted(self._deliveries, key=lambda event: (event.stamp, event.position)):
            first_deliveries[event.record, event.digest].append(event)
        for pk, digest in sorted(versions):
            version, *later = versions[pk, digest]
            if version.ingested not in self._files:
                end = later[0].ingested if later else None
                for event in first_deliveries[pk, digest]:
                    if event.before and (end is None or event.stamp < end):
                        version = version.coming_from(*json.loads(event.before))
                        break
                lineage = self.ledger.hold(Lineage(self.ledger.next_pk, version))
                self.ledger.next_pk += 1
                self.became[pk] = lineage

    def _play(
        self, stamp: int, events: Sequence[Any], versions: dict[Content, list[Version]]
    ) -> set[Lineage]:
        """Repeat an import's deliveries and withdrawals. Return the records that it brings."""
        digests = {event.digest for event in events if _is_delivery(event)}
        brought: set[Lineage] = set()
        holders: dict[str, list[Lineage]] | None = None
        for event in events:
            if _is_delivery(event):
                given = versions[event.record, event.digest][-1].as_delivered()
                version = replace(
                    given.coming_from(event.file, event.source, stamp), ingested=stamp
                )
                lineage, _ = self.ledger.deliver(version, stamp, event.position, digests)
                self.became[event.record] = lineage
                brought.add(lineage)
                holders = None
                continue
            if holders is None:
                holders = self._by_identifier()
            for lineage in holders.get(event.key, ()):
                if lineage.current and is_withdrawn(lineage, event.format, event.key):
                    self.ledger.retire(lineage, stamp)
        return brought

    def _by_identifier(self) -> dict[str, list[Lineage]]:
        holders = defaultdict(list)
        for lineage in self.ledger.lineages:
            if lineage.current:
                for key in lineage.current.summary.keys:
                    holders[key].append(lineage)
        return holders

    def _supersede(self, stamp: int, files: Sequence[ReadFile], brought: set[Lineage]) -> None:
        """Retire the records that an import's edited files replaced or dropped."""
        if not files or not brought:
            return
        by_file: dict[int | str | None, list[Lineage]] = defaultdict(list)
        for lineage in self.ledger.lineages:
            if version := lineage.current:
                source = version.summary.source
                by_file[version.file if source is None else source].append(lineage)
        for file in files:
            names: list[int | str] = [key_number(file.path), *{file.name, file.path}]
            held = [lineage for name in names for lineage in by_file.get(name, ())]
            gone = [lineage for lineage in held if lineage not in brought]
            current = [lineage for lineage in held if lineage in brought]
            if gone:
                pairs = edits(gone, current)
                dropped = dropped_citations(gone, current, stamp) if file.is_whole else []
                for lineage in dropped:
                    self.ledger.retire(lineage, stamp)
                for old, new in pairs:
                    self.ledger.absorb(old, new, stamp)


def _is_delivery(event: Any) -> bool:
    return "digest" in event._fields
