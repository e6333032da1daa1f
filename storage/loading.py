"""Put stored papers together again, with the contexts that other papers hold about them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, and_, or_, select

from citegraph.paper import Context, Paper, Reference
from storage.citations import slots_naming, target
from storage.decisions import paper_decisions
from storage.rows import paper_from_fields, reference_from_fields
from storage.schema import NO_SLOT, contexts, papers, records, references

_Sourced = dict[tuple[int, bool], list[tuple[Any, Context]]]
"""For a paper and a kind (is it cited?): each context, with the record that it came from."""


def load(connection: Connection, rows: Sequence[Any], *, told: bool = True) -> list[Paper]:
    """`rows` have the `pk` and `fields` of `papers`. `told` adds what other papers hold."""
    owners = [row.pk for row in rows]
    bibliographies, citing, offsets = _references(connection, owners)
    own = _own_contexts(connection, owners, offsets)
    others: _Sourced = _told_contexts(connection, owners) if told else defaultdict(list)
    return [
        replace(
            bare,
            references=tuple(bibliographies[row.pk]),
            cited_by=tuple(dict.fromkeys(citing[row.pk])),
            cited_contexts=_combined(own[row.pk, True], others[row.pk, True]),
            citing_contexts=_combined(own[row.pk, False], others[row.pk, False]),
        )
        for row, bare in zip(rows, load_bare(connection, rows), strict=True)
    ]


def load_bare(connection: Connection, rows: Sequence[Any]) -> list[Paper]:
    """Their metadata and their decisions."""
    decided = paper_decisions(connection, [row.pk for row in rows])
    bare = [paper_from_fields(row.fields) for row in rows]
    return [
        replace(paper, decisions=tuple(decided[row.pk])) if row.pk in decided else paper
        for row, paper in zip(rows, bare, strict=True)
    ]


def _references(
    connection: Connection, owners: list[int]
) -> tuple[dict[int, list[Reference]], dict[int, list[Reference]], dict[int, int]]:
    """Each paper's references and `cited_by`, and where each record's references start."""
    query = (
        select(records.c.paper, records.c.pk, references.c.slot, references.c.fields)
        .join_from(records, references)
        .where(records.c.paper.in_(owners), or_(records.c.cites, references.c.slot < 0))
        .order_by(records.c.digest, records.c.pk, references.c.slot)
    )
    listed: dict[int, list[Reference]] = defaultdict(list)
    offsets: dict[int, int] = {}
    citing: dict[int, list[Reference]] = defaultdict(list)
    for paper, record, slot, text in connection.execute(query):
        offsets.setdefault(record, len(listed[paper]))
        (citing if slot < 0 else listed)[paper].append(reference_from_fields(text))
    return listed, citing, offsets


def _own_contexts(connection: Connection, owners: list[int], offsets: dict[int, int]) -> _Sourced:
    other = select(papers.c.id).where(
        contexts.c.slot != NO_SLOT,
        papers.c.pk == target(contexts.c.record, contexts.c.slot),
        papers.c.pk != records.c.paper,
    )
    query = (
        select(
            records.c.paper,
            records.c.digest,
            records.c.reference_count,
            contexts,
            other.scalar_subquery(),
        )
        .join_from(records, contexts)
        .where(records.c.paper.in_(owners), or_(records.c.cites, contexts.c.is_cited))
    )
    found: _Sourced = defaultdict(list)
    rows = sorted(connection.execute(query), key=lambda row: (row[1], row[3], row[5]))
    for (
        paper,
        _,
        listed,
        record,
        slot,
        _,
        is_cited,
        name,
        section,
        text,
        title,
        year,
        resolved,
    ) in rows:
        reference = offsets[record] + slot if 0 <= slot < listed else None
        found[paper, is_cited].append(
            (record, Context(text, resolved or name, section, reference, title, year))
        )
    return found


def _told_contexts(connection: Connection, owners: list[int]) -> _Sourced:
    """A citing context of another paper is a cited context of its target, and the reverse."""
    slot = slots_naming(owners)
    query = (
        select(
            *(papers.c.id, records.c.digest, slot.c.record, contexts.c.position),
            *(slot.c.owner, slot.c.other, slot.c.is_cited, contexts.c.section, contexts.c.text),
        )
        .join_from(
            slot, contexts, and_(contexts.c.record == slot.c.record, contexts.c.slot == slot.c.slot)
        )
        .join(records, records.c.pk == slot.c.record)
        .join(papers, papers.c.pk == slot.c.owner)
    )
    found: _Sourced = defaultdict(list)
    rows = sorted(connection.execute(query), key=lambda row: row[:4])
    for name, _, record, _, owner, paper, is_cited, section, text in rows:
        if paper != owner:
            found[paper, not is_cited].append((record, Context(text, name, section)))
    return found


def _combined(
    own: list[tuple[Any, Context]], told: list[tuple[Any, Context]]
) -> tuple[Context, ...]:
    """A passage that both papers hold counts once."""
    kept = _once_across_records(own)
    if not told:
        return tuple(kept)
    places = defaultdict(list)
    for place, context in reversed(list(enumerate(kept))):
        places[context.text, context.paper_id].append(place)
    for context in _once_across_records(told):
        if places[context.text, context.paper_id]:
            places[context.text, context.paper_id].pop()
        elif places[context.text, None]:
            place = places[context.text, None].pop()
            kept[place] = replace(kept[place], paper_id=context.paper_id)
        else:
            kept.append(context)
    return tuple(kept)


def _once_across_records(sourced: Iterable[tuple[Any, Context]]) -> list[Context]:
    """A passage repeated within a record is kept; one repeated by another record is not."""
    by_record = [[item[1] for item in items] for _, items in groupby(sourced, lambda item: item[0])]
    if len(by_record) == 1:
        return by_record[0]
    kept: list[Context] = []
    most: Counter[tuple[str, str | None]] = Counter()
    for own in by_record:
        seen: Counter[tuple[str, str | None]] = Counter()
        for context in own:
            key = context.text, context.paper_id
            seen[key] += 1
            if seen[key] > most[key]:
                most[key] = seen[key]
                kept.append(context)
    return kept
