"""What the user, or a publisher, changes by name: correct, split, withdraw and remove."""

import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, exists, select, tuple_, update

from citegraph.errors import OptionError
from citegraph.merging import naming_order, why_joined
from storage.citations import slots_naming
from storage.database import in_lists
from storage.index.queue import note_change
from storage.rows import corrections_json, summary_of
from storage.schema import contexts, key_number, links, paper_keys, papers, questions, records
from storage.writing.regrouping import regroup


class Origin(NamedTuple):
    """One of a paper's records. `split` takes its `number`."""

    number: int
    format: str
    file: str | None
    id: str
    title: str
    joined_by: str
    corrections: Mapping[str, Any]
    date: date | None
    """When it was ingested or fetched, in UTC. A store of 0.1.0 did not keep that."""


def origins(connection: Connection, paper: int) -> list[Origin]:
    rows = _records(connection, paper)
    summaries = list(map(summary_of, rows))
    return [
        Origin(
            at + 1,
            row.format,
            row.file,
            one.paper.id,
            one.paper.title,
            why_joined(one, summaries[:at] + summaries[at + 1 :]) if at else "",
            one.corrections,
            datetime.fromtimestamp(row.ingested / 1e6, UTC).date() if row.ingested else None,
        )
        for at, (row, one) in enumerate(zip(rows, summaries, strict=True))
    ]


def correct(
    connection: Connection, paper: int, values: Mapping[str, Any], undo: Sequence[str]
) -> str:
    """The record that names the paper holds its corrections, and hands them to its new versions."""
    rows = _records(connection, paper)
    held = _corrections(rows) | dict(values)
    _hold(connection, rows, {name: value for name, value in held.items() if name not in undo})
    for members, merged in regroup(connection, touched=[paper]):
        if any(one.pk == rows[0].pk for one in members):
            if not merged.has_text:
                raise OptionError("a paper needs a title or an abstract")
            return merged.id
    raise AssertionError("a record is always in a group")


def split(connection: Connection, paper: int, numbers: Sequence[int]) -> list[str]:
    """Make these records one paper of their own; with none, make each record one."""
    rows = _records(connection, paper)
    whole = [at for at, row in enumerate(rows, 1) if summary_of(row).paper.has_text]
    if len(whole) < 2:
        raise OptionError("the paper has only one record, so there is nothing to split")
    if not set(numbers) < set(whole):
        listed = ", ".join(map(str, whole))
        raise OptionError(f"`records` takes some, but not all, of {listed}")
    name = uuid.uuid4().hex
    for at in whole:
        side = f"{name}:{int(at in numbers) if numbers else at}"
        connection.execute(update(records).where(records.c.pk == rows[at - 1].pk).values(side=side))
    return _regrouped(connection, rows)


def unsplit(connection: Connection, paper: int) -> list[str]:
    """Leave the paper, and those that were set apart from it, to the rules again."""
    names = {row.side.rpartition(":")[0] for row in _records(connection, paper) if row.side}
    if not names:
        raise OptionError("the paper was never split")
    apart = connection.execute(select(records).where(records.c.side.is_not(None)))
    near = select(paper_keys.c.paper).where(
        paper_keys.c.key.in_(select(paper_keys.c.key).where(paper_keys.c.paper == paper))
    )
    alike, splits = set(connection.scalars(near)), names - {""}
    rows = [one for one in apart if one.paper in alike or one.side.rpartition(":")[0] in splits]
    for some in in_lists(row.pk for row in rows):
        connection.execute(update(records).where(records.c.pk.in_(some)).values(side=None))
    return _regrouped(connection, rows)


def withdraw(connection: Connection, format: str, key: str) -> bool:
    """Drop the records of that format which have the identifier; whether there were any."""
    owners = select(paper_keys.c.paper).where(paper_keys.c.key == key_number(key))
    found = False
    for paper in connection.scalars(owners).all():
        rows = _records(connection, paper)
        gone = [row.pk for row in rows if row.format == format and key in summary_of(row).keys]
        if gone:
            connection.execute(delete(records).where(records.c.pk.in_(gone)))
            kept = [row for row in rows if row.pk not in gone and summary_of(row).paper.has_text]
            _hold(connection, kept, _corrections(rows))
            regroup(connection, touched=[paper])
            found = True
    return found


def remove(connection: Connection, paper: int) -> None:
    """Its citing contexts go too where the cited papers hold copies, as after an export."""
    own = (
        select(contexts.c.text).join(records).where(records.c.paper == paper, ~contexts.c.is_cited)
    )
    slot = slots_naming([paper])
    naming = select(slot.c.record, slot.c.slot).where(
        slot.c.other == paper, slot.c.is_cited, slot.c.slot >= 0
    )
    for some in in_lists(map(tuple, connection.execute(naming))):
        is_copy = (
            tuple_(contexts.c.record, contexts.c.slot).in_(some),
            contexts.c.text.in_(own.correlate(None)),
        )
        connection.execute(delete(contexts).where(*is_copy))
        is_used = exists().where(
            contexts.c.record == links.c.record, contexts.c.slot == links.c.slot
        )
        connection.execute(
            delete(links).where(tuple_(links.c.record, links.c.slot).in_(some), ~is_used)
        )
    keys = select(paper_keys.c.key).where(paper_keys.c.paper == paper)
    connection.execute(delete(questions).where(questions.c.key.in_(keys)))
    connection.execute(delete(papers).where(papers.c.pk == paper))
    note_change(connection, "papers", "index")


def _records(connection: Connection, paper: int) -> list[Any]:
    def order(row: Any) -> tuple[Any, ...]:
        summary = summary_of(row)
        return not summary.paper.has_text, naming_order(summary), row.file or ""

    return sorted(connection.execute(select(records).where(records.c.paper == paper)), key=order)


def _corrections(rows: Sequence[Any]) -> dict[str, Any]:
    return {name: one for row in rows[::-1] for name, one in summary_of(row).corrections.items()}


def _hold(connection: Connection, rows: Sequence[Any], corrections: Mapping[str, Any]) -> None:
    for at, row in enumerate(rows):
        held = None if at else corrections_json(corrections)
        if held != row.corrections:
            connection.execute(
                update(records).where(records.c.pk == row.pk).values(corrections=held)
            )


def _regrouped(connection: Connection, rows: Sequence[Any]) -> list[str]:
    own = {row.pk for row in rows}
    return sorted(
        paper.id
        for members, paper in regroup(connection, touched={row.paper for row in rows})
        if paper.has_text and any(one.pk in own for one in members)
    )
