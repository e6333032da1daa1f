"""What the tables share: their metadata, and the kinds of column."""

import hashlib
from functools import lru_cache
from typing import Any

from sqlalchemy import Column, ForeignKey, Index, Integer, MetaData, Table, Text

metadata = MetaData()
# Byte order, so that both databases list papers alike.
Name = Text().with_variant(Text(collation="C"), "postgresql")


def owner(table: str, **options: Any) -> Column[int]:
    """Make a column that names a row of another table. Deleting that row deletes this one too."""
    key = ForeignKey(f"{table}s.pk", ondelete="CASCADE")
    return Column(table, Integer, key, nullable=False, **options)


def index_where_filled(table: Table, *names: str) -> None:
    """Index each of these columns, which are null in most rows, without those rows."""
    for name in names:
        column = table.c[name]
        is_filled = column.is_not(None)
        Index(f"ix_{table.name}_{name}", column, sqlite_where=is_filled, postgresql_where=is_filled)


@lru_cache(maxsize=2**15)  # a batch looks its keys up, and then writes them
def key_number(key: str) -> int:
    """Hash a key to the signed 64-bit number that the tables hold in its place."""
    digest = hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
