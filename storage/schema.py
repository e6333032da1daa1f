"""The tables. A change here needs a migration under `migrations/versions` and a new `REVISION`."""

import hashlib
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

REVISION = "0008"
NO_SLOT = -1

metadata = MetaData()
# Byte order, so that both databases list papers alike.
_Name = Text().with_variant(Text(collation="C"), "postgresql")


def _owner(table: str, **options: Any) -> Column[int]:
    """Make a column that names a row of another table. Deleting that row deletes this one too."""
    key = ForeignKey(f"{table}s.pk", ondelete="CASCADE")
    return Column(table, Integer, key, nullable=False, **options)


def _index_where_filled(table: Table, *names: str) -> None:
    """Index each of these columns, which are null in most rows, without those rows."""
    for name in names:
        column = table.c[name]
        is_filled = column.is_not(None)
        Index(f"ix_{table.name}_{name}", column, sqlite_where=is_filled, postgresql_where=is_filled)


# Each row is the merge of a paper's records. A row with no text holds fragments, such as contexts,
# until their paper comes.
papers = Table(
    "papers",
    metadata,
    Column("pk", Integer, primary_key=True, autoincrement=False),
    Column("id", _Name, nullable=False, unique=True),
    Column("title", Text, nullable=False),
    Column("year", Integer),
    Column("has_text", Boolean, nullable=False),
    Column("has_keyphrases", Boolean, nullable=False),
    Column("fields", Text, nullable=False),  # a paper line, less body, references and contexts
)

# Each identifier and title key of a paper, as `key_number` gives it.
paper_keys = Table(
    "paper_keys",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    _owner("paper", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# What each source said, kept so that merging can be redone whatever the order of ingest.
# A record keeps its `pk` through all its versions.
records = Table(
    "records",
    metadata,
    Column("pk", Integer, primary_key=True, autoincrement=False),
    _owner("paper", index=True),
    Column("version_key", BigInteger, nullable=False, unique=True),
    Column("digest", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("cites", Boolean, nullable=False),  # whether its references and citing contexts count
    Column("reference_count", Integer, nullable=False),
    Column("citing_count", Integer, nullable=False),
    Column("linked_count", Integer, nullable=False),
    Column("fields", Text, nullable=False),
    Column("file", Text),  # as it was last named to `ingest`
    Column("source", BigInteger, index=True),  # its file's full path; null in stores of 0.1.0
    Column("shared_key", BigInteger),  # its true version key, if another paper's record had it
    Column("ingested", BigInteger),  # when its ingest began, in microseconds since 1970
    Column("corrections", Text),  # part of a paper line
    Column("side", Text),  # of a split
    Column("arrived", BigInteger),  # when a person last gave it again, if after `ingested`
    Column("delivered", Text),  # its file's paper line, where it keeps more of an earlier version
    Column("correction_times", Text),  # JSON, by field
    Column("body", Text),  # the digest of the body that `fields` names
    Column("delivered_body", Text),  # and of the one that `delivered` names
)
_index_where_filled(records, "shared_key", "body", "delivered_body")

# Each body once, however many records and versions have it. Their `fields` hold its stub.
bodies = Table(
    "bodies",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),  # UTF-8, compressed with zlib
)

# The full path that a `source` of `records` stands for, if the file is a PDF or another document.
paths = Table(
    "paths",
    metadata,
    Column("source", BigInteger, primary_key=True, autoincrement=False),
    Column("path", Text, nullable=False),
)

# Each record's references. The slots below `NO_SLOT` hold its `cited_by`.
references = Table(
    "cited_works",
    metadata,
    _owner("record", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("fields", Text, nullable=False),
)

# A slot is a paper that a record points at: its references in order, then the ids that its
# contexts name. Slots are resolved when read, so a paper that comes later is found too.
links = Table(
    "links",
    metadata,
    _owner("record", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("is_cited", Boolean, nullable=False),  # the other paper cites this one
    Column("key", BigInteger, nullable=False, index=True),
    sqlite_with_rowid=False,
)

contexts = Table(
    "contexts",
    metadata,
    _owner("record", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("is_cited", Boolean, nullable=False),
    Column("paper_id", Text),
    Column("section", Text),
    Column("text", Text, nullable=False),
    Column("title", Text),  # of the citing paper, which may not be stored
    Column("year", Integer),
)

# Each ingest, upload and fetch. Its `stamp` is the `ingested` of the records that it brought.
imports = Table(
    "imports",
    metadata,
    Column("pk", Integer, primary_key=True, autoincrement=False),
    Column("stamp", BigInteger, nullable=False),
    Column("state", Text, nullable=False),
    Column("size", Integer, nullable=False),  # its deliveries and withdrawals
    Column("summary", Text, nullable=False),  # JSON, as is `files`
    Column("job", Integer),
    Column("files", Text),  # those that it read to their end
)

# Each record that an import brought, new or not.
deliveries = Table(
    "deliveries",
    metadata,
    Column("stamp", BigInteger, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("record", Integer, nullable=False, index=True),
    Column("digest", Text, nullable=False),  # which tells the version
    Column("file", Text),
    Column("source", BigInteger),
    Column("before", Text),  # JSON: the `file`, `source` and `arrived` that it overwrote
    sqlite_with_rowid=False,
)

# Each record that an import said its producer had deleted, stored or not.
withdrawals = Table(
    "withdrawals",
    metadata,
    Column("stamp", BigInteger, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("format", Text, nullable=False),
    Column("key", Text, nullable=False),
)

# The versions that imports replaced or took away. Unexplained columns are those of `records`.
past_records = Table(
    "past_records",
    metadata,
    Column("pk", Integer, primary_key=True, autoincrement=False),
    Column("record", Integer, nullable=False, index=True),
    Column("retired", BigInteger, nullable=False, index=True),  # the stamp of that import
    Column("version_key", BigInteger, nullable=False, index=True),
    Column("digest", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("line", Text, nullable=False),  # a paper line, with references and contexts
    Column("file", Text),
    Column("source", BigInteger, index=True),
    Column("ingested", BigInteger),
    Column("corrections", Text),
    Column("side", Text),
    Column("arrived", BigInteger),
    Column("delivered", Text),
    Column("correction_times", Text),
    Column("body", Text),
    Column("delivered_body", Text),
)
_index_where_filled(past_records, "body", "delivered_body")

# What each web service has been asked of each identifier or query, so that a fetch can resume.
questions = Table(
    "questions",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("step", Text, primary_key=True),
    Column("asked", BigInteger, nullable=False),  # as `records.ingested`
    Column("note", Text, nullable=False),  # JSON: what later steps need of the answer
)

models = Table(
    "models",
    metadata,
    Column("method", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

results = Table(
    "results",
    metadata,
    _owner("paper", primary_key=True, autoincrement=False),
    Column("signature", Text, nullable=False),  # of the text, contexts, model and options
    Column("line", Text, nullable=False),
)

# The papers whose saved result may be out of date: their contexts, or the options, have changed.
outdated = Table("outdated", metadata, _owner("paper", primary_key=True, autoincrement=False))

# Each paper's entry in the network method's index.
profiles = Table(
    "profiles",
    metadata,
    _owner("paper", primary_key=True, autoincrement=False),
    Column("model", Text, nullable=False),
    Column("made", BigInteger, nullable=False, index=True),
    Column("content", LargeBinary, nullable=False),
)

# Each saved keyphrase under its concept, under each shorter run of its words, and under its stems.
search_keys = Table(
    "search_keys",
    metadata,
    Column("key", _Name, primary_key=True),
    _owner("paper", primary_key=True, index=True),
    Column("is_whole", Boolean, nullable=False),
    Column("phrase", Text, nullable=False),
    Column("score", Double, nullable=False),
    Column("verdict", Text),
    sqlite_with_rowid=False,
)

# The concepts of each paper: ours, and its authors'. Rejected ones stay, for an undo to find.
mentions = Table(
    "mentions",
    metadata,
    Column("concept", _Name, primary_key=True),
    _owner("paper", primary_key=True, index=True),
    Column("is_authors", Boolean, primary_key=True),
    Column("phrase", Text, nullable=False),
    Column("score", Double, nullable=False),
    Column("is_rejected", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# Each acronym that a paper defines, or has in a keyphrase.
acronyms = Table(
    "acronyms",
    metadata,
    Column("short", _Name, primary_key=True),
    _owner("paper", primary_key=True, index=True),
    Column("definition", Text),  # the paper's own
    Column("meaning", Text),  # the long form that it stands for there, in the store's wording
    sqlite_with_rowid=False,
)

# The words by which a paper is looked up: those of its title and its authors' names.
entries = Table(
    "entries",
    metadata,
    _owner("paper", primary_key=True, autoincrement=False),
    Column("words", Text, nullable=False),
    Column("language", Text),  # by whose rules its keys were made; null for English
)
_index_where_filled(entries, "language")

# What the four tables above have yet to take in.
unindexed = Table("unindexed", metadata, _owner("paper", primary_key=True, autoincrement=False))
unsettled = Table("unsettled", metadata, Column("short", _Name, primary_key=True))


def _decision_columns() -> list[Column[Any]]:
    return [
        Column("key", _Name, primary_key=True),  # what it decides on
        # That of the import that brought it, or 0 if it was made here.
        Column("stamp", BigInteger, primary_key=True, autoincrement=False),
        Column("phrase", Text, nullable=False),
        Column("verdict", Text, nullable=False),  # an "undo" stays, so no old export revives it
        Column("target", Text),  # a concept's URI; in the thesaurus, the replacement
        Column("time", BigInteger, nullable=False),
    ]


# `record` is no foreign key, since a withdrawn record's decisions wait for it to come back.
decisions = Table(
    "decisions",
    metadata,
    Column("record", Integer, primary_key=True, autoincrement=False),
    *_decision_columns(),
    Index("ix_decisions_stamp", "stamp"),
)
thesaurus = Table("thesaurus", metadata, *_decision_columns())

# Counts of the changes to the "papers" and to the "index", by which caches know their age.
changes = Table(
    "changes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("count", BigInteger, nullable=False),
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),  # JSON
)

vocabularies = Table(
    "vocabularies",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# The service's background work, with the files that it has yet to read.
jobs = Table(
    "jobs",
    metadata,
    Column("pk", Integer, primary_key=True, autoincrement=False),
    Column("task", Text, nullable=False),  # JSON, as is `summary`
    Column("state", Text, nullable=False),
    Column("created", BigInteger, nullable=False),  # in seconds since 1970
    Column("starts", Integer, nullable=False),
    Column("summary", Text),
)

uploads = Table(
    "uploads",
    metadata,
    _owner("job", primary_key=True),
    Column("file", Integer, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)


@lru_cache(maxsize=2**15)  # a batch looks its keys up, and then writes them
def key_number(key: str) -> int:
    """Hash a key to the signed 64-bit number that the tables hold in its place."""
    digest = hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
