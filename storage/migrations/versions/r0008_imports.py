"""Keep bodies and the history of imports, give decisions to records, and mark outdated results."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _keys(**types: Any) -> list[sa.Column[Any]]:
    return [
        sa.Column(name, kind, primary_key=True, autoincrement=False) for name, kind in types.items()
    ]


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _optional(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in types.items()]


def upgrade() -> None:
    for column in _optional(arrived=sa.BigInteger, delivered=sa.Text, correction_times=sa.Text):
        op.add_column("records", column)
    _create_history()
    _create_bodies()
    op.create_table("paths", *_keys(source=sa.BigInteger), *_required(path=sa.Text))
    _move_decisions()
    _move_rules()
    _mark_mixed_results()
    # A paper in another language was read as English, and its result says so.
    op.execute(
        "INSERT INTO outdated SELECT paper FROM results "
        "WHERE line LIKE '%the text does not seem to be English%' "
        "AND paper NOT IN (SELECT paper FROM outdated)"
    )
    # From this revision on, keys hold their signs and follow their paper's language, so the index
    # is made again.
    _add_sparse_column("entries", "language")
    op.execute(
        "INSERT INTO unindexed SELECT paper FROM entries "
        "WHERE paper NOT IN (SELECT paper FROM unindexed)"
    )


def _create_history() -> None:
    op.create_table(
        "imports",
        *_keys(pk=sa.Integer),
        *_required(stamp=sa.BigInteger, state=sa.Text, size=sa.Integer, summary=sa.Text),
        *_optional(job=sa.Integer, files=sa.Text),
    )
    op.create_table(
        "deliveries",
        *_keys(stamp=sa.BigInteger, position=sa.Integer),
        *_required(record=sa.Integer, digest=sa.Text),
        *_optional(file=sa.Text, source=sa.BigInteger, before=sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "withdrawals",
        *_keys(stamp=sa.BigInteger, position=sa.Integer),
        *_required(format=sa.Text, key=sa.Text),
    )
    op.create_table(
        "past_records",
        *_keys(pk=sa.Integer),
        *_required(record=sa.Integer, retired=sa.BigInteger, version_key=sa.BigInteger),
        *_required(digest=sa.Text, format=sa.Text, line=sa.Text),
        *_optional(file=sa.Text, source=sa.BigInteger, ingested=sa.BigInteger),
        *_optional(corrections=sa.Text, side=sa.Text, arrived=sa.BigInteger),
        *_optional(delivered=sa.Text, correction_times=sa.Text),
    )
    op.create_index("ix_deliveries_record", "deliveries", ["record"])
    for name in ("record", "retired", "version_key", "source"):
        op.create_index(f"ix_past_records_{name}", "past_records", [name])


def _create_bodies() -> None:
    op.create_table("bodies", *_keys(digest=sa.Text), *_required(content=sa.LargeBinary))
    for table in ("records", "past_records"):
        for name in ("body", "delivered_body"):
            _add_sparse_column(table, name)


def _add_sparse_column(table: str, name: str) -> None:
    """Add a column of text that is null in most rows, with an index of the others."""
    op.add_column(table, sa.Column(name, sa.Text))
    filled = sa.text(f"{name} IS NOT NULL")
    op.create_index(
        f"ix_{table}_{name}", table, [name], sqlite_where=filled, postgresql_where=filled
    )


def _decision_table(name: str, *owner: sa.Column[Any]) -> sa.Table:
    op.drop_table(name)
    return op.create_table(
        name,
        *owner,
        *_keys(key=_NAME, stamp=sa.BigInteger),
        *_required(phrase=sa.Text, verdict=sa.Text),
        *_optional(target=sa.Text),
        *_required(time=sa.BigInteger),
    )


def _move_decisions() -> None:
    """Give each decision to the record that names its paper, or else to the first with a text."""
    connection = op.get_bind()
    owners: dict[int, tuple[bool, bool, int]] = {}
    for paper, name, record, fields in connection.exec_driver_sql(
        "SELECT papers.pk, papers.id, records.pk, records.fields FROM papers "
        "JOIN records ON records.paper = papers.pk "
        "WHERE papers.pk IN (SELECT paper FROM decisions)"
    ):
        line = json.loads(fields)
        rank = bool(line.get("awaited")), line["id"] != name, record
        owners[paper] = min(rank, owners.get(paper, rank))
    query = "SELECT paper, phrase, verdict, target, time FROM decisions"
    rows = [
        {
            "record": owners[row.paper][-1],
            "key": f"{row.phrase}\n{row.target or ''}",
            "stamp": 0,
            "phrase": row.phrase,
            "verdict": row.verdict,
            "target": row.target,
            "time": row.time,
        }
        for row in connection.exec_driver_sql(query)
    ]
    op.bulk_insert(_decision_table("decisions", *_keys(record=sa.Integer)), rows)
    op.create_index("ix_decisions_stamp", "decisions", ["stamp"])


def _move_rules() -> None:
    query = "SELECT phrase, verdict, target, time FROM thesaurus"
    rows = [
        {"key": f"{row.phrase}\n{'merge' if row.target else ''}", "stamp": 0, **row._asdict()}
        for row in op.get_bind().exec_driver_sql(query)
    ]
    op.bulk_insert(_decision_table("thesaurus"), rows)


def _mark_mixed_results() -> None:
    """Mark as outdated the results of any method but the one last asked for.

    An interrupted run may have left results of two methods.
    """
    paper = sa.ForeignKey("papers.pk", ondelete="CASCADE")
    outdated = op.create_table(
        "outdated", sa.Column("paper", sa.Integer, paper, primary_key=True, autoincrement=False)
    )
    connection = op.get_bind()
    query = "SELECT value FROM settings WHERE name = 'saved options'"
    options = json.loads(connection.exec_driver_sql(query).scalar() or "{}")
    methods = {
        paper: json.loads(line)["method"]
        for paper, line in connection.exec_driver_sql("SELECT paper, line FROM results")
    }
    if len(set(methods.values())) > 1:
        last = options.get("method", "boosted")
        op.bulk_insert(
            outdated, [{"paper": paper} for paper, method in methods.items() if method != last]
        )
