"""The first version of the store."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

    def required(kind: Any, *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(column, kind, nullable=False, autoincrement=False) for column in names]

    def owned(
        table: str, owner: str, key: list[str], *columns: sa.Column[Any], rowid: bool = True
    ) -> None:
        op.create_table(
            table,
            *columns,
            sa.PrimaryKeyConstraint(*key),
            sa.ForeignKeyConstraint([owner], [f"{owner}s.pk"], ondelete="CASCADE"),
            sqlite_with_rowid=rowid,
        )

    op.create_table(
        "papers",
        *required(sa.Integer, "pk"),
        sa.Column("id", name, nullable=False, unique=True),
        *required(sa.Text, "title"),
        sa.Column("year", sa.Integer),
        *required(sa.Boolean, "has_text", "has_keyphrases"),
        *required(sa.Text, "fields"),
        sa.PrimaryKeyConstraint("pk"),
    )
    owned(
        "paper_keys",
        "paper",
        ["key", "paper"],
        *required(sa.BigInteger, "key"),
        *required(sa.Integer, "paper"),
        rowid=False,
    )
    owned(
        "records",
        "paper",
        ["pk"],
        *required(sa.Integer, "pk", "paper"),
        sa.Column("version_key", sa.BigInteger, nullable=False, unique=True),
        *required(sa.Text, "digest", "format"),
        *required(sa.Boolean, "cites"),
        *required(sa.Integer, "reference_count", "citing_count", "linked_count"),
        *required(sa.Text, "fields"),
    )
    owned(
        "cited_works",
        "record",
        ["record", "slot"],
        *required(sa.Integer, "record", "slot"),
        *required(sa.Text, "fields"),
    )
    owned(
        "links",
        "record",
        ["record", "slot", "rank"],
        *required(sa.Integer, "record", "slot", "rank"),
        *required(sa.Boolean, "is_cited"),
        *required(sa.BigInteger, "key"),
        rowid=False,
    )
    owned(
        "contexts",
        "record",
        ["record", "slot", "position"],
        *required(sa.Integer, "record", "slot", "position"),
        *required(sa.Boolean, "is_cited"),
        sa.Column("paper_id", sa.Text),
        sa.Column("section", sa.Text),
        *required(sa.Text, "text"),
    )
    op.create_table(
        "models",
        *required(sa.Text, "method"),
        *required(sa.LargeBinary, "content"),
        sa.PrimaryKeyConstraint("method"),
    )
    owned(
        "results",
        "paper",
        ["paper"],
        *required(sa.Integer, "paper"),
        *required(sa.Text, "signature", "line"),
    )
    owned(
        "search_keys",
        "paper",
        ["key", "paper"],
        *required(name, "key"),
        *required(sa.Integer, "paper"),
        *required(sa.Boolean, "is_whole"),
        *required(sa.Text, "phrase"),
        *required(sa.Double, "score"),
        rowid=False,
    )
    for table in ("paper_keys", "records", "search_keys"):
        op.create_index(f"ix_{table}_paper", table, ["paper"])
    op.create_index("ix_links_key", "links", ["key"])
