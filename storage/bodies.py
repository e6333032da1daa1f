"""Keep each body once, compressed, under its digest. Records and papers hold only its stub."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection, delete, exists, select

from citegraph.errors import StoreError
from citegraph.lines import storable
from citegraph.paper import Paper
from storage.database import in_lists, insert_rows
from storage.schema import bodies, past_records, records

_HOLDERS = (*records.c["body", "delivered_body"], *past_records.c["body", "delivered_body"])


def compressed(body: str) -> bytes:
    return zlib.compress(storable(body).encode())


def put(connection: Connection, by_digest: Mapping[str, bytes]) -> None:
    """Store those of the compressed bodies that are not stored yet."""
    for chunk in in_lists(by_digest):
        held = set(connection.scalars(select(bodies.c.digest).where(bodies.c.digest.in_(chunk))))
        rows = [(digest, by_digest[digest]) for digest in chunk if digest not in held]
        insert_rows(connection, bodies, rows)


def with_bodies(connection: Connection, papers: Sequence[Paper]) -> Iterator[Paper]:
    """Return the papers with their bodies in place of the stubs.

    The bodies are read now, but each is unpacked only when its paper's turn comes.
    """
    contents: dict[str, bytes] = {}
    for chunk in in_lists({paper.body_stub.digest for paper in papers if paper.body_stub}):
        contents.update(connection.execute(select(bodies).where(bodies.c.digest.in_(chunk))).all())
    return (_with_body(paper, contents) for paper in papers)


def with_openings(connection: Connection, papers: Sequence[Paper], length: int) -> list[Paper]:
    """Give each paper that has no abstract the first `length` characters of its body.

    No other body is read.
    """
    opened = list(papers)
    places = [place for place, paper in enumerate(papers) if not paper.abstract.strip()]
    whole = with_bodies(connection, [papers[place] for place in places])
    for place, paper in zip(places, whole, strict=True):
        opened[place] = replace(paper, body=paper.body[:length])
    return opened


def _with_body(paper: Paper, contents: Mapping[str, bytes]) -> Paper:
    if paper.body_stub is None:
        return paper
    try:
        body = zlib.decompress(contents[paper.body_stub.digest]).decode()
    except (KeyError, zlib.error):
        raise StoreError(
            f"the stored body of {paper.id} is damaged; restore a copy of the store"
        ) from None
    return replace(paper, body=body, body_stub=None)


def held_by(connection: Connection, record_pks: Collection[int]) -> set[str]:
    """Return the digests of the bodies that any version of these records has."""
    return {
        digest
        for number in (records.c.pk, past_records.c.record)
        for chunk in in_lists(record_pks)
        for row in connection.execute(
            select(*number.table.c["body", "delivered_body"]).where(number.in_(chunk))
        )
        for digest in row
        if digest
    }


def drop_unused(connection: Connection, digests: Iterable[str]) -> None:
    """Delete those of the bodies that no version of any record has."""
    # The indexes of those columns are partial, and serve only a query that says IS NOT NULL.
    unused = delete(bodies).where(
        *(~exists().where(column == bodies.c.digest, column.is_not(None)) for column in _HOLDERS)
    )
    for chunk in in_lists(digests):
        connection.execute(unused.where(bodies.c.digest.in_(chunk)))
