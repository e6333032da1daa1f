"""Put stored papers together again, with the contexts that other papers hold about them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, and_, or_, select

from citegraph.paper import Context, Paper, Reference
from storage.citations import slots_naming, target
from storage.decisions import paper_decisions
from storage.rows import paper_from_fields, reference_from_fields
from storage.schema import NO_SLOT, contexts, papers, records, references

_RecordContexts = list[tuple[int, Context]]
"""Contexts, each with the number of the record that holds it."""
_ByPaperAndKind = dict[tuple[int, bool], _RecordContexts]
"""The key is a paper's number, and whether the contexts are cited ones or citing ones."""
_BY_DIGEST_RECORD_AND_POSITION = itemgetter(0, 1, 2)
_BY_ID_DIGEST_RECORD_AND_POSITION = itemgetter(0, 1, 2, 3)


class _References(NamedTuple):
    bibliographies: dict[int, list[Reference]]
    cited_by: dict[int, list[Reference]]
    offsets: dict[int, int]
    """By record: where its references start in its paper's bibliography."""


def load(connection: Connection, rows: Sequence[Any], *, from_others: bool = True) -> list[Paper]:
    """Load papers with their citations, from rows that have the `pk` and `fields` of `papers`.

    `from_others` adds the contexts that other papers hold about them. Bodies stay stubs.
    """
    paper_pks = [row.pk for row in rows]
    bibliographies, cited_by, offsets = _references(connection, paper_pks)
    held = _held_contexts(connection, paper_pks, offsets)
    elsewhere: _ByPaperAndKind = defaultdict(list)
    if from_others:
        elsewhere = _contexts_from_others(connection, paper_pks)
    return [
        replace(
            bare,
            references=tuple(bibliographies[row.pk]),
            cited_by=tuple(dict.fromkeys(cited_by[row.pk])),
            cited_contexts=_combined(held[row.pk, True], elsewhere[row.pk, True]),
            citing_contexts=_combined(held[row.pk, False], elsewhere[row.pk, False]),
        )
        for row, bare in zip(rows, load_bare(connection, rows), strict=True)
    ]


def load_bare(connection: Connection, rows: Sequence[Any]) -> list[Paper]:
    """Load papers with their metadata and decisions, but no references or contexts."""
    decided = paper_decisions(connection, [row.pk for row in rows])
    bare = [paper_from_fields(row.fields) for row in rows]
    return [
        replace(paper, decisions=tuple(decided[row.pk])) if row.pk in decided else paper
        for row, paper in zip(rows, bare, strict=True)
    ]


def _references(connection: Connection, paper_pks: list[int]) -> _References:
    query = (
        select(records.c.paper, records.c.pk, references.c.slot, references.c.fields)
        .join_from(records, references)
        .where(records.c.paper.in_(paper_pks), or_(records.c.cites, references.c.slot < 0))
        .order_by(records.c.digest, records.c.pk, references.c.slot)
    )
    bibliographies: dict[int, list[Reference]] = defaultdict(list)
    offsets: dict[int, int] = {}
    cited_by: dict[int, list[Reference]] = defaultdict(list)
    for paper, record, slot, text in connection.execute(query):
        offsets.setdefault(record, len(bibliographies[paper]))
        if slot < 0:
            cited_by[paper].append(reference_from_fields(text))
        else:
            bibliographies[paper].append(reference_from_fields(text))
    return _References(bibliographies, cited_by, offsets)


def _held_contexts(
    connection: Connection, paper_pks: list[int], offsets: dict[int, int]
) -> _ByPaperAndKind:
    """Return the contexts that these papers' records hold."""
    other_paper_id = select(papers.c.id).where(
        contexts.c.slot != NO_SLOT,
        papers.c.pk == target(contexts.c.record, contexts.c.slot),
        papers.c.pk != records.c.paper,
    )
    query = (
        select(
            records.c.digest,
            *contexts.c["record", "position", "slot", "is_cited"],
            *contexts.c["paper_id", "section", "text", "title", "year"],
            records.c.paper,
            records.c.reference_count,
            other_paper_id.scalar_subquery(),
        )
        .join_from(records, contexts)
        .where(records.c.paper.in_(paper_pks), or_(records.c.cites, contexts.c.is_cited))
    )
    by_paper: _ByPaperAndKind = defaultdict(list)
    # Rows are unpacked, since that is far quicker than reading their columns by name.
    for row in sorted(connection.execute(query), key=_BY_DIGEST_RECORD_AND_POSITION):
        (
            _,
            record,
            _,
            slot,
            is_cited,
            given_id,
            section,
            text,
            title,
            year,
            paper,
            reference_count,
            resolved_id,
        ) = row
        reference = offsets[record] + slot if 0 <= slot < reference_count else None
        by_paper[paper, is_cited].append(
            (record, Context(text, resolved_id or given_id, section, reference, title, year))
        )
    return by_paper


def _contexts_from_others(connection: Connection, paper_pks: list[int]) -> _ByPaperAndKind:
    """Return the contexts that other papers hold about these.

    A citing context of another paper is a cited context of its target, and the reverse.
    """
    slot = slots_naming(paper_pks)
    query = (
        select(
            papers.c.id,
            records.c.digest,
            slot.c.record,
            contexts.c.position,
            slot.c.owner,
            slot.c.other,
            slot.c.is_cited,
            contexts.c.section,
            contexts.c.text,
        )
        .join_from(
            slot, contexts, and_(contexts.c.record == slot.c.record, contexts.c.slot == slot.c.slot)
        )
        .join(records, records.c.pk == slot.c.record)
        .join(papers, papers.c.pk == slot.c.owner)
    )
    by_paper: _ByPaperAndKind = defaultdict(list)
    rows = sorted(connection.execute(query), key=_BY_ID_DIGEST_RECORD_AND_POSITION)
    for name, _, record, _, owner, paper, is_cited, section, text in rows:
        if paper != owner:
            by_paper[paper, not is_cited].append((record, Context(text, name, section)))
    return by_paper


def _combined(held: _RecordContexts, elsewhere: _RecordContexts) -> tuple[Context, ...]:
    """Join a paper's contexts with those held elsewhere. A passage that both hold counts once."""
    kept = _once_across_records(held)
    if not elsewhere:
        return tuple(kept)
    places = defaultdict(list)
    for place, context in reversed(list(enumerate(kept))):
        places[context.text, context.paper_id].append(place)
    for context in _once_across_records(elsewhere):
        if places[context.text, context.paper_id]:
            places[context.text, context.paper_id].pop()
        elif places[context.text, None]:
            place = places[context.text, None].pop()
            kept[place] = replace(kept[place], paper_id=context.paper_id)
        else:
            kept.append(context)
    return tuple(kept)


def _once_across_records(sourced: _RecordContexts) -> list[Context]:
    """Keep a passage that repeats within a record, but drop one that another record repeats."""
    by_record = [[context for _, context in run] for _, run in groupby(sourced, itemgetter(0))]
    if len(by_record) == 1:
        return by_record[0]
    kept: list[Context] = []
    kept_counts: Counter[tuple[str, str | None]] = Counter()
    for record_contexts in by_record:
        seen: Counter[tuple[str, str | None]] = Counter()
        for context in record_contexts:
            key = context.text, context.paper_id
            seen[key] += 1
            if seen[key] > kept_counts[key]:
                kept_counts[key] = seen[key]
                kept.append(context)
    return kept
