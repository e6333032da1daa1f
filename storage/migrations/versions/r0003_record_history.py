"""Keep where and when each record came from, and the user's corrections and splits."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("source", "shared_key", "ingested"):
        op.add_column("records", sa.Column(name, sa.BigInteger))
    for name in ("corrections", "side"):
        op.add_column("records", sa.Column(name, sa.Text))
    op.create_index("ix_records_source", "records", ["source"])
    is_set = sa.text("shared_key IS NOT NULL")
    op.create_index(
        "ix_records_shared_key",
        "records",
        ["shared_key"],
        sqlite_where=is_set,
        postgresql_where=is_set,
    )
