"""Keep what web services have been asked, and the credit of a context whose paper is not stored."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("contexts", sa.Column("title", sa.Text))
    op.add_column("contexts", sa.Column("year", sa.Integer))
    op.create_table(
        "questions",
        sa.Column("key", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("step", sa.Text, primary_key=True),
        sa.Column("asked", sa.BigInteger, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
    )
