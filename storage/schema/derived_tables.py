"""The tables that can be made again from the papers: results, profiles and indexes."""

from sqlalchemy import BigInteger, Boolean, Column, Double, LargeBinary, Table, Text

from storage.schema.columns import Name, index_where_filled, metadata, owner

results = Table(
    "results",
    metadata,
    owner("paper", primary_key=True, autoincrement=False),
    Column("signature", Text, nullable=False),  # of the text, contexts, model and options
    Column("line", Text, nullable=False),
)

# The papers whose saved result may be out of date: their contexts, or the options, have changed.
outdated = Table("outdated", metadata, owner("paper", primary_key=True, autoincrement=False))

# Each paper's entry in the network method's index.
profiles = Table(
    "profiles",
    metadata,
    owner("paper", primary_key=True, autoincrement=False),
    Column("model", Text, nullable=False),
    Column("made", BigInteger, nullable=False, index=True),
    Column("content", LargeBinary, nullable=False),
)

# Each saved keyphrase under its concept, under each shorter run of its words, and under its stems.
search_keys = Table(
    "search_keys",
    metadata,
    Column("key", Name, primary_key=True),
    owner("paper", primary_key=True, index=True),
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
    Column("concept", Name, primary_key=True),
    owner("paper", primary_key=True, index=True),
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
    Column("short", Name, primary_key=True),
    owner("paper", primary_key=True, index=True),
    Column("definition", Text),  # the paper's own
    Column("meaning", Text),  # the long form that it stands for there, in the store's wording
    sqlite_with_rowid=False,
)

# The words by which a paper is looked up: those of its title and its authors' names.
entries = Table(
    "entries",
    metadata,
    owner("paper", primary_key=True, autoincrement=False),
    Column("words", Text, nullable=False),
    Column("language", Text),  # by whose rules its keys were made; null for English
)
index_where_filled(entries, "language")

# What the four tables above have yet to take in.
unindexed = Table("unindexed", metadata, owner("paper", primary_key=True, autoincrement=False))
unsettled = Table("unsettled", metadata, Column("short", Name, primary_key=True))


# Counts of the changes to the "papers" and to the "index", by which caches know their age.
changes = Table(
    "changes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("count", BigInteger, nullable=False),
)
