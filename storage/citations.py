"""Resolve links in SQL, through the index of keys."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Subquery, and_, case, func, or_, select, union

from storage.schema import contexts, links, paper_keys, papers, records


def target(record: ColumnElement[int], slot: ColumnElement[int]) -> ColumnElement[int]:
    """The paper that a slot points at: by its first key that names exactly one."""
    link, key = links.alias(), paper_keys.alias()
    return (
        select(func.min(key.c.paper))
        .join_from(link, key, key.c.key == link.c.key)
        .where(link.c.record == record, link.c.slot == slot)
        .group_by(link.c.rank)
        .having(func.count() == 1)
        .order_by(link.c.rank)
        .limit(1)
        .correlate_except(link, key)
        .scalar_subquery()
    )


def slots(*conditions: ColumnElement[bool]) -> Subquery:
    """Each slot that counts, with its `owner` and the `other` paper, or null."""
    return (
        select(
            links.c.record,
            links.c.slot,
            links.c.is_cited,
            records.c.paper.label("owner"),
            target(links.c.record, links.c.slot).label("other"),
        )
        .join_from(links, records)
        .where(or_(records.c.cites, links.c.is_cited), *conditions)
        .group_by(links.c.record, links.c.slot, links.c.is_cited, records.c.paper)
        .subquery()
    )


def slots_naming(owners: list[int]) -> Subquery:
    """The slots that share a key with these papers. Some may resolve to others."""
    return slots(links.c.key.in_(select(paper_keys.c.key).where(paper_keys.c.paper.in_(owners))))


def edges(connection: Connection, among: Subquery | None = None) -> Iterator[tuple[str, str, int]]:
    """The citing id, the cited id and the number of contexts of each citation between papers."""
    slot = slots(links.c.rank == 0) if among is None else among
    citing, cited = papers.alias(), papers.alias()
    own_contexts = (
        select(func.count())
        .where(contexts.c.record == slot.c.record, contexts.c.slot == slot.c.slot)
        .scalar_subquery()
    )
    told = (
        select(
            citing.c.id.label("citing"),
            cited.c.id.label("cited"),
            slot.c.is_cited,
            own_contexts.label("contexts"),
        )
        .join_from(
            slot, citing, citing.c.pk == case((slot.c.is_cited, slot.c.other), else_=slot.c.owner)
        )
        .join(cited, cited.c.pk == case((slot.c.is_cited, slot.c.owner), else_=slot.c.other))
        .where(citing.c.has_text, cited.c.has_text, citing.c.pk != cited.c.pk)
        .subquery()
    )
    query = select(
        told.c.citing,
        told.c.cited,
        func.sum(case((told.c.is_cited, told.c.contexts), else_=0)),
        func.sum(case((told.c.is_cited, 0), else_=told.c.contexts)),
    )
    ends = told.c.citing, told.c.cited
    # Both papers may hold the same passages.
    for source, end, *counts in connection.execute(query.group_by(*ends).order_by(*ends)):
        yield source, end, int(max(counts))


def network_counts(connection: Connection) -> dict[str, int]:
    def count(source: Any, *conditions: ColumnElement[bool]) -> int:
        return connection.scalar(select(func.count()).select_from(source).where(*conditions)) or 0

    slot = slots(links.c.rank == 0)
    is_other_paper = and_(papers.c.pk == slot.c.other, slot.c.other != slot.c.owner)
    is_listed = slot.c.slot < records.c.reference_count
    outgoing = slot.join(records, records.c.pk == slot.c.record)
    listed = connection.scalar(select(func.sum(records.c.reference_count)).where(records.c.cites))
    counted = or_(records.c.cites, contexts.c.is_cited)
    has_context = (
        select(1).where(contexts.c.record == slot.c.record, contexts.c.slot == slot.c.slot).exists()
    )

    def papers_with(is_cited: bool) -> int:
        own = select(records.c.paper).join(contexts).where(counted, contexts.c.is_cited == is_cited)
        told = select(slot.c.other).where(
            slot.c.is_cited != is_cited, slot.c.other != slot.c.owner, has_context
        )
        return count(papers, papers.c.has_text, papers.c.pk.in_(union(own, told)))

    return {
        "papers": count(papers, papers.c.has_text),
        "papers_with_keyphrases": count(papers, papers.c.has_text, papers.c.has_keyphrases),
        "papers_with_cited_contexts": papers_with(True),
        "papers_with_citing_contexts": papers_with(False),
        "contexts": count(contexts.join(records), counted),
        # A paper that a citing context names is a reference too.
        "references": int(listed or 0) + count(outgoing, ~slot.c.is_cited, ~is_listed),
        "resolved_references": count(
            slot.join(papers, is_other_paper), ~slot.c.is_cited, papers.c.has_text
        ),
        "papers_awaited": count(papers, ~papers.c.has_text),
    }
