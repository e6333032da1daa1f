"""The tables of papers, of the records that they are made of, and of their citations."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Table, Text

from storage.schema.columns import Name, index_where_filled, metadata, owner

NO_SLOT = -1

# Each row is the merge of a paper's records. A row with no text holds fragments, such as contexts,
# until their paper comes.
papers = Table(
    "papers",
    metadata,
    Column("pk", Integer, primary_key=True, autoincrement=False),
    Column("id", Name, nullable=False, unique=True),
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
    owner("paper", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# What each source said, kept so that merging can be redone whatever the order of ingest.
# A record keeps its `pk` through all its versions.
records = Table(
    "records",
    metadata,
    Column("pk", Integer, primary_key=True, autoincrement=False),
    owner("paper", index=True),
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
index_where_filled(records, "shared_key", "body", "delivered_body")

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
    owner("record", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("fields", Text, nullable=False),
)

# A slot is a paper that a record points at: its references in order, then the ids that its
# contexts name. Slots are resolved when read, so a paper that comes later is found too.
links = Table(
    "links",
    metadata,
    owner("record", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("is_cited", Boolean, nullable=False),  # the other paper cites this one
    Column("key", BigInteger, nullable=False, index=True),
    sqlite_with_rowid=False,
)

contexts = Table(
    "contexts",
    metadata,
    owner("record", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("is_cited", Boolean, nullable=False),
    Column("paper_id", Text),
    Column("section", Text),
    Column("text", Text, nullable=False),
    Column("title", Text),  # of the citing paper, which may not be stored
    Column("year", Integer),
)
