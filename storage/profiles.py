"""Each paper's entry in the network method's index, as bytes. A changed paper loses its own."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, and_, delete, func, select

from citegraph.paper import Paper
from storage import loading
from storage.database import Database, insert_rows
from storage.schema import papers, profiles, records

_PAGE_SIZE = 1000
Mark = tuple[Any, ...]
"""A paper's number, and enough to tell whether it has changed since."""
_LATEST = (
    select(func.max(records.c.ingested)).where(records.c.paper == papers.c.pk).scalar_subquery()
)
_MARKED = select(papers.c.pk, papers.c.fields, _LATEST)


class Profiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> tuple[Any, ...]:
        """Changes whenever the papers or their profiles do."""
        with self._database.reading() as connection:
            return _state(connection)

    def count(self) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(func.count()).select_from(profiles)) or 0

    def lacking(self, model: str) -> Iterator[list[tuple[Mark, Paper]]]:
        """Pages of the papers that have no profile by this model, with their own contexts only."""
        has_one = and_(profiles.c.paper == papers.c.pk, profiles.c.model == model)
        query = _MARKED.where(papers.c.has_text, ~select(1).where(has_one).exists())
        after = 0
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(
                    query.where(papers.c.pk > after).order_by(papers.c.pk).limit(_PAGE_SIZE)
                ).all()
                page = list(
                    zip(map(tuple, rows), loading.load(connection, rows, told=False), strict=True)
                )
            if not page:
                return
            yield page
            after = rows[-1].pk

    def save(self, model: str, contents: Sequence[tuple[Mark, bytes]]) -> None:
        owners, made = [mark[0] for mark, _ in contents], time.time_ns() // 1000
        with self._database.writing() as connection:
            current = set(map(tuple, connection.execute(_MARKED.where(papers.c.pk.in_(owners)))))
            connection.execute(delete(profiles).where(profiles.c.paper.in_(owners)))
            rows = [
                (mark[0], model, made, content) for mark, content in contents if mark in current
            ]
            insert_rows(connection, profiles, rows)

    def contents(self, model: str) -> tuple[tuple[Any, ...], list[bytes]]:
        with self._database.reading() as connection:
            query = select(profiles.c.content).where(profiles.c.model == model)
            return _state(connection), list(connection.scalars(query))


def _state(connection: Connection) -> tuple[Any, ...]:
    queries = (
        select(func.count()).select_from(papers),
        select(func.max(records.c.pk)),
        select(func.count()).select_from(profiles),
        select(func.max(profiles.c.made)),
    )
    return tuple(map(connection.scalar, queries))
