"""Merge changed records with the stored ones that they touch, and write the papers that result."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, delete, func, select, union, update

from citegraph.identifiers import name_key
from citegraph.lines import storable
from citegraph.merging import citing_records, papers_of
from citegraph.paper import Paper
from citegraph.summary import Summary
from storage.database import in_lists, insert_rows
from storage.index.queue import DECIDED_PAPERS, enqueue, note_change
from storage.results import any_saved, outdate_cited_as, outdate_readers_of
from storage.rows import Rows, Version, fields_json, summary_of
from storage.schema import (
    contexts,
    entries,
    key_number,
    links,
    paper_keys,
    papers,
    profiles,
    records,
    references,
    results,
)
from storage.writing.cut_titles import cut_or_whole


@dataclass
class Member:
    pk: int
    summary: Summary
    paper: int | None
    """The stored paper that it, or the version that it replaces, belongs to."""
    cites: bool | None = None
    stored_id: str | None = None
    incoming: Version | None = None


Grouped = list[tuple[list[Member], Paper]]
OnRewrite = Callable[[int, str], object]
"""Gets the number of a stored paper whose fields are changing, and the fields that it had."""


def regroup(
    connection: Connection,
    new: Sequence[Member] = (),
    touched: Iterable[int] = (),
    on_rewrite: OnRewrite = lambda *_: None,
) -> Grouped:
    """Write the `new` records. `touched` are papers whose records have changed or gone."""
    touched = {*touched, *(member.paper for member in new if member.paper is not None)}
    members = [*new, *_related(connection, new, touched)]
    merged = papers_of([member.summary for member in members])
    groups = [([members[at] for at in numbers], paper) for numbers, paper in merged]
    _write_groups(connection, _changed(groups, touched), touched, on_rewrite)
    return groups


def free_pk(connection: Connection, table: Table) -> int:
    return (connection.scalar(select(func.max(table.c.pk))) or 0) + 1


def _related(connection: Connection, changed: Sequence[Member], touched: set[int]) -> list[Member]:
    """The stored records that share a key with the changed ones, directly or through others."""
    related: list[Member] = []
    seen_papers: set[int] = set()
    seen_keys: set[int] = set()
    frontier = changed
    while frontier or touched - seen_papers:
        found = touched | {member.paper for member in frontier if member.paper is not None}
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
        found |= cut_or_whole(connection, [member.summary.paper for member in frontier])
        frontier = [
            Member(row.pk, summary_of(row), row.paper, row.cites, row.id)
            for owners in in_lists(found - seen_papers)
            for row in connection.execute(
                select(records, papers.c.id).join(papers).where(records.c.paper.in_(owners))
            )
        ]
        seen_papers |= found
        seen_keys |= keys
        related += frontier
    return related


def _write_groups(
    connection: Connection, changed: Grouped, touched: set[int], on_rewrite: OnRewrite
) -> None:
    owners = {one.paper for members, _ in changed for one in members if one.paper is not None}
    has_results = any_saved(connection)
    old_keys = _keys_of(connection, owners | touched) if has_results else set()
    free = _release(connection, owners | touched)
    rows: dict[Table, Rows] = {
        table: [] for table in (papers, paper_keys, records, references, links, contexts)
    }
    moved: list[tuple[Member, int, bool]] = []
    redecided = set(touched)
    next_pk = free_pk(connection, papers)
    for members, paper in changed:
        summaries = [member.summary for member in members]
        only = members[0].incoming if paper is summaries[0].paper else None
        fields = only.fields if only else fields_json(paper)
        own = (member.paper for member in members if member.paper and member.paper in free)
        pk = min(own, default=next_pk + len(rows[papers]))
        flags = paper.has_text, bool(paper.keyphrases)
        row = (pk, paper.id, storable(paper.title), paper.year, *flags, fields)
        if pk in free:
            old_fields = free.pop(pk)
            if old_fields != fields:
                on_rewrite(pk, old_fields)
            _rewrite(connection, row, is_stale=old_fields != fields)
        else:
            rows[papers].append(row)
        keys = {name_key(paper.id)}.union(*(summary.keys for summary in summaries))
        rows[paper_keys] += [(key_number(key), pk) for key in keys]
        for member, cites in zip(members, citing_records(summaries), strict=True):
            if member.paper is not None and member.paper != pk:
                redecided |= {member.paper, pk}
            if member.incoming is not None:
                _add_record_rows(rows, member.pk, member.incoming, pk, cites)
            elif (member.paper, member.cites) != (pk, cites):
                moved.append((member, pk, cites))
    for table, new_rows in rows.items():
        insert_rows(connection, table, new_rows)
    moved_records = [member.pk for member, _, _ in moved]
    outdate_readers_of(connection, moved_records)  # in the papers that they leave
    for member, pk, cites in moved:
        connection.execute(
            update(records).where(records.c.pk == member.pk).values(paper=pk, cites=cites)
        )
    if has_results:
        outdate_readers_of(connection, {*moved_records, *(row[0] for row in rows[contexts])})
        outdate_cited_as(connection, {key for key, _ in old_keys ^ set(rows[paper_keys])})
    if changed or free:
        note_change(connection, "papers", "index")
    for merged_away in in_lists(free):
        connection.execute(delete(papers).where(papers.c.pk.in_(merged_away)))
    _index_again(connection, redecided)


def _keys_of(connection: Connection, owners: set[int]) -> set[tuple[Any, ...]]:
    return {
        tuple(row)
        for some in in_lists(owners)
        for row in connection.execute(select(paper_keys).where(paper_keys.c.paper.in_(some)))
    }


def _index_again(connection: Connection, owners: set[int]) -> None:
    """Decisions move with their records, so these papers may have gained or lost some."""
    for some in in_lists(owners):
        indexed = select(entries.c.paper).where(entries.c.paper.in_(some))
        decided = DECIDED_PAPERS.where(records.c.paper.in_(some))
        enqueue(connection, connection.scalars(union(indexed, decided)).all())


def _changed(groups: Grouped, touched: set[int]) -> Grouped:
    """The groups that differ from any one stored paper."""
    sizes = Counter(one.paper for members, _ in groups for one in members)
    return [
        (members, paper)
        for members, paper in groups
        if any(one.incoming or one.paper != members[0].paper for one in members)
        or members[0].paper in touched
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
        for table in (paper_keys, profiles):
            connection.execute(delete(table).where(table.c.paper.in_(some)))
        connection.execute(update(papers).where(papers.c.pk.in_(some)).values(id=placeholder))
    return fields


def _rewrite(connection: Connection, row: tuple[Any, ...], *, is_stale: bool) -> None:
    connection.execute(update(papers).where(papers.c.pk == row[0]).values(row))
    outdated = delete(results).where(results.c.paper == row[0])
    if is_stale and connection.execute(outdated).rowcount:
        enqueue(connection, [row[0]])


def _add_record_rows(
    rows: dict[Table, Rows], pk: int, version: Version, paper: int, cites: bool
) -> None:
    summary, key = version.summary, (pk,)
    # The column is unique, so records that share a version key each get one of their own.
    own_key = key_number(f"{version.key}|{pk}") if version.shares_key else version.key
    rows[records].append(
        (
            pk,
            paper,
            own_key,
            summary.digest,
            summary.format,
            cites,
            summary.references,
            summary.citing_contexts,
            summary.linked_contexts,
            version.fields,
            version.file,
            summary.source,
            version.key if version.shares_key else None,
            version.ingested,
            *version.last_columns(),
        )
    )
    assert version.parts is not None, "`read_parts` comes first"
    for table, parts in version.parts.items():
        rows[table] += [key + part for part in parts]
