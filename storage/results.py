"""Saved results, and the index that finds papers by keyphrase. Keys come here ready-stemmed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import delete, func, select

from citegraph.lines import storable
from storage.database import Database, in_lists, insert_rows
from storage.rows import Rows
from storage.schema import papers, results, search_keys

_PAGE_SIZE = 1000
_MOST_SHARING = 2000


class SearchKey(NamedTuple):
    key: str
    is_whole: bool
    phrase: str
    score: float


class Saved(NamedTuple):
    id: str
    signature: str
    line: str
    keys: Sequence[SearchKey]


class Hit(NamedTuple):
    id: str
    title: str
    year: int | None
    phrase: str
    score: float


class Topic(NamedTuple):
    phrase: str
    papers: int
    by_year: dict[int, int]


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
            for table in (results, search_keys):
                connection.execute(delete(table).where(table.c.paper.in_(pks.values())))
            insert_rows(
                connection, results, [(pks[one.id], one.signature, one.line) for one in batch]
            )
            keys: Rows = [
                (key, pks[one.id], is_whole, storable(phrase), score)
                for one in batch
                for key, is_whole, phrase, score in one.keys
            ]
            insert_rows(connection, search_keys, keys)

    def lines(self) -> Iterator[str]:
        query = select(papers.c.id, results.c.line).join_from(papers, results).order_by(papers.c.id)
        after = ""
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query.where(papers.c.id > after).limit(_PAGE_SIZE)).all()
            if not rows:
                return
            yield from (row.line for row in rows)
            after = rows[-1].id

    def search(self, key: str, *, limit: int, offset: int = 0) -> list[Hit]:
        """Papers with that keyphrase, then papers with a longer one that holds it."""
        query = (
            select(
                papers.c.id,
                papers.c.title,
                papers.c.year,
                search_keys.c.phrase,
                search_keys.c.score,
            )
            .join_from(search_keys, papers)
            .where(search_keys.c.key == key)
            .order_by(search_keys.c.is_whole.desc(), search_keys.c.score.desc(), papers.c.id)
        )
        with self._database.reading() as connection:
            return [Hit(*row) for row in connection.execute(query.limit(limit).offset(offset))]

    def sharing(self, name: str) -> list[tuple[str, float, list[str]]]:
        """Each of a paper's keyphrases, with its score and the other papers that have it."""
        keys = select(search_keys).join(papers).where(search_keys.c.is_whole)
        others = keys.with_only_columns(papers.c.id).where(papers.c.id != name)
        others = others.order_by(search_keys.c.score.desc(), papers.c.id).limit(_MOST_SHARING)
        with self._database.reading() as connection:
            own = connection.execute(
                keys.where(papers.c.id == name).order_by(search_keys.c.key)
            ).all()
            return [
                (
                    row.phrase,
                    row.score,
                    list(connection.scalars(others.where(search_keys.c.key == row.key))),
                )
                for row in own
            ]

    def leading(self, limit: int) -> list[Topic]:
        """The keyphrases with the most weight in the collection, each in its commonest spelling."""
        key, whole = search_keys.c.key, search_keys.c.is_whole
        # Squares keep out what many papers list weakly, and one paper alone makes no topic.
        weight = search_keys.c.score * search_keys.c.score
        order = (func.sum(weight) - func.max(weight)).desc(), func.max(weight).desc(), key
        query = select(key).where(whole).group_by(key).order_by(*order)
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        years: dict[str, Counter[int]] = defaultdict(Counter)
        with self._database.reading() as connection:
            keys = list(connection.scalars(query.limit(limit)))
            columns = key, search_keys.c.phrase, papers.c.year
            detail = (
                select(*columns, func.count()).join_from(search_keys, papers).group_by(*columns)
            )
            for some in in_lists(keys):
                for stems, phrase, year, count in connection.execute(
                    detail.where(whole, key.in_(some))
                ):
                    spellings[stems][phrase] += count
                    if year is not None:
                        years[stems][year] += count
        return [
            Topic(
                max(spellings[stems].items(), key=lambda item: item[::-1])[0],
                spellings[stems].total(),
                dict(sorted(years[stems].items())),
            )
            for stems in sorted(keys, key=lambda stems: -spellings[stems].total())
        ]
