"""Join CiteSeerX's database tables, dumped as CSV or TSV with a header row, into papers.

A citation's `paperid` is the citing paper; the cited one is whichever has the same `cluster`.
"""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import PurePosixPath
from typing import NamedTuple

from citegraph.identifiers import identifier, identifiers
from citegraph.paper import Context, Paper, Reference
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_abstract, clean_keywords, clean_text, find_year
from citegraph.readers.files.archives import READ_FAILURES, describe
from citegraph.readers.files.rows import find_header, rows, whole_number
from citegraph.readers.formats.exports.records import split_authors


class _Table(NamedTuple):
    """`telling` columns tell a table from the others, and `further` ones are read as well."""

    join_column: str
    telling: tuple[str, ...]
    further: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.telling + self.further


_TABLES = {
    "contexts": _Table("citationid", ("citationid", "context")),
    "citegraph": _Table("citing", ("citing", "cited", "firstcontext")),
    "citations": _Table(
        "paperid", ("id", "paperid", "cluster"), ("title", "authors", "year", "raw")
    ),
    "keywords": _Table("paperid", ("paperid", "keyword")),
    "authors": _Table("paperid", ("paperid", "name"), ("ord",)),
    "clusters": _Table("id", ("id", "incollection"), ("ctitle", "cauth", "cyear")),
    "papers": _Table("id", ("id", "cluster"), ("title", "abstract", "year", "venue")),
}
_NUMERIC_COLUMNS = frozenset({"id", "citationid", "cluster", "citing", "cited", "ord", "year"})
_PAPER_ID = re.compile(r"10\.1\.1\.\d+\.\d+")
_MYSQL_ESCAPE = re.compile(r"\\([nrt\\])")


def _table_name(header: Sequence[str]) -> str | None:
    keys = set(header)
    # An author's row has an id, a paper and a cluster as well.
    names = sorted(_TABLES, key=lambda name: name != "authors")
    table = next((name for name in names if keys.issuperset(_TABLES[name].telling)), None)
    return None if table in ("keywords", "authors") and keys & {"title", "abstract"} else table


def _score(header: Sequence[str]) -> int:
    return int(_table_name(header) is not None)


def _recognises(source: Source) -> bool:
    header = find_header(source, _score)
    if header is None:
        return False
    table = _table_name(header.keys)
    first_row = dict(zip(header.keys, next(filter(any, header.sample), ()), strict=False))
    if table == "contexts":  # with the papers' ids beside it, it needs no join
        return not any(key.startswith(("citing", "cited")) for key in header.keys)
    if table == "citegraph":
        return first_row.get("citing", "0").strip().isdecimal()
    # Anyone's spreadsheet may have an id and a cluster.
    is_named = PurePosixPath(source.name).name.lower().startswith(f"{table}.")
    has_paper_id = any(_PAPER_ID.fullmatch(cell.strip()) for cell in first_row.values())
    return has_paper_id or table in ("keywords", "clusters") or (is_named and _is_dump(header.keys))


def _is_dump(header: Sequence[str]) -> bool:
    return "paperid" in header or "title" not in header or "ncites" in header


def _read_together(sources: Sequence[Source], options: ReadOptions) -> Iterator[Paper | Problem]:
    # With no name, SQLite keeps the database in a temporary file and only its cache in memory.
    with closing(sqlite3.connect("")) as database:
        database.row_factory = sqlite3.Row
        for name, table in _TABLES.items():
            database.execute(f"CREATE TABLE {name} (file, line, {', '.join(table.columns)})")
        for file_number, source in enumerate(sources):
            try:
                yield from _load(database, source, file_number)
            except READ_FAILURES as error:
                yield Problem(source.name, describe(error))
        for name, table in _TABLES.items():
            database.execute(f"CREATE INDEX {name}_index ON {name} ({table.join_column})")
        yield from _papers(database, sources)
        yield from _fragments(database)
        yield from _unjoined(database, sources)


def _load(database: sqlite3.Connection, source: Source, file_number: int) -> Iterator[Problem]:
    """Insert a file's rows into their table, and yield the problems met on the way."""
    header = find_header(source, _score)
    table = _table_name(header.keys) if header else None
    if header is None or table is None:
        yield Problem(source.name, "its header row does not name the columns of a CiteSeerX table")
        return
    columns = _TABLES[table].columns
    join_column = _TABLES[table].join_column
    insert = f"INSERT INTO {table} VALUES (?, ?{', ?' * len(columns)})"
    for row in rows(source, _score):
        if isinstance(row, Problem):
            yield row
        elif join_column not in row.cells:
            yield Problem(source.name, f"the row has no {join_column}", row.line)
        else:
            cells = [_cell(row.cells.get(column, ""), column, header.layout) for column in columns]
            database.execute(insert, (file_number, row.line, *cells))


def _cell(text: str, column: str, delimiter: str) -> str:
    if column in _NUMERIC_COLUMNS:
        return whole_number(text)
    if delimiter == "\t" and "\\" in text:  # as the mysql client writes line breaks and tabs
        return _MYSQL_ESCAPE.sub(lambda match: "\\" if match[1] == "\\" else " ", text)
    return text


def _papers(database: sqlite3.Connection, sources: Sequence[Source]) -> Iterator[Paper | Problem]:
    # The graph database has a second papers table, with only ids and clusters.
    query = """
        SELECT id, min(file) AS file, min(line) AS line, max(cluster) AS cluster,
            max(title) AS title, max(abstract) AS abstract, max(year) AS year, max(venue) AS venue
        FROM papers GROUP BY id ORDER BY min(rowid)"""
    for row in database.execute(query):
        references, contexts = _citations(database, row["id"], row["cluster"])
        authors = database.execute(
            "SELECT name FROM authors WHERE paperid = ? ORDER BY CAST(ord AS INTEGER), rowid",
            (row["id"],),
        )
        paper = Paper(
            id=row["id"],
            title=clean_text(row["title"]),
            abstract=clean_abstract(row["abstract"]),
            year=find_year(row["year"]),
            venue=clean_text(row["venue"]) or None,
            authors=tuple(filter(None, (clean_text(name) for (name,) in authors))),
            keyphrases=_keywords(database, row["id"]),
            ids=identifiers(cluster=row["cluster"]),
            references=tuple(references),
            citing_contexts=tuple(contexts),
        )
        yield paper if paper.has_text else Problem(sources[row["file"]].name, NO_TEXT, row["line"])


def _fragments(database: sqlite3.Connection) -> Iterator[Paper]:
    """Yield what belongs to papers that are not in these files, and may be in the store."""
    query = """
        SELECT paperid, '' FROM (SELECT paperid FROM citations UNION SELECT paperid FROM keywords)
            WHERE paperid NOT IN (SELECT id FROM papers)
        UNION ALL SELECT DISTINCT '', citing FROM citegraph
            WHERE citing NOT IN (SELECT cluster FROM papers)"""
    for paper_id, cluster in database.execute(query):
        references, contexts = _citations(database, paper_id, cluster)
        cited = [next(iter(reference.ids), None) for reference in references]
        name = paper_id or identifier("cluster", cluster)
        keywords = _keywords(database, paper_id)
        if name and (contexts or keywords):
            with_cited_ids = (
                Context(context.text, cited[context.reference or 0]) for context in contexts
            )
            yield Paper(id=name, keyphrases=keywords, citing_contexts=tuple(with_cited_ids))


def _unjoined(database: sqlite3.Connection, sources: Sequence[Source]) -> Iterator[Problem]:
    """Yield a problem for the rows that refer to a row which no file has."""
    joins = (
        ("contexts", "citationid", "citations"),
        ("authors", "paperid", "papers"),
    )
    for table, column, parent_table in joins:
        query = f"""SELECT file, min(line), count(*) FROM {table}
            WHERE {column} NOT IN (SELECT id FROM {parent_table}) GROUP BY file"""
        for file, line, count in database.execute(query):
            noun = "rows" if count > 1 else "row"
            cause = (
                f"the {column} of {count} {noun} is not in the {parent_table} table; "
                "give CiteSeerX's tables in one command"
            )
            yield Problem(sources[file].name, cause, line)


def _keywords(database: sqlite3.Connection, paper_id: str) -> tuple[str, ...]:
    query = "SELECT keyword FROM keywords WHERE paperid = ? ORDER BY rowid"
    return clean_keywords(keyword for (keyword,) in database.execute(query, (paper_id,)))


def _citations(
    database: sqlite3.Connection, paper_id: str, cluster: str
) -> tuple[list[Reference], list[Context]]:
    """Return a paper's references and contexts, from its citations and the citation graph."""
    references: list[Reference] = []
    contexts: list[Context] = []
    query = "SELECT * FROM citations WHERE paperid = ? GROUP BY id ORDER BY min(rowid)"
    for row in database.execute(query, (paper_id,)):
        passages = "SELECT context FROM contexts WHERE citationid = ? ORDER BY rowid"
        texts = (clean_text(text) for (text,) in database.execute(passages, (row["id"],)))
        contexts += [Context(text, reference=len(references)) for text in texts if text]
        references.append(_reference(row))
    if not identifier("cluster", cluster):
        return references, contexts

    # The graph repeats each citation's first context, so it only fills the gaps.
    indices = {reference.ids: index for index, reference in enumerate(references)}
    with_context = {references[context.reference or 0].ids for context in contexts}
    query = """
        SELECT cited AS cluster, firstcontext, ctitle AS title, cauth AS authors, cyear AS year,
            '' AS raw
        FROM citegraph LEFT JOIN clusters ON clusters.id = cited
        WHERE citing = ? ORDER BY citegraph.rowid"""
    for row in database.execute(query, (cluster,)):
        reference = _reference(row)
        if reference.ids not in indices:
            indices[reference.ids] = len(references)
            references.append(reference)
        if reference.ids not in with_context and (text := clean_text(row["firstcontext"])):
            contexts.append(Context(text, reference=indices[reference.ids]))
    return references, contexts


def _reference(row: sqlite3.Row) -> Reference:
    return Reference(
        title=clean_text(row["title"]),
        authors=tuple(split_authors(row["authors"] or "")),
        year=find_year(row["year"]),
        ids=identifiers(cluster=row["cluster"]),
        raw=clean_text(row["raw"]),
    )


READER = Reader("citeseerx-tables", _recognises, read_together=_read_together)
