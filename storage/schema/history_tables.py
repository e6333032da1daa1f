"""The tables of what each import and each fetch has done."""

from sqlalchemy import BigInteger, Column, Integer, Table, Text

from storage.schema.columns import index_where_filled, metadata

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
index_where_filled(past_records, "body", "delivered_body")

# What each web service has been asked of each identifier or query, so that a fetch can resume.
questions = Table(
    "questions",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("step", Text, primary_key=True),
    Column("asked", BigInteger, nullable=False),  # as `records.ingested`
    Column("note", Text, nullable=False),  # JSON: what later steps need of the answer
)
