"""People's decisions on phrases. They belong to a paper, not to its records or its result."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Table, delete, select, tuple_

from citegraph.lines import storable
from citegraph.paper import Decision
from storage.database import in_lists, insert_rows
from storage.index.queue import enqueue, note_change
from storage.schema import decisions, mentions, profiles, thesaurus


def paper_decisions(connection: Connection, owners: Iterable[int]) -> dict[int, list[Decision]]:
    """Oldest first, with those that were undone."""
    found = defaultdict(list)
    query = select(decisions).order_by(decisions.c.time, decisions.c.key)
    for some in in_lists(owners):
        for row in connection.execute(query.where(decisions.c.paper.in_(some))):
            found[row.paper].append(Decision(row.phrase, row.verdict, row.target, time=row.time))
    return found


def store_decisions(connection: Connection) -> list[Decision]:
    query = select(thesaurus).where(thesaurus.c.verdict != "undo")
    return [
        Decision(row.phrase, row.verdict, everywhere=True, by=row.target, time=row.time)
        for row in connection.execute(query.order_by(thesaurus.c.time, thesaurus.c.key))
    ]


def decide(connection: Connection, made: Iterable[tuple[int, Decision]]) -> None:
    """Each with its paper. An older decision never displaces a newer one."""
    rows = [(paper, *_row(one, one.uri)) for paper, one in made]
    if owners := {row[0] for row in _keep_newer(connection, decisions, rows)}:
        for some in in_lists(owners):
            connection.execute(delete(profiles).where(profiles.c.paper.in_(some)))
        enqueue(connection, owners)
        note_change(connection, "papers")


def decide_everywhere(
    connection: Connection, made: Iterable[Decision], concepts: Collection[str] | None = None
) -> None:
    """`concepts` are those that the decisions can touch, where that is known."""
    if _keep_newer(connection, thesaurus, [_row(one, one.by) for one in made]):
        if concepts is None:
            enqueue(connection)
        for some in in_lists(concepts or ()):
            enqueue(connection, select(mentions.c.paper).where(mentions.c.concept.in_(some)))
        note_change(connection, "papers", "index")


def hand_on(connection: Connection, heirs: Sequence[tuple[int, int]]) -> None:
    """Copy the decisions of each first paper to the second, which it has become or joined."""
    held = paper_decisions(connection, {old for old, _ in heirs})
    decide(connection, [(new, one) for old, new in heirs for one in held.get(old, ())])


def _row(decision: Decision, target: str | None) -> tuple[Any, ...]:
    phrase = storable(" ".join(decision.phrase.split()))
    return phrase.casefold(), phrase, decision.verdict, target and storable(target), decision.time


def _keep_newer(
    connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]
) -> list[tuple[Any, ...]]:
    names = list(table.primary_key)
    newest = {row[: len(names)]: row for row in sorted(rows, key=lambda row: row[-1])}
    for some in in_lists(newest):
        # The first condition is the one that SQLite has an index for.
        near = names[0].in_({key[0] for key in some})
        for *key, time in connection.execute(select(*names, table.c.time).where(near)):
            if tuple(key) in newest and newest[tuple(key)][-1] <= time:
                del newest[tuple(key)]
        if replaced := [key for key in some if key in newest]:
            connection.execute(delete(table).where(near, tuple_(*names).in_(replaced)))
    insert_rows(connection, table, list(newest.values()))
    return list(newest.values())
