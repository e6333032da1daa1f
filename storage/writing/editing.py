"""Make the changes that a user asks for by a paper's name: decide, correct, split and remove."""

import time
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, exists, select, tuple_, update

from citegraph.errors import OptionError
from citegraph.identifiers import name_key, possible_keys
from citegraph.linking import identifier_keys
from citegraph.merging import latest_corrections, naming_order, why_joined
from citegraph.paper import Decision
from storage import bodies, decisions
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
    """Describe each of a paper's records, starting with the one that names the paper."""
    rows = _records(connection, paper)
    summaries = list(map(summary_of, rows))
    return [
        Origin(
            place + 1,
            row.format,
            row.file,
            summary.paper.id,
            summary.paper.title,
            why_joined(summary, summaries[:place] + summaries[place + 1 :]) if place else "",
            summary.corrections,
            datetime.fromtimestamp(row.ingested / 1e6, UTC).date() if row.ingested else None,
        )
        for place, (row, summary) in enumerate(zip(rows, summaries, strict=True))
    ]


def decide(connection: Connection, paper: int, name: str, decided: Sequence[Decision]) -> None:
    """Give new decisions to the record that `name` stands for, and undo old ones wherever held."""
    owner = _named_record(_records(connection, paper), name).pk
    holders = decisions.records_deciding(connection, paper)
    placed: list[tuple[int, Decision]] = []
    for decision in decided:
        if decision.verdict == "undo":
            placed += [(record, decision) for record in holders[decisions.subject(decision)]]
        else:
            placed.append((owner, decision))
    decisions.decide(connection, placed)


def correct(
    connection: Connection, paper: int, name: str, values: Mapping[str, Any], undo: Sequence[str]
) -> str:
    """Give corrections to the record that `name` stands for, and return the paper's id.

    The paper's other records keep their corrections, except on the fields in `undo`.
    """
    rows = _records(connection, paper)
    owner = _named_record(rows, name)
    _, earlier = latest_corrections(list(map(summary_of, rows)))
    now = max(time.time_ns() // 1000, max(earlier.values(), default=0) + 1)
    for row in rows:
        summary = summary_of(row)
        corrections, times = dict(summary.corrections), dict(summary.correction_times)
        if row is owner:
            corrections |= values
            times |= dict.fromkeys(values, now)
        for field in undo:
            corrections.pop(field, None)
            times.pop(field, None)
        if row is owner or corrections != summary.corrections:
            columns = {
                "corrections": optional_json(corrections),
                "correction_times": optional_json(times),
            }
            connection.execute(update(records).where(records.c.pk == row.pk).values(columns))
    for members, merged in regroup(connection, touched=[paper]):
        if any(member.pk == owner.pk for member in members):
            if not merged.has_text:
                raise OptionError("a paper needs a title or an abstract")
            return merged.id
    raise AssertionError("a record is always in a group")


def split(connection: Connection, paper: int, numbers: Sequence[int]) -> list[str]:
    """Split the numbered records off as one paper; with no numbers, make each record a paper.

    Return the ids of the papers that result.
    """
    rows = _records(connection, paper)
    with_text = [number for number, row in enumerate(rows, 1) if summary_of(row).paper.has_text]
    if len(with_text) < 2:
        raise OptionError("the paper has only one record, so there is nothing to split")
    if not set(numbers) < set(with_text):
        listed = ", ".join(map(str, with_text))
        raise OptionError(f"`records` takes some, but not all, of {listed}")
    split_name = uuid.uuid4().hex
    for number in with_text:
        side = f"{split_name}:{int(number in numbers) if numbers else number}"
        connection.execute(
            update(records).where(records.c.pk == rows[number - 1].pk).values(side=side)
        )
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
    alike = set(connection.scalars(near))
    splits = names - {""}
    rows = [row for row in apart if row.paper in alike or row.side.rpartition(":")[0] in splits]
    for chunk in in_lists(row.pk for row in rows):
        connection.execute(update(records).where(records.c.pk.in_(chunk)).values(side=None))
    return _regrouped(connection, rows)


def remove(connection: Connection, paper: int) -> None:
    """Delete a paper and its history.

    Its citing contexts go too where the cited papers hold copies, as they do after an export.
    """
    record_pks = connection.scalars(select(records.c.pk).where(records.c.paper == paper)).all()
    outdate_readers_of(connection, record_pks)
    citing_texts = (
        select(contexts.c.text).join(records).where(records.c.paper == paper, ~contexts.c.is_cited)
    )
    slot = slots_naming([paper])
    naming = select(slot.c.record, slot.c.slot).where(
        slot.c.other == paper, slot.c.is_cited, slot.c.slot >= 0
    )
    for chunk in in_lists(map(tuple, connection.execute(naming))):
        is_copy = (
            tuple_(contexts.c.record, contexts.c.slot).in_(chunk),
            contexts.c.text.in_(citing_texts.correlate(None)),
        )
        connection.execute(delete(contexts).where(*is_copy))
        is_used = exists().where(
            contexts.c.record == links.c.record, contexts.c.slot == links.c.slot
        )
        connection.execute(
            delete(links).where(tuple_(links.c.record, links.c.slot).in_(chunk), ~is_used)
        )
    keys = select(paper_keys.c.key).where(paper_keys.c.paper == paper)
    connection.execute(delete(questions).where(questions.c.key.in_(keys)))
    its_bodies = bodies.held_by(connection, record_pks)
    connection.execute(delete(papers).where(papers.c.pk == paper))
    forget_records(connection, record_pks)
    bodies.drop_unused(connection, its_bodies)
    note_change(connection, "papers", "index")


def _records(connection: Connection, paper: int) -> list[Any]:
    """Return a paper's rows of `records`, starting with the one that names the paper."""

    def order(row: Any) -> tuple[Any, ...]:
        summary = summary_of(row)
        return not summary.paper.has_text, naming_order(summary), row.file or ""

    return sorted(connection.execute(select(records).where(records.c.paper == paper)), key=order)


def _named_record(rows: Sequence[Any], name: str) -> Any:
    """Return the record whose own id is `name`, or else the oldest that has it among its ids.

    If no record has it, that is the one which names the paper.
    """
    papers_with_text = {row: paper for row in rows if (paper := summary_of(row).paper).has_text}
    for key in possible_keys(name.strip()):
        for row, paper in papers_with_text.items():
            if name_key(paper.id) == key:
                return row
        holders = [row for row, paper in papers_with_text.items() if key in identifier_keys(paper)]
        if holders:
            return min(holders, key=lambda row: row.pk)
    return rows[0]


def _regrouped(connection: Connection, rows: Sequence[Any]) -> list[str]:
    """Merge these records' papers again, and return the ids of the papers that hold them."""
    record_pks = {row.pk for row in rows}
    return sorted(
        paper.id
        for members, paper in regroup(connection, touched={row.paper for row in rows})
        if paper.has_text and any(member.pk in record_pks for member in members)
    )
