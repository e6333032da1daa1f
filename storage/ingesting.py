"""Write a batch of records, and merge them with the stored records of the same papers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Table, delete, func, select, update

from citegraph.identifiers import name_key
from citegraph.lines import storable
from citegraph.merging import Summary, citing_records, group, merge_each
from citegraph.paper import Paper
from storage.database import in_lists, insert_rows
from storage.rows import Incoming, Rows, fields_json, paper_from_fields
from storage.schema import (
    contexts,
    key_number,
    links,
    paper_keys,
    papers,
    records,
    references,
    results,
    search_keys,
)

Outcome = Literal["added", "updated", "merged", "unchanged", "fragments"]


@dataclass
class _Member:
    pk: int
    summary: Summary
    paper: int | None
    """The stored paper that it, or the version that it replaces, belongs to."""
    cites: bool | None = None
    stored_id: str | None = None
    incoming: Incoming | None = None


def write(connection: Connection, batch: Sequence[Incoming]) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    latest = {incoming.version_key: incoming for incoming in batch}
    for incoming in batch:
        if (last := latest[incoming.version_key]) is not incoming:
            outcomes["unchanged" if last.summary == incoming.summary else "updated"] += 1
    query = select(*records.c["version_key", "pk", "paper", "digest", "file"])
    stored = {
        row.version_key: row
        for keys in in_lists(latest)
        for row in connection.execute(query.where(records.c.version_key.in_(keys)))
    }
    members: list[_Member] = []
    next_pk = _next_pk(connection, records)
    for key, incoming in latest.items():
        old = stored.get(key)
        if old is not None and old.digest == incoming.summary.digest:
            outcomes["unchanged"] += 1
            if incoming.file not in (None, old.file):
                moved = update(records).where(records.c.pk == old.pk)
                connection.execute(moved.values(file=incoming.file))
            continue
        if old is not None:
            connection.execute(delete(records).where(records.c.pk == old.pk))
        paper = None if old is None else old.paper
        members.append(_Member(next_pk + len(members), incoming.summary, paper, incoming=incoming))
    members += _related(connection, members)
    groups = [[members[at] for at in one] for one in group([one.summary for one in members])]
    _write_groups(connection, groups)
    return outcomes + _count(groups)


def _next_pk(connection: Connection, table: Table) -> int:
    return (connection.scalar(select(func.max(table.c.pk))) or 0) + 1


def _related(connection: Connection, changed: list[_Member]) -> list[_Member]:
    """The stored records that share a key with the changed ones, directly or through others."""
    related: list[_Member] = []
    seen_papers: set[int] = set()
    seen_keys: set[int] = set()
    frontier = changed
    while frontier:
        found = {member.paper for member in frontier if member.paper is not None}
        keys = {key_number(key) for member in frontier for key in member.summary.keys}
        for owners in in_lists(found - seen_papers):
            # An old version's keys may have been all that held two papers apart or together.
            keys.update(
                connection.scalars(select(paper_keys.c.key).where(paper_keys.c.paper.in_(owners)))
            )
        for some in in_lists(keys - seen_keys):
            found.update(
                connection.scalars(select(paper_keys.c.paper).where(paper_keys.c.key.in_(some)))
            )
        frontier = [
            _Member(row.pk, _summary(row), row.paper, row.cites, row.id)
            for owners in in_lists(found - seen_papers)
            for row in connection.execute(
                select(records, papers.c.id).join(papers).where(records.c.paper.in_(owners))
            )
        ]
        seen_papers |= found
        seen_keys |= keys
        related += frontier
    return related


def _summary(row: Any) -> Summary:
    counts = row.reference_count, row.citing_count, row.linked_count
    return Summary(row.format, paper_from_fields(row.fields), row.digest, *counts)


def _write_groups(connection: Connection, groups: list[list[_Member]]) -> None:
    changed = _changed(groups)
    owners = {one.paper for members, _ in changed for one in members if one.paper is not None}
    free = _release(connection, owners)
    rows: dict[Table, Rows] = {
        table: [] for table in (papers, paper_keys, records, references, links, contexts)
    }
    moved: list[tuple[_Member, int, bool]] = []
    next_pk = _next_pk(connection, papers)
    for members, paper in changed:
        summaries = [member.summary for member in members]
        only = members[0].incoming if paper is summaries[0].paper else None
        fields = only.fields if only else fields_json(paper)
        own = (member.paper for member in members if member.paper and member.paper in free)
        pk = min(own, default=next_pk + len(rows[papers]))
        flags = paper.has_text, bool(paper.keyphrases)
        row = (pk, paper.id, storable(paper.title), paper.year, *flags, fields)
        if pk in free:
            _rewrite(connection, row, is_stale=free.pop(pk) != fields)
        else:
            rows[papers].append(row)
        keys = {name_key(paper.id)}.union(*(summary.keys for summary in summaries))
        rows[paper_keys] += [(key_number(key), pk) for key in keys]
        for member, cites in zip(members, citing_records(summaries), strict=True):
            if member.incoming is not None:
                _add_record_rows(rows, member, member.incoming, pk, cites)
            elif (member.paper, member.cites) != (pk, cites):
                moved.append((member, pk, cites))
    for table, new_rows in rows.items():
        insert_rows(connection, table, new_rows)
    for member, pk, cites in moved:
        connection.execute(
            update(records).where(records.c.pk == member.pk).values(paper=pk, cites=cites)
        )
    for merged_away in in_lists(free):
        connection.execute(delete(papers).where(papers.c.pk.in_(merged_away)))


def _changed(groups: list[list[_Member]]) -> list[tuple[list[_Member], Paper]]:
    """The groups that differ from any one stored paper, each with its merged paper."""
    sizes = Counter(one.paper for members in groups for one in members)
    merged = merge_each([[one.summary for one in members] for members in groups])
    return [
        (members, paper)
        for members, paper in zip(groups, merged, strict=True)
        if any(one.incoming or one.paper != members[0].paper for one in members)
        or len(members) != sizes[members[0].paper]
        or paper.id != members[0].stored_id
    ]


def _release(connection: Connection, owners: set[int]) -> dict[int, str]:
    """Take these papers' keys and ids, which may move between them, and give their fields."""
    fields: dict[int, str] = {}
    placeholder = " " + papers.c.pk.cast(papers.c.title.type)
    for some in in_lists(owners):
        query = select(papers.c.pk, papers.c.fields).where(papers.c.pk.in_(some))
        fields.update(connection.execute(query).all())
        connection.execute(delete(paper_keys).where(paper_keys.c.paper.in_(some)))
        connection.execute(update(papers).where(papers.c.pk.in_(some)).values(id=placeholder))
    return fields


def _rewrite(connection: Connection, row: tuple[Any, ...], *, is_stale: bool) -> None:
    connection.execute(update(papers).where(papers.c.pk == row[0]).values(row))
    if is_stale:
        for table in (results, search_keys):
            connection.execute(delete(table).where(table.c.paper == row[0]))


def _add_record_rows(
    rows: dict[Table, Rows], member: _Member, incoming: Incoming, paper: int, cites: bool
) -> None:
    summary, key = member.summary, (member.pk,)
    counts = summary.references, summary.citing_contexts, summary.linked_contexts
    rows[records].append(
        (
            member.pk,
            paper,
            incoming.version_key,
            summary.digest,
            summary.format,
            cites,
            *counts,
            incoming.fields,
            incoming.file,
        )
    )
    for table, parts in incoming.parts.items():
        rows[table] += [key + part for part in parts]


def _count(groups: list[list[_Member]]) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    for members in groups:
        is_known = any(one.paper is not None and one.summary.paper.has_text for one in members)
        for member in filter(lambda one: one.incoming, members):
            if not member.summary.paper.has_text:
                outcomes["fragments"] += 1
            elif member.paper is not None:
                outcomes["updated"] += 1
            else:
                outcomes["merged" if is_known else "added"] += 1
                is_known = True
    return outcomes
