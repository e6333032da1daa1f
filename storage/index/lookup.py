"""Read the index."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, func, select

from citegraph.paper import Verdict
from storage.database import Database, in_lists
from storage.index.queue import change_count
from storage.schema import acronyms, entries, mentions, papers, search_keys

_MOST_SHARING = 2000
_ROWS_AT_ONCE = 50_000
_KEPT = ~mentions.c.is_rejected


class Found(NamedTuple):
    id: str
    title: str
    year: int | None
    key: str
    is_whole: bool
    phrase: str
    score: float
    verdict: Verdict | None


class Lookup:
    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> int:
        with self._database.reading() as connection:
            return change_count(connection, "index")

    def exists(self) -> bool:
        return bool(self._rows(select(entries.c.paper).limit(1)))

    def search(self, keys: Collection[str], most: int) -> list[Found]:
        """Papers with one of those concepts, then papers with a longer phrase that holds one."""
        columns = search_keys.c["key", "is_whole", "phrase", "score", "verdict"]
        query = (
            select(papers.c.id, papers.c.title, papers.c.year, *columns)
            .join_from(search_keys, papers)
            .where(search_keys.c.key.in_(keys))
            .order_by(search_keys.c.is_whole.desc(), search_keys.c.score.desc(), papers.c.id)
            .order_by(search_keys.c.key)
        )
        best: dict[str, Found] = {}
        for row in self._rows(query.limit(min(most * len(keys), 2**31))):
            best.setdefault(row.id, Found(*row))
        return list(best.values())[:most]

    def has(self, keys: Collection[str]) -> bool:
        return bool(
            self._rows(select(search_keys.c.key).where(search_keys.c.key.in_(keys)).limit(1))
        )

    def keys_from(self, start: str) -> list[str]:
        """The search keys that start so."""
        query = select(search_keys.c.key).where(search_keys.c.key.between(start, f"{start}\uffff"))
        return [
            row.key
            for row in self._rows(query.distinct().order_by(search_keys.c.key).limit(_MOST_SHARING))
        ]

    def by_authors(self, keys: Collection[str], most: int) -> Sequence[Any]:
        """The id, title and year of papers whose authors chose one of those concepts."""
        chosen = select(mentions.c.paper).where(mentions.c.concept.in_(keys))
        return self._newest(papers.c.pk.in_(chosen.where(mentions.c.is_authors, _KEPT)), most)

    def by_words(self, words: Sequence[str], most: int, *, is_open: bool) -> Sequence[Any]:
        """Likewise, of papers whose entry has all these whole words; the last may be open."""
        needles = [*(f" {word} " for word in words[:-1]), f" {words[-1]}{'' if is_open else ' '}"]
        holding = [entries.c.words.contains(one, autoescape=True) for one in needles]
        return self._newest(papers.c.pk.in_(select(entries.c.paper).where(*holding)), most)

    def unindexed_by_title(self, words: Sequence[str], most: int) -> Sequence[Any]:
        """Likewise, of papers with no entry yet."""
        holding = [papers.c.title.icontains(word, autoescape=True) for word in words]
        # Asked apart, the numbers come from an index, and no other paper's row is read.
        number = papers.alias().c.pk
        without = select(number).where(number.not_in(select(entries.c.paper)))
        return self._newest(and_(papers.c.pk.in_(without), *holding), most)

    def texts(self) -> Iterator[str]:
        """Every entry and every phrase: all that a search can find."""
        for column in (entries.c.words, mentions.c.phrase):
            with self._database.reading() as connection:
                yield from connection.execution_options(yield_per=_ROWS_AT_ONCE).scalars(
                    select(column)
                )

    def sharing(self, name: str) -> list[tuple[str, float, list[str]]]:
        """Each of a paper's keyphrases, with its score and the other papers that have it."""
        ours = select(mentions).join(papers).where(~mentions.c.is_authors, _KEPT)
        others = ours.with_only_columns(papers.c.id).where(papers.c.id != name)
        others = others.order_by(mentions.c.score.desc(), papers.c.id).limit(_MOST_SHARING)
        with self._database.reading() as connection:
            own = connection.execute(ours.where(papers.c.id == name).order_by(mentions.c.concept))
            return [
                (
                    row.phrase,
                    row.score,
                    list(connection.scalars(others.where(mentions.c.concept == row.concept))),
                )
                for row in own.all()
            ]

    def leading(self, limit: int) -> list[str]:
        """The concepts with the most weight among our keyphrases."""
        # Squares keep out what many papers list weakly, and one paper alone makes no topic.
        concept, weight = mentions.c.concept, mentions.c.score * mentions.c.score
        order = (func.sum(weight) - func.max(weight)).desc(), func.max(weight).desc(), concept
        query = select(concept).where(~mentions.c.is_authors, _KEPT).group_by(concept)
        return [row.concept for row in self._rows(query.order_by(*order).limit(limit))]

    def years(self, concepts: Sequence[str]) -> dict[str, Counter[int | None]]:
        return self._tally(concepts, papers.c.year, ~mentions.c.is_authors)

    def spellings(self, concepts: Sequence[str]) -> dict[str, Counter[str]]:
        """How many times each is written in each way."""
        return self._tally(concepts, mentions.c.phrase)

    def joined(self) -> list[str]:
        """The concepts that are written in more than one way."""
        query = select(mentions.c.concept).where(_KEPT).group_by(mentions.c.concept)
        differs = func.min(mentions.c.phrase) != func.max(mentions.c.phrase)
        return [row.concept for row in self._rows(query.having(differs))]

    def meanings(self, shorts: Collection[str] | None = None) -> dict[str, Counter[str]]:
        """Of the given acronyms, or of all: the long forms, and the papers that mean each."""
        columns = acronyms.c.short, acronyms.c.meaning
        query = select(*columns, func.count()).where(acronyms.c.meaning.is_not(None))
        query = query if shorts is None else query.where(acronyms.c.short.in_(shorts))
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for short, meaning, count in self._rows(query.group_by(*columns).order_by(*columns)):
            found[short][meaning] = count
        return found

    def mentions(self) -> Iterator[Sequence[Any]]:
        """Each kept mention's concept, paper number, `is_authors` and score, paged by concept."""
        query = select(*mentions.c["concept", "paper", "is_authors", "score"]).where(_KEPT)
        with self._database.reading() as connection:
            rows = connection.execution_options(yield_per=_ROWS_AT_ONCE).execute(
                query.order_by(mentions.c.concept)
            )
            yield from rows.partitions()

    def catalogue(self) -> Sequence[Any]:
        """Every paper's number, id, title and year, in order of id."""
        query = select(*papers.c["pk", "id", "title", "year"]).where(papers.c.has_text)
        return self._rows(query.order_by(papers.c.id))

    def _tally(
        self, concepts: Sequence[str], column: Any, *conditions: ColumnElement[bool]
    ) -> dict[str, Counter[Any]]:
        source = mentions.join(papers) if column.table is papers else mentions
        query = select(mentions.c.concept, column, func.count()).select_from(source)
        query = query.where(_KEPT, *conditions).group_by(mentions.c.concept, column)
        found: dict[str, Counter[Any]] = defaultdict(Counter)
        for some in in_lists(concepts):
            for concept, value, count in self._rows(query.where(mentions.c.concept.in_(some))):
                found[concept][value] = count
        return found

    def _newest(self, condition: ColumnElement[bool], most: int) -> Sequence[Any]:
        query = select(*papers.c["id", "title", "year"]).where(papers.c.has_text, condition)
        return self._rows(
            query.order_by(papers.c.year.desc().nulls_last(), papers.c.id).limit(most)
        )

    def _rows(self, query: Any) -> Sequence[Any]:
        with self._database.reading() as connection:
            return connection.execute(query).all()
