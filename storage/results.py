"""Saved results, as the method gave them. Decisions are laid over them when they are read."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, select

from storage.database import Database, insert_rows
from storage.index.queue import enqueue
from storage.schema import papers, results


class Saved(NamedTuple):
    id: str
    signature: str
    line: str


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def exist(self) -> bool:
        with self._database.reading() as connection:
            return connection.scalar(select(results.c.paper).limit(1)) is not None

    def saved(self, names: Sequence[str]) -> dict[str, tuple[str, str]]:
        """The signature and the line of each of these papers that has a result."""
        query = select(papers.c.id, results.c.signature, results.c.line).join_from(papers, results)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(papers.c.id.in_(names)))
            return {name: (signature, line) for name, signature, line in rows}

    def save(self, batch: Sequence[Saved]) -> None:
        with self._database.writing() as connection:
            query = select(papers.c.id, papers.c.pk).where(
                papers.c.id.in_([one.id for one in batch])
            )
            pks = dict(connection.execute(query).all())
            batch = [one for one in batch if one.id in pks]  # the rest were removed meanwhile
            connection.execute(delete(results).where(results.c.paper.in_(pks.values())))
            insert_rows(
                connection, results, [(pks[one.id], one.signature, one.line) for one in batch]
            )
            enqueue(connection, pks.values())
