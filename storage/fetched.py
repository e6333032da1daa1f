"""Tell a fetch what the store holds already, and remember what the services were asked."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from sqlalchemy import delete, select, tuple_

from citegraph.identifiers import is_global, name_key
from citegraph.paper import Record
from citegraph.summary import FETCHED, SUFFIXED, Summary
from storage.database import Database, in_lists, insert_rows
from storage.rows import Version, summary_of
from storage.schema import contexts, key_number, paper_keys, papers, questions, records, references
from storage.writing.ingesting import Ingest

_PAGE_SIZE = 500


@dataclass
class Holding:
    """What the store knows of one id. With no `name`, no paper is stored under that id yet."""

    key: str
    name: str | None = None
    records: list[tuple[Summary, int]] = field(default_factory=list)
    """Each of the paper's records, with the stamp of the import that brought it."""
    has_cited_contexts: dict[str, bool] = field(default_factory=dict)
    """By the digest of each record that tells of citing papers: whether it has their contexts."""
    notes: dict[str, tuple[int, Any]] = field(default_factory=dict)
    """By step: when it was asked, and its note."""


class FetchLog:
    """Reads and writes what lets a fetch skip the questions that it has asked before."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> Iterator[list[str]]:
        """Yield every stored paper's id, a page at a time."""
        after = ""
        while True:
            query = select(papers.c.id).where(papers.c.has_text, papers.c.id > after)
            with self._database.reading() as connection:
                page = list(connection.scalars(query.order_by(papers.c.id).limit(_PAGE_SIZE)))
            if not page:
                return
            yield page
            after = page[-1]

    def holdings(self, names: Sequence[str]) -> dict[str, list[Holding]]:
        """Return for each id a holding for each paper that claims it, or else an empty holding."""
        name_of_key = {key_number(name_key(name)): name for name in names}
        claimants = (
            select(paper_keys.c.key, papers.c.pk, papers.c.id).join(papers).where(papers.c.has_text)
        )
        has_contexts = (
            select(1).where(contexts.c.record == records.c.pk, contexts.c.is_cited).exists()
        )
        has_citing = (
            select(1).where(references.c.record == records.c.pk, references.c.slot < 0).exists()
        )
        by_name: dict[str, list[Holding]] = defaultdict(list)
        by_paper: dict[int, list[Holding]] = defaultdict(list)
        with self._database.reading() as connection:
            for key, pk, paper_id in connection.execute(
                claimants.where(paper_keys.c.key.in_(name_of_key)).order_by(papers.c.id)
            ):
                holding = Holding(name_key(name_of_key[key]), paper_id)
                by_name[name_of_key[key]].append(holding)
                by_paper[pk].append(holding)
            for chunk in in_lists(by_paper):
                query = select(records, has_contexts.label("quoted"), has_citing.label("cited"))
                for row in connection.execute(query.where(records.c.paper.in_(chunk))):
                    for holding in by_paper[row.paper]:
                        holding.records.append((summary_of(row), row.ingested or 0))
                        if row.quoted or row.cited:
                            holding.has_cited_contexts[row.digest] = bool(row.quoted)
            for name in names:
                by_name[name] = by_name[name] or [Holding(name_key(name))]
            by_key: dict[int, list[Holding]] = defaultdict(list)
            for holding in chain.from_iterable(by_name[name] for name in names):
                for key in {holding.key, name_key(holding.name or ""), *identifiers_of(holding)}:
                    by_key[key_number(key)].append(holding)
            for chunk in in_lists(by_key):
                query = (
                    select(questions).where(questions.c.key.in_(chunk)).order_by(questions.c.asked)
                )
                for key, step, asked, note in connection.execute(query):
                    for holding in by_key[key]:
                        holding.notes[step] = asked, json.loads(note)
        return by_name

    def write(
        self, ingest: Ingest, fetched: Sequence[Record], notes: Mapping[tuple[str, str], Any]
    ) -> None:
        """Store the fetched records and the notes of what was asked, together or not at all.

        `notes` are by key and step.
        """
        rows = [
            (key_number(key), step, ingest.stamp, json.dumps(note))
            for (key, step), note in notes.items()
        ]
        incoming = [Version.of(record, ingest.stamp) for record in fetched]
        with self._database.writing() as connection:
            ingest.write(connection, incoming)
            for chunk in in_lists((key, step) for key, step, _, _ in rows):
                connection.execute(
                    delete(questions).where(
                        questions.c.key.in_([key for key, _ in chunk]),
                        tuple_(questions.c.key, questions.c.step).in_(chunk),
                    )
                )
            insert_rows(connection, questions, rows)

    def note_asked_again(self, ingest: Ingest, names: Sequence[str]) -> None:
        """Count what earlier fetches got for these papers as this one's too.

        It did not have to ask for that, but would have without them, so it outlives their undoing.
        """
        earlier = select(records).join(papers).order_by(records.c.pk)
        earlier = earlier.where(
            records.c.format.startswith(FETCHED), records.c.ingested != ingest.stamp
        )
        for chunk in in_lists(names):
            with self._database.writing() as connection:
                rows = connection.execute(earlier.where(papers.c.id.in_(chunk))).all()
                if rows:
                    ingest.write(connection, list(map(Version.stored, rows)))


def identifiers_of(holding: Holding) -> list[str]:
    """Return a paper's DOI, PMID and the like: first any corrected DOI, then the id asked for."""
    summaries = [summary for summary, _ in holding.records]
    keys = [name_key(doi) for summary in summaries if (doi := summary.corrections.get("doi"))]
    is_corrected = any("doi" in summary.corrections for summary in summaries)
    stated = sorted(
        {key for summary in summaries for key in summary.keys if not key.startswith("title:")}
    )
    keys += [key for key in (holding.key, *stated) if not (is_corrected and key.startswith("doi:"))]
    return [key for key in dict.fromkeys(keys) if is_global(key) and not SUFFIXED.fullmatch(key)]
