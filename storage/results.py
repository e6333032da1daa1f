"""Keep saved results as the method gave them. Decisions are laid over them when they are read."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, delete, exists, func, insert, select

from storage.database import Database, in_lists, insert_rows
from storage.index.queue import enqueue, note_change
from storage.schema import contexts, links, outdated, paper_keys, papers, records, results

IS_OUTDATED = exists().where(outdated.c.paper == results.c.paper)
_HAS_CONTEXTS = exists().where(contexts.c.record == links.c.record, contexts.c.slot == links.c.slot)


class Saved(NamedTuple):
    """A paper's result line, with a signature of its text, contexts, model and options."""

    id: str
    signature: str
    line: str
    is_outdated: bool = False


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def exist(self) -> bool:
        with self._database.reading() as connection:
            return any_saved(connection)

    def saved(self, names: Sequence[str]) -> dict[str, Saved]:
        """Return the result of each of these papers that has one, by its id."""
        query = select(papers.c.id, results.c.signature, results.c.line, IS_OUTDATED)
        query = query.join_from(papers, results).where(papers.c.id.in_(names))
        with self._database.reading() as connection:
            return {row.id: Saved(*row) for row in connection.execute(query)}

    def save(self, batch: Sequence[Saved], confirmed: Sequence[str] = ()) -> None:
        """Store results.

        `confirmed` are the ids of papers whose outdated result proved still right.
        """
        with self._database.writing() as connection:
            names = [*(saved.id for saved in batch), *confirmed]
            query = select(papers.c.id, papers.c.pk).where(papers.c.id.in_(names))
            pks = dict(connection.execute(query).all())
            # The papers that are missing were removed meanwhile.
            rows = [(pks[new.id], new.signature, new.line) for new in batch if new.id in pks]
            renewed = [pk for pk, _, _ in rows]
            connection.execute(delete(outdated).where(outdated.c.paper.in_(pks.values())))
            connection.execute(delete(results).where(results.c.paper.in_(renewed)))
            insert_rows(connection, results, rows)
            enqueue(connection, renewed)
            if confirmed:
                note_change(connection, "index")

    def outdate_all(self) -> None:
        with self._database.writing() as connection:
            _outdate(connection, select(results.c.paper))
            note_change(connection, "index")

    def outdated_count(self) -> int:
        query = select(func.count()).join_from(
            outdated, results, outdated.c.paper == results.c.paper
        )
        with self._database.reading() as connection:
            return connection.scalar(query) or 0


def any_saved(connection: Connection) -> bool:
    return connection.scalar(select(results.c.paper).limit(1)) is not None


def outdate_readers_of(connection: Connection, record_pks: Collection[int]) -> None:
    """Mark the results that rest on these records' contexts, at either end of each citation."""
    if not record_pks or not any_saved(connection):
        return
    has_contexts = exists().where(contexts.c.record == records.c.pk)
    for chunk in in_lists(record_pks):
        _outdate(connection, select(records.c.paper).where(records.c.pk.in_(chunk), has_contexts))
        quoting = select(links.c.key).where(links.c.record.in_(chunk), _HAS_CONTEXTS)
        _outdate(connection, select(paper_keys.c.paper).where(paper_keys.c.key.in_(quoting)))


def outdate_cited_as(connection: Connection, keys: Collection[int]) -> None:
    """Mark the results of papers that contexts name by these keys, whose holders have changed."""
    is_quoted = exists().where(links.c.key == paper_keys.c.key, _HAS_CONTEXTS)
    for chunk in in_lists(keys):
        holders = select(paper_keys.c.paper).where(paper_keys.c.key.in_(chunk))
        _outdate(connection, holders.where(is_quoted))


def _outdate(connection: Connection, paper_pks: Select[Any]) -> None:
    unmarked = select(results.c.paper).where(
        results.c.paper.in_(paper_pks.correlate(None)), ~IS_OUTDATED
    )
    connection.execute(insert(outdated).from_select(["paper"], unmarked))
