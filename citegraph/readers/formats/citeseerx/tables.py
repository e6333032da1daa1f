"""CiteSeerX's database tables, dumped as CSV or TSV with a header row, joined into papers.

A citation's `paperid` is the citing paper; the cited one is whichever has the same `cluster`.
"""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import PurePosixPath

from citegraph.identifiers import identifier, identifiers
from citegraph.paper import Context, Paper, Reference
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import clean_abstract, clean_keywords, clean_text, find_year
from citegraph.readers.files.archives import READ_FAILURES, describe
from citegraph.readers.files.rows import find_header, rows, whole_number
from citegraph.readers.formats.exports.records import split_authors

# For each table, the columns that tell it from the others, then the further ones that are read.
_TABLES = {
    "contexts": (("citationid", "context"), ()),
    "citegraph": (("citing", "cited", "firstcontext"), ()),
    "citations": (("id", "paperid", "cluster"), ("title", "authors", "year", "raw")),
    "keywords": (("paperid", "keyword"), ()),
    "authors": (("paperid", "name"), ("ord",)),
    "clusters": (("id", "incollection"), ("ctitle", "cauth", "cyear")),
    "papers": (("id", "cluster"), ("title", "abstract", "year", "venue")),
}
_INDEXES = {
    "contexts": "citationid",
    "citegraph": "citing",
    "citations": "paperid",
    "keywords": "paperid",
    "authors": "paperid",
    "clusters": "id",
    "papers": "id",
}
_NUMERIC_COLUMNS = frozenset({"id", "citationid", "cluster", "citing", "cited", "ord", "year"})
_NUMBER = re.compile(r"10\.1\.1\.\d+\.\d+")
_MYSQL_ESCAPE = re.compile(r"\\([nrt\\])")


def _table(header: Sequence[str]) -> str | None:
    keys = set(header)
    # An author's row has an id, a paper and a cluster as well.
    names = sorted(_TABLES, key=lambda name: name != "authors")
    table = next((name for name in names if keys.issuperset(_TABLES[name][0])), None)
    return None if table in ("keywords", "authors") and keys & {"title", "abstract"} else table


def _score(header: Sequence[str]) -> int:
    return int(_table(header) is not None)


def _recognises(source: Source) -> bool:
    header = find_header(source, _score)
    if header is None:
        return False
    table = _table(header.keys)
    first = dict(zip(header.keys, next(filter(any, header.sample), ()), strict=False))
    if table == "contexts":  # with the papers' ids beside it, it needs no join
        return not any(key.startswith(("citing", "cited")) for key in header.keys)
    if table == "citegraph":
        return first.get("citing", "0").strip().isdecimal()
    # Anyone's spreadsheet may have an id and a cluster.
    is_named = PurePosixPath(source.name).name.lower().startswith(f"{table}.")
    has_number = any(_NUMBER.fullmatch(cell.strip()) for cell in first.values())
    return has_number or table in ("keywords", "clusters") or (is_named and _is_dump(header.keys))


def _is_dump(header: Sequence[str]) -> bool:
    return "paperid" in header or "title" not in header or "ncites" in header


def _read_together(sources: Sequence[Source], options: ReadOptions) -> Iterator[Paper | Problem]:
    # With no name, SQLite keeps the database in a temporary file and only its cache in memory.
    with closing(sqlite3.connect("")) as database:
        database.row_factory = sqlite3.Row
        for table, (telling, further) in _TABLES.items():
            database.execute(f"CREATE TABLE {table} (file, line, {', '.join(telling + further)})")
        for number, source in enumerate(sources):
            try:
                yield from _load(database, source, number)
            except READ_FAILURES as error:
                yield Problem(source.name, describe(error))
        for table, column in _INDEXES.items():
            database.execute(f"CREATE INDEX {table}_index ON {table} ({column})")
        yield from _papers(database, sources)
        yield from _fragments(database)
        yield from _unjoined(database, sources)


def _load(database: sqlite3.Connection, source: Source, number: int) -> Iterator[Problem]:
    header = find_header(source, _score)
    table = _table(header.keys) if header else None
    if header is None or table is None:
        yield Problem(source.name, "its header row does not name the columns of a CiteSeerX table")
        return
    columns = _TABLES[table][0] + _TABLES[table][1]
    insert = f"INSERT INTO {table} VALUES (?, ?{', ?' * len(columns)})"
    for row in rows(source, _score):
        if isinstance(row, Problem):
            yield row
        elif _INDEXES[table] not in row.cells:
            yield Problem(source.name, f"the row has no {_INDEXES[table]}", row.line)
        else:
            cells = [_cell(row.cells.get(column, ""), column, header.layout) for column in columns]
            database.execute(insert, (number, row.line, *cells))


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
    """What belongs to papers that are not in these files, and may be in the store."""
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
            named = (Context(item.text, cited[item.reference or 0]) for item in contexts)
            yield Paper(id=name, keyphrases=keywords, citing_contexts=tuple(named))


def _unjoined(database: sqlite3.Connection, sources: Sequence[Source]) -> Iterator[Problem]:
    joins = (
        ("contexts", "citationid", "citations"),
        ("authors", "paperid", "papers"),
    )
    for table, column, other in joins:
        query = f"""SELECT file, min(line), count(*) FROM {table}
            WHERE {column} NOT IN (SELECT id FROM {other}) GROUP BY file"""
        for file, line, count in database.execute(query):
            cause = (
                f"the {column} of {count} row{'s' * (count > 1)} is not in the {other} table; "
                "give CiteSeerX's tables in one command"
            )
            yield Problem(sources[file].name, cause, line)


def _keywords(database: sqlite3.Connection, paper_id: str) -> tuple[str, ...]:
    query = "SELECT keyword FROM keywords WHERE paperid = ? ORDER BY rowid"
    return clean_keywords(keyword for (keyword,) in database.execute(query, (paper_id,)))


def _citations(
    database: sqlite3.Connection, paper_id: str, cluster: str
) -> tuple[list[Reference], list[Context]]:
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
