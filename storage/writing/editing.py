"""What the user changes by a paper's name: decide, correct, split and remove."""

import time
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, exists, select, tuple_, update

from citegraph.errors import OptionError
from citegraph.identifiers import name_key
from citegraph.merging import latest_corrections, naming_order, why_joined
from citegraph.paper import Decision
from storage import decisions
from storage.citations import slots_naming
from storage.database import in_lists
from storage.history.forgetting import forget_records
from storage.index.queue import note_change
from storage.results import outdate_readers_of
from storage.rows import optional_json, summary_of
from storage.schema import contexts, links, paper_keys, papers, questions, records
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


def decide(connection: Connection, paper: int, name: str, made: Sequence[Decision]) -> None:
    """Give new decisions to the record that `name` stands for, and undo old ones wherever held."""
    owner = _named_record(_records(connection, paper), name).pk
    holders = decisions.records_deciding(connection, paper)
    decisions.decide(
        connection,
        [
            (record, decision)
            for decision in made
            for record in (
                holders[decisions.subject(decision)] if decision.verdict == "undo" else [owner]
            )
        ],
    )


def correct(
    connection: Connection, paper: int, name: str, values: Mapping[str, Any], undo: Sequence[str]
) -> str:
    """Give corrections to the record that `name` stands for. The others keep their own."""
    rows = _records(connection, paper)
    owner = _named_record(rows, name)
    _, earlier = latest_corrections(list(map(summary_of, rows)))
    now = max(time.time_ns() // 1000, max(earlier.values(), default=0) + 1)
    for row in rows:
        summary = summary_of(row)
        held, times = dict(summary.corrections), dict(summary.correction_times)
        if row is owner:
            held |= values
            times |= dict.fromkeys(values, now)
        for field in undo:
            held.pop(field, None)
            times.pop(field, None)
        if row is owner or held != summary.corrections:
            columns = {"corrections": optional_json(held), "correction_times": optional_json(times)}
            connection.execute(update(records).where(records.c.pk == row.pk).values(columns))
    for members, merged in regroup(connection, touched=[paper]):
        if any(member.pk == owner.pk for member in members):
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


def remove(connection: Connection, paper: int) -> None:
    """Its citing contexts go too where the cited papers hold copies, as after an export."""
    own_records = connection.scalars(select(records.c.pk).where(records.c.paper == paper)).all()
    outdate_readers_of(connection, own_records)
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
    forget_records(connection, own_records)
    note_change(connection, "papers", "index")


def _records(connection: Connection, paper: int) -> list[Any]:
    def order(row: Any) -> tuple[Any, ...]:
        summary = summary_of(row)
        return not summary.paper.has_text, naming_order(summary), row.file or ""

    return sorted(connection.execute(select(records).where(records.c.paper == paper)), key=order)


def _named_record(rows: Sequence[Any], name: str) -> Any:
    """Return the first record whose own id is `name`, or else the one that names the paper."""
    key = name_key(name.strip())
    for row in rows:
        paper = summary_of(row).paper
        if paper.has_text and name_key(paper.id) == key:
            return row
    return rows[0]


def _regrouped(connection: Connection, rows: Sequence[Any]) -> list[str]:
    own = {row.pk for row in rows}
    return sorted(
        paper.id
        for members, paper in regroup(connection, touched={row.paper for row in rows})
        if paper.has_text and any(one.pk in own for one in members)
    )
