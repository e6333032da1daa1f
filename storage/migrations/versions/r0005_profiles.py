"""Keep the network method's index."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    paper = sa.ForeignKey("papers.pk", ondelete="CASCADE")
    op.create_table(
        "profiles",
        sa.Column("paper", sa.Integer, paper, primary_key=True, autoincrement=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("made", sa.BigInteger, nullable=False, index=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
