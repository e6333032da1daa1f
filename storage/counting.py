"""Count the papers, contexts and references that `stats` reports."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, func, or_, select, union

from storage import loading
from storage.citations import slots
from storage.database import in_lists
from storage.schema import contexts, links, papers, records

_PAGE_SIZE = 200
_COUNTED = or_(records.c.cites, contexts.c.is_cited)


def citation_graph_counts(connection: Connection) -> dict[str, int]:
    def count(source: Any, *conditions: ColumnElement[bool]) -> int:
        return connection.scalar(select(func.count()).select_from(source).where(*conditions)) or 0

    slot = slots(links.c.rank == 0)
    is_other_paper = and_(papers.c.pk == slot.c.other, slot.c.other != slot.c.owner)
    is_listed = slot.c.slot < records.c.reference_count
    outgoing = slot.join(records, records.c.pk == slot.c.record)
    listed = connection.scalar(select(func.sum(records.c.reference_count)).where(records.c.cites))
    has_context = (
        select(1).where(contexts.c.record == slot.c.record, contexts.c.slot == slot.c.slot).exists()
    )

    def papers_with(is_cited: bool) -> int:
        holding = (
            select(records.c.paper).join(contexts).where(_COUNTED, contexts.c.is_cited == is_cited)
        )
        named_by_others = select(slot.c.other).where(
            slot.c.is_cited != is_cited, slot.c.other != slot.c.owner, has_context
        )
        return count(papers, papers.c.has_text, papers.c.pk.in_(union(holding, named_by_others)))

    return {
        "papers": count(papers, papers.c.has_text),
        "papers_with_keyphrases": count(papers, papers.c.has_text, papers.c.has_keyphrases),
        "papers_with_cited_contexts": papers_with(True),
        "papers_with_citing_contexts": papers_with(False),
        "contexts": count(contexts.join(records), _COUNTED) - _repeats(connection),
        # A paper that a citing context names is a reference too.
        "references": int(listed or 0) + count(outgoing, ~slot.c.is_cited, ~is_listed),
        "resolved_references": count(
            slot.join(papers, is_other_paper), ~slot.c.is_cited, papers.c.has_text
        ),
        "papers_awaited": count(papers, ~papers.c.has_text),
    }


def _repeats(connection: Connection) -> int:
    """Count the stored contexts that repeat a passage of another record or paper."""
    has_contexts = select(1).where(contexts.c.record == records.c.pk).exists()
    cited_slots = slots(links.c.is_cited)
    suspects = union(
        select(records.c.paper).join(contexts).where(contexts.c.is_cited),
        select(cited_slots.c.other).where(cited_slots.c.other.is_not(None)),
        select(records.c.paper)
        .where(has_contexts)
        .group_by(records.c.paper)
        .having(func.count() > 1),
    )
    paper_pks = sorted(connection.scalars(suspects))
    repeats = 0
    for start in range(0, len(paper_pks), _PAGE_SIZE):
        page = paper_pks[start : start + _PAGE_SIZE]
        rows = connection.execute(select(papers.c.pk, papers.c.fields).where(papers.c.pk.in_(page)))
        loaded = loading.load(connection, rows.all())
        named = {context.paper_id for paper in loaded for context in paper.cited_contexts} - {None}
        stored_citing_ids = {
            name
            for chunk in in_lists(named)
            for name in connection.scalars(select(papers.c.id).where(papers.c.id.in_(chunk)))
        }
        stored = select(func.count()).select_from(contexts.join(records))
        repeats += connection.scalar(stored.where(_COUNTED, records.c.paper.in_(page))) or 0
        for paper in loaded:  # a passage counts for the citing paper, if that is stored
            repeats -= len(paper.citing_contexts) + sum(
                context.paper_id not in stored_citing_ids or context.paper_id == paper.id
                for context in paper.cited_contexts
            )
    return repeats
