"""One ingest: each record is new, unchanged, or a new version of a stored one."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import Connection, delete, select, update

from citegraph.cut_titles import CUT_KEY
from citegraph.grouping import LOCAL_KEY, key_order
from citegraph.summary import Summary
from citegraph.linking import TITLE_KEY
from citegraph.versions import replaces
from storage.database import in_lists
from storage.decisions import decide, decide_everywhere
from storage.rows import Incoming, summary_of
from storage.schema import key_number, records
from storage.writing.regrouping import Grouped, Member, free_pk, regroup

Outcome = Literal["added", "updated", "merged", "unchanged", "fragments", "withdrawn"]
OnDoubt = Callable[[str, str, str], object]
"""Gets a file, a paper's id, and what the user should know of it."""

SHARED_ID = "different papers have one id, so each is kept under a longer id of its own"
SHARED_IDENTIFIER = "papers that differ have one DOI or other identifier, and are kept apart"
SHARED_TITLE = "papers have one title but differ otherwise, and are kept apart"
LOST_FIELDS = (
    "a record with no {} replaced its earlier version, which had that; "
    "`kor-cite correct` changes one field and keeps the rest"
)
# Beyond this many different papers under one id, only their latest are compared with a new one.
_MOST_COMPARED = 40


@dataclass
class _Version:
    """What holds a place under a version key: a stored record, an incoming one, or both."""

    row: Any = None
    incoming: Incoming | None = None

    @property
    def digest(self) -> str:
        return self.incoming.summary.digest if self.incoming else str(self.row.digest)

    @property
    def summary(self) -> Summary:
        return self.incoming.summary if self.incoming else summary_of(self.row)


class Ingest:
    def __init__(self, on_doubt: OnDoubt) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self.stamp = time.time_ns() // 1000
        self.unchanged: set[int] = set()
        """The stored records that came again as they were."""
        self._on_doubt = on_doubt

    def write(self, connection: Connection, batch: Sequence[Incoming]) -> None:
        stored = _stored_versions(connection, {incoming.version_key for incoming in batch})
        members: list[Member] = []
        next_pk = free_pk(connection, records)
        for key, own in _by_key(batch).items():
            versions = self._placed(own, [_Version(row) for row in stored.get(key, ())])
            is_taken = bool(stored.get(key))
            for version in versions:
                if version.incoming is not None:
                    pk = next_pk + len(members)
                    members += self._member(connection, pk, version.incoming, version.row, is_taken)
                    is_taken = True
        groups = regroup(connection, members, stamp=self.stamp)
        _keep_decisions(connection, batch)
        self._count(groups)
        self._tell_doubts(groups)

    def _placed(self, incoming: list[Incoming], versions: list[_Version]) -> list[_Version]:
        by_digest = {version.digest: version for version in versions}
        again = {one.summary.digest for one in incoming}
        for one in incoming:
            place = by_digest.get(one.summary.digest)
            if place is None:
                # Records that come again unchanged are tried last: they have their own lines.
                near = sorted(versions[-_MOST_COMPARED:], key=lambda old: old.digest in again)
                place = next((old for old in near if replaces(one.summary, old.summary)), None)
            if place is None:
                versions.append(place := _Version())
            elif place.incoming is not None:
                self.outcomes["unchanged" if place.digest == one.summary.digest else "updated"] += 1
            place.incoming, by_digest[one.summary.digest] = one, place
        return versions

    def _member(
        self, connection: Connection, pk: int, incoming: Incoming, old: Any, is_taken: bool
    ) -> Iterable[Member]:
        summary = incoming.summary
        if old is None:
            if is_taken:
                key = key_number(f"{incoming.version_key}|{pk}|{self.stamp}")
                incoming = replace(incoming, version_key=key, shared_key=incoming.version_key)
            return [Member(pk, summary, None, incoming=incoming)]
        if old.digest == summary.digest:
            self.outcomes["unchanged"] += 1
            self.unchanged.add(old.pk)
            if incoming.file and (incoming.file, incoming.source) != (old.file, old.source):
                moved = update(records).where(records.c.pk == old.pk)
                connection.execute(moved.values(file=incoming.file, source=incoming.source))
            return []
        before = summary_of(old)
        if lost := [
            name
            for name in ("abstract", "year", "authors", "keyphrases")
            if getattr(before.paper, name) and not getattr(summary.paper, name)
        ]:
            cause = LOST_FIELDS.format(" or ".join(lost))
            self._on_doubt(incoming.file or "", summary.paper.id, cause)
        connection.execute(delete(records).where(records.c.pk == old.pk))
        summary = replace(summary, corrections=before.corrections, side=before.side or summary.side)
        incoming = replace(incoming, version_key=old.version_key, shared_key=old.shared_key)
        return [Member(pk, summary, old.paper, incoming=incoming)]

    def _count(self, groups: Grouped) -> None:
        for members, _ in groups:
            is_known = any(one.paper is not None and one.summary.paper.has_text for one in members)
            for member in filter(lambda one: one.incoming, members):
                if not member.summary.paper.has_text:
                    self.outcomes["fragments"] += 1
                elif member.paper is not None:
                    self.outcomes["updated"] += 1
                else:
                    self.outcomes["merged" if is_known else "added"] += 1
                    is_known = True

    def _tell_doubts(self, groups: Grouped) -> None:
        every = [key for members, _ in groups for one in members for key in one.summary.keys]
        if len(set(every)) == len(every):
            return
        keys = [
            {key for one in members for key in one.summary.keys} if paper.has_text else set()
            for members, paper in groups
        ]
        claims = Counter(key for own in keys for key in own)
        for (members, paper), own in zip(groups, keys, strict=True):
            shared = [key for key in own if claims[key] > 1 and not key.startswith(CUT_KEY)]
            new = [one for one in members if one.incoming and not one.summary.side]
            if shared and new and new[0].incoming:
                key = min(shared, key=key_order)
                cause = SHARED_ID if key.startswith(LOCAL_KEY) else SHARED_IDENTIFIER
                cause = SHARED_TITLE if key.startswith(TITLE_KEY) else cause
                self._on_doubt(new[0].incoming.file or "", paper.id, cause)


def _keep_decisions(connection: Connection, batch: Sequence[Incoming]) -> None:
    if not (decided := [one for one in batch if one.decisions]):
        return
    stored = _stored_versions(connection, {one.version_key for one in decided})
    own, shared = [], []
    for incoming in decided:
        rows = stored[incoming.version_key]
        # A later line of the batch may have replaced it.
        row = next((one for one in rows if one.digest == incoming.summary.digest), rows[-1])
        own += [(row.paper, one) for one in incoming.decisions if not one.everywhere]
        shared += [one for one in incoming.decisions if one.everywhere]
    decide(connection, own)
    decide_everywhere(connection, shared)


def _by_key(batch: Sequence[Incoming]) -> dict[int, list[Incoming]]:
    by_key = defaultdict(list)
    for incoming in batch:
        by_key[incoming.version_key].append(incoming)
    return by_key


def _stored_versions(connection: Connection, keys: set[int]) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for column in records.c["version_key", "shared_key"]:
        for some in in_lists(keys):
            query = select(records).where(column.in_(some), column.is_not(None))
            for row in connection.execute(query):
                found[getattr(row, column.name)].append(row)
    return {key: sorted(rows, key=lambda row: row.pk) for key, rows in found.items()}
