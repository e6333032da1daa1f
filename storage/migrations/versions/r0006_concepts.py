"""Keep people's decisions, vocabularies, and the index of concepts, which its first use builds."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _paper(**options: Any) -> sa.Column[int]:
    key = sa.ForeignKey("papers.pk", ondelete="CASCADE")
    return sa.Column("paper", sa.Integer, key, primary_key=True, autoincrement=False, **options)


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _key(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True)


def upgrade() -> None:
    op.add_column("search_keys", sa.Column("verdict", sa.Text))
    op.create_table(
        "mentions",
        *(_key("concept", _NAME), _paper(index=True), _key("is_authors", sa.Boolean)),
        *_required(phrase=sa.Text, score=sa.Double, is_rejected=sa.Boolean),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "acronyms",
        *(_key("short", _NAME), _paper(index=True)),
        *(sa.Column("definition", sa.Text), sa.Column("meaning", sa.Text)),
        sqlite_with_rowid=False,
    )
    op.create_table("entries", _paper(), *_required(words=sa.Text))
    op.create_table("unindexed", _paper())
    op.create_table("unsettled", _key("short", _NAME))
    for name, owner in (("decisions", [_paper()]), ("thesaurus", [])):
        op.create_table(
            name,
            *(*owner, _key("key", _NAME), *_required(phrase=sa.Text, verdict=sa.Text)),
            *(sa.Column("target", sa.Text), *_required(time=sa.BigInteger)),
        )
    op.create_table("changes", _key("name"), *_required(count=sa.BigInteger))
    op.create_table("settings", _key("name"), *_required(value=sa.Text))
    op.create_table(
        "vocabularies", _key("digest"), *_required(name=sa.Text, content=sa.LargeBinary)
    )
    op.execute("INSERT INTO changes VALUES ('papers', 0), ('index', 0)")
    op.execute("INSERT INTO unindexed SELECT paper FROM results")
