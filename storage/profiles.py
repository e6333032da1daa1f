"""Keep each paper's profile, its entry in the network method's index, as bytes.

A paper that changes loses its profile.
"""

import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, and_, delete, func, select

from citegraph.paper import Paper
from storage import loading
from storage.bodies import with_openings
from storage.database import Database, insert_rows
from storage.rows import paper_from_fields
from storage.schema import papers, profiles, records

_PAGE_SIZE = 1000
_LATEST = (
    select(func.max(records.c.ingested)).where(records.c.paper == papers.c.pk).scalar_subquery()
)
_MARKED = select(papers.c.pk, papers.c.fields, _LATEST)


class Mark(NamedTuple):
    """A paper's number, and enough to tell whether the paper has changed since."""

    pk: int
    fields: str
    last_ingested: int | None


class Profiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> tuple[Any, ...]:
        """Return a value that changes whenever the papers or their profiles do."""
        with self._database.reading() as connection:
            return _state(connection)

    def count(self) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(func.count()).select_from(profiles)) or 0

    def lacking(self, model: str, opening_length: int) -> Iterator[list[tuple[Mark, Paper]]]:
        """Yield pages of the papers that have no profile by this model.

        They come without the contexts that other papers hold about them. One with no abstract
        has the opening of its body, and no other has a body.
        """
        is_its_profile = and_(profiles.c.paper == papers.c.pk, profiles.c.model == model)
        query = _MARKED.where(papers.c.has_text, ~select(1).where(is_its_profile).exists())
        after = 0
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(
                    query.where(papers.c.pk > after).order_by(papers.c.pk).limit(_PAGE_SIZE)
                ).all()
                loaded = loading.load(connection, rows, from_others=False)
                loaded = with_openings(connection, loaded, opening_length)
                page = list(zip(map(Mark._make, rows), loaded, strict=True))
            if not page:
                return
            yield page
            after = rows[-1].pk

    def made_from_bodies(self) -> list[Paper]:
        """Return the papers whose body stands in for an abstract, but without reading it."""
        with_body = select(records.c.paper).where(records.c.body.is_not(None))
        query = select(papers.c.pk, papers.c.fields).where(papers.c.pk.in_(with_body))
        with self._database.reading() as connection:
            rows = [
                row
                for row in connection.execute(query)
                if not paper_from_fields(row.fields).abstract.strip()
            ]
            pages = (rows[start : start + _PAGE_SIZE] for start in range(0, len(rows), _PAGE_SIZE))
            return [
                paper
                for page in pages
                for paper in loading.load(connection, page, from_others=False)
            ]

    def save(self, model: str, contents: Sequence[tuple[Mark, bytes]]) -> None:
        """Store the profiles, except those of papers that have changed since they were read."""
        paper_pks = [mark.pk for mark, _ in contents]
        made = time.time_ns() // 1000
        with self._database.writing() as connection:
            current = set(
                map(Mark._make, connection.execute(_MARKED.where(papers.c.pk.in_(paper_pks))))
            )
            connection.execute(delete(profiles).where(profiles.c.paper.in_(paper_pks)))
            rows = [
                (mark.pk, model, made, content) for mark, content in contents if mark in current
            ]
            insert_rows(connection, profiles, rows)

    def contents(self, model: str) -> tuple[tuple[Any, ...], list[bytes]]:
        """Return the `state` and every profile by this model, from one snapshot."""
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
