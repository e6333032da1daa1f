"""Note what has changed, for the index and for caches."""

from collections.abc import Iterable
from typing import Any, Literal

from sqlalchemy import Connection, Select, exists, insert, select, union, update

from storage.database import in_lists
from storage.schema import changes, decisions, papers, records, results, unindexed

Changing = Literal["papers", "index"]
DECIDED_PAPERS = select(records.c.paper).join(decisions, decisions.c.record == records.c.pk)


def note_change(connection: Connection, *names: Changing) -> None:
    """Count a change to the papers or the index, so that caches know that they are out of date."""
    named = changes.c.name.in_(names)
    connection.execute(update(changes).where(named).values(count=changes.c["count"] + 1))


def change_count(connection: Connection, name: Changing) -> int:
    return connection.scalar(select(changes.c["count"]).where(changes.c.name == name)) or 0


def enqueue(connection: Connection, paper_pks: Iterable[int] | Select[Any] | None = None) -> None:
    """Queue these papers to be indexed again; by default, every paper that the index holds."""
    if paper_pks is None:
        groups: Iterable[Any] = [union(select(results.c.paper), DECIDED_PAPERS)]
    else:
        groups = [paper_pks] if isinstance(paper_pks, Select) else in_lists(paper_pks)
    is_waiting = exists().where(unindexed.c.paper == papers.c.pk)
    for group in groups:
        new = select(papers.c.pk).where(papers.c.pk.in_(group), ~is_waiting)
        connection.execute(insert(unindexed).from_select(["paper"], new))
