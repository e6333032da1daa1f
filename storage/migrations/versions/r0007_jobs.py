"""Keep the service's background work."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("pk", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("created", sa.BigInteger, nullable=False),
        sa.Column("starts", sa.Integer, nullable=False),
        sa.Column("summary", sa.Text),
    )
    op.create_table(
        "uploads",
        sa.Column(
            "job", sa.Integer, sa.ForeignKey("jobs.pk", ondelete="CASCADE"), primary_key=True
        ),
        *(sa.Column(name, sa.Integer, primary_key=True) for name in ("file", "part")),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
