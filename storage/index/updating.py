"""Work off the index's queues. Each page is read and written in one transaction."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from citegraph.lines import storable
from citegraph.paper import Paper, Verdict
from storage.database import Database, in_lists, insert_rows
from storage.index.queue import enqueue, note_change
from storage.loading import load_bare
from storage.rows import Rows
from storage.schema import (
    acronyms,
    entries,
    mentions,
    papers,
    results,
    search_keys,
    unindexed,
    unsettled,
)

_PAPERS_AT_ONCE = 1500
_ACRONYMS_AT_ONCE = 1000


class SearchKey(NamedTuple):
    key: str
    is_whole: bool
    phrase: str
    score: float
    verdict: Verdict | None = None


class Mention(NamedTuple):
    concept: str
    is_authors: bool
    phrase: str
    score: float
    is_rejected: bool


class Acronym(NamedTuple):
    definition: str | None
    meaning: str | None


class Stale(NamedTuple):
    """A paper without references and contexts, its result line, and its former acronyms."""

    paper: Paper
    line: str | None
    acronyms: Mapping[str, Acronym]


class Entry(NamedTuple):
    keys: Sequence[SearchKey]
    mentions: Sequence[Mention]
    acronyms: Mapping[str, Acronym]
    words: str


Describe = Callable[[Sequence[Stale]], Sequence[Entry]]
Load = Callable[[Sequence[int]], Sequence[str]]
"""Gives the title and abstract of each paper."""
Settle = Callable[[str, Mapping[int, str | None], Load], Mapping[int, str | None]]
"""Gets an acronym, and each of its papers' definition; gives each one's meaning."""


class Updating:
    def __init__(self, database: Database) -> None:
        self._database = database

    def waiting(self) -> tuple[bool, bool]:
        """Whether any papers do, and whether any acronyms do."""
        with self._database.reading() as connection:
            first = (connection.scalar(select(one).limit(1)) for one in (unindexed, unsettled))
            return next(first) is not None, next(first) is not None

    def index_page(self, describe: Describe) -> None:
        with self._database.writing() as connection:
            owners = list(connection.scalars(select(unindexed.c.paper).limit(_PAPERS_AT_ONCE)))
            query = select(papers.c.pk, papers.c.fields, results.c.line).outerjoin(results)
            rows = connection.execute(query.where(papers.c.pk.in_(owners), papers.c.has_text)).all()
            loaded = zip(rows, load_bare(connection, rows), strict=True)
            known: dict[int, dict[str, Acronym]] = defaultdict(dict)
            for short, paper, *rest in connection.execute(
                select(acronyms).where(acronyms.c.paper.in_(owners))
            ):
                known[paper][short] = Acronym(*rest)
            stale = [Stale(paper, row.line, known[row.pk]) for row, paper in loaded]
            new = describe(stale)
            described = {row.pk: one for row, one in zip(rows, new, strict=True)}
            _replace(connection, owners, described)
            _unsettle(
                connection,
                {
                    short
                    for pk, one in described.items()
                    for short in one.acronyms.keys() | known[pk].keys()
                    if one.acronyms.get(short) != known[pk].get(short)
                },
            )
            note_change(connection, "index")

    def settle_page(self, settle: Settle) -> None:
        with self._database.writing() as connection:

            def load(owners: Sequence[int]) -> list[str]:
                query = select(papers.c.pk, papers.c.fields).where(papers.c.pk.in_(owners))
                fields = dict(connection.execute(query).all())
                lines = (json.loads(fields[owner]) for owner in owners)
                return [f"{one['title']} {one['abstract']}" for one in lines]

            shorts = list(connection.scalars(select(unsettled.c.short).limit(_ACRONYMS_AT_ONCE)))
            uses: dict[str, dict[int, Acronym]] = defaultdict(dict)
            query = select(acronyms).where(acronyms.c.short.in_(shorts))
            for short, paper, *rest in connection.execute(query.order_by(*acronyms.primary_key)):
                uses[short][paper] = Acronym(*rest)
            for short, own in uses.items():
                moved = defaultdict(list)
                definitions = {paper: one.definition for paper, one in own.items()}
                for paper, meaning in settle(short, definitions, load).items():
                    if meaning != own[paper].meaning:
                        moved[meaning].append(paper)
                for meaning, owners in moved.items():
                    for some in in_lists(owners):
                        these = acronyms.c.short == short, acronyms.c.paper.in_(some)
                        connection.execute(update(acronyms).where(*these).values(meaning=meaning))
                    enqueue(connection, owners)
            connection.execute(delete(unsettled).where(unsettled.c.short.in_(shorts)))


def _replace(connection: Connection, owners: list[int], described: dict[int, Entry]) -> None:
    for table in (search_keys, mentions, acronyms, entries, unindexed):
        connection.execute(delete(table).where(table.c.paper.in_(owners)))
    keys: Rows = []
    said: Rows = []
    shorts: Rows = []
    for pk, entry in described.items():
        keys += [(key, pk, whole, storable(text), *rest) for key, whole, text, *rest in entry.keys]
        said += [(key, pk, own, storable(text), *rest) for key, own, text, *rest in entry.mentions]
        shorts += [(short, pk, *one) for short, one in entry.acronyms.items()]
    words: Rows = [(pk, entry.words) for pk, entry in described.items()]
    for table, rows in (
        (search_keys, keys),
        (mentions, said),
        (acronyms, shorts),
        (entries, words),
    ):
        insert_rows(connection, table, sorted(rows, key=itemgetter(0)))


def _unsettle(connection: Connection, shorts: set[str]) -> None:
    for some in in_lists(shorts):
        connection.execute(delete(unsettled).where(unsettled.c.short.in_(some)))
        insert_rows(connection, unsettled, [(short,) for short in some])
