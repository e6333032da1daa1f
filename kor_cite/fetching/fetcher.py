"""Ask the services step by step. Each answer is stored with the memory of its question."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from citegraph.errors import InputError, ServiceError
from citegraph.grouping import same_by_identifier
from citegraph.identifiers import name_key
from citegraph.lines import paper_from_line, paper_to_line
from citegraph.paper import Paper, Record
from citegraph.services.base import Found, Search, Service, named
from citegraph.services.client import Refused, Unavailable
from citegraph.summary import SUFFIXED, Summary
from kor_cite.fetching.steps import STEPS, Step, lacking
from kor_cite.keywords import OnProgress
from storage.fetched import FetchLog, Holding, identifiers_of
from storage.writing.ingesting import Ingest

OTHER_PAPER = "a service has another paper under its identifier, which was left out"
# A service is left alone after two failures in a row, or twenty refusals: those are one paper's.
_PATIENCE, _FAILURE, _REFUSAL = 20, 10, 1
# A paper that no service knew may be indexed by tomorrow.
_MISS_MICROSECONDS = 24 * 3600 * 10**6
_ODD_ANSWER = (AttributeError, IndexError, InputError, KeyError, TypeError, ValueError)


class Fetcher:
    """`failures` has the last failure of each service that left something undone."""

    def __init__(
        self,
        store: FetchLog,
        services: Mapping[str, Service],
        *,
        refresh: bool,
        most_contexts: int,
        on_progress: OnProgress,
        on_doubt: Callable[[str, str, str], object],
        ingest: Ingest,
    ) -> None:
        self._store, self._services, self._most_contexts = store, services, most_contexts
        self._on_progress, self._on_doubt = on_progress, on_doubt
        self._ingest = ingest
        self.since = self._ingest.stamp if refresh else 0
        self.failures: dict[str, ServiceError] = {}
        self._in_a_row = dict.fromkeys(services, 0)

    def complete(self, names: Sequence[str]) -> None:
        for step in STEPS:
            if step.service in self._services and self._is_up(step.service):
                waiting = self._waiting(step, names)
                service = self._services[step.service]
                size = 1 if step.part else service.batch_size
                batches = deque(waiting[at : at + size] for at in range(0, len(waiting), size))
                done, task = 0, f"{service.title}: {step.part or 'papers'}"
                while batches and self._is_up(step.service):
                    self._on_progress(task, done, len(waiting))
                    batch = batches.popleft()
                    with self._asking(step.service, batch[0].name if step.part else None):
                        (self._part if step.part else self._look_up)(step, batch)
                    done += len(batch)
                    if self._in_a_row[step.service]:  # so papers that always fail block no others
                        batches.reverse()

    def search(self, searches: Mapping[str, Search]) -> list[str]:
        """Return the ids from the first service that finds any. One that has begun goes first.

        `searches` has the query in the terms of each service that can run it.
        """

        def has_begun(name: str) -> bool:
            return self._page_note(name, searches[name], None) is not None

        for name in sorted(searches, key=has_begun, reverse=True):
            if names := self._search_one(name, searches[name]):
                return names
        return []

    def _search_one(self, name: str, search: Search) -> list[str]:
        names: dict[str, None] = {}
        cursors: list[str | None] = [None]
        task = f"{self._services[name].title}: search"
        with self._asking(name):
            while len(names) < search.limit and cursors[-1] not in cursors[:-1]:
                self._on_progress(task, len(names), search.limit)
                note = self._page_note(name, search, cursors[-1])
                note = note or self._search_page(name, search, cursors[-1], names)
                before = len(names)
                names |= dict.fromkeys(note["ids"])
                cursors.append(note["next"] if len(names) > before else None)
        return list(names)

    def _page_note(self, name: str, search: Search, cursor: str | None) -> Any:
        key = _page_key(search, cursor)
        asked, note = self._store.holdings([key])[key][0].notes.get(f"{name} search", (0, None))
        return note if asked >= max(self.since, self._ingest.stamp - _MISS_MICROSECONDS) else None

    def _search_page(
        self, name: str, search: Search, cursor: str | None, had: Mapping[str, None]
    ) -> Any:
        page, following = self._services[name].search(search, cursor)
        new = {one.paper.id: one for one in page if one.paper.has_text and one.paper.id not in had}
        ids = list(new)[: search.limit - len(had)]
        step = next(step for step in STEPS if step.name == name)
        holdings = self._store.holdings(ids)
        records, notes = self._accepted(
            step, [(own, new[one]) for one in ids for own in holdings[one]]
        )
        note = {"ids": ids, "next": following}
        notes[_page_key(search, cursor), f"{name} search"] = note
        self._store.write(self._ingest, records, notes)
        return note

    def _waiting(self, step: Step, names: Sequence[str]) -> list[Holding]:
        holdings = (one for own in self._store.holdings(names).values() for one in own)
        waiting: dict[str, Holding] = {}
        for one in holdings:
            is_offered = not step.part or step.part in self._note(one, step.service).get(
                "handles", ()
            )
            if (
                is_offered
                and not self._was_asked(one, step.name)
                and step.gives & lacking(one, self.since)
            ):
                waiting.setdefault(one.name or one.key, one)
        return list(waiting.values())

    def _was_asked(self, holding: Holding, step: str) -> bool:
        since = (
            self.since if holding.name else max(self.since, self._ingest.stamp - _MISS_MICROSECONDS)
        )
        return step in holding.notes and holding.notes[step][0] >= since

    def _note(self, holding: Holding, step: str) -> Any:
        return (self._was_asked(holding, step) and holding.notes[step][1]) or {}

    def _look_up(self, step: Step, holdings: Sequence[Holding]) -> None:
        service = self._services[step.service]
        keys = [
            min(
                filter(service.takes, identifiers_of(one)),
                key=lambda key: not key.startswith("doi:"),
                default="",
            )
            for one in holdings
        ]
        asked = list(filter(None, dict.fromkeys(keys)))
        answers = service.look_up(asked) if asked else {}
        found = [
            (
                one,
                Found(named(answers[key].paper, key), answers[key].handles)
                if key in answers
                else None,
            )
            for one, key in zip(holdings, keys, strict=True)
        ]
        self._store.write(self._ingest, *self._accepted(step, found))

    def _accepted(
        self, step: Step, answers: Sequence[tuple[Holding, Found | None]]
    ) -> tuple[list[Record], dict[tuple[str, str], Any]]:
        title = self._services[step.service].title
        records, notes = [], dict[tuple[str, str], Any]()
        for holding, found in answers:
            notes[_log_key(holding), step.name] = None
            if found is None or not found.paper.has_text or found.paper.length_problem():
                continue
            record = Record(step.format, found.paper, title)
            summary, known = (
                Summary.of(record, ""),
                [one for one, _ in holding.records if one.paper.has_text],
            )
            if known and all(same_by_identifier(summary, one) is False for one in known):
                self._on_doubt(title, holding.name or "", OTHER_PAPER)
                continue
            # An abstract that the service has since withheld is not lost.
            earlier = next((one.paper.abstract for one in known if one.format == step.format), "")
            paper = replace(found.paper, abstract=found.paper.abstract or earlier)
            records.append(record._replace(paper=paper))
            identity = Paper(
                paper.id, paper.title, paper.abstract * (not paper.title), paper.doi, ids=paper.ids
            )
            notes[_log_key(holding), step.name] = {
                "paper": paper_to_line(identity),
                "handles": found.handles,
            }
        return records, notes

    def _part(self, step: Step, holdings: Sequence[Holding]) -> None:
        [holding], service = holdings, self._services[step.service]
        note = self._note(holding, step.service)
        assert step.part is not None
        part, own = (
            service.part(step.part, note["handles"][step.part], self._most_contexts),
            paper_from_line(note["paper"]),
        )
        paper = replace(
            part,
            id=own.id,
            title=own.title,
            abstract=part.abstract or own.abstract,
            doi=own.doi,
            ids=own.ids,
        )
        # Contexts that the service has since withheld are not lost.
        is_poorer = not (part.cited_contexts or part.citing_contexts) and any(
            one.citing_contexts or holding.has_cited_contexts.get(one.digest)
            for one, _ in holding.records
            if one.format == step.format
        )
        records = (
            []
            if part == Paper() or is_poorer or paper.length_problem()
            else [Record(step.format, paper, service.title)]
        )
        self._store.write(self._ingest, records, {(_log_key(holding), step.name): None})

    def _is_up(self, name: str) -> bool:
        return self._in_a_row[name] < _PATIENCE

    @contextmanager
    def _asking(self, name: str, paper: str | None = None) -> Iterator[None]:
        """One paper's failure does not stop a service, and one service's does not stop the rest."""
        try:
            yield
        except (ServiceError, *_ODD_ANSWER) as error:
            failure = (
                error
                if isinstance(error, ServiceError)
                else ServiceError("its answer is not as it documents")
            )
            if isinstance(error, Unavailable):
                self.failures[name], self._in_a_row[name] = failure, _PATIENCE
            else:
                self.failures[name] = ServiceError(f"for {paper}, {failure}") if paper else failure
                is_its_own = paper and isinstance(error, Refused)
                self._in_a_row[name] += _REFUSAL if is_its_own else _FAILURE
        else:
            self._in_a_row[name] = 0


def _log_key(holding: Holding) -> str:
    """A local id may come to name another paper, so an identifier is better."""
    identifiers = identifiers_of(holding)
    if SUFFIXED.fullmatch(holding.name or ""):
        return name_key(holding.name or "")
    return identifiers[0] if identifiers else holding.key


def _page_key(search: Search, cursor: str | None) -> str:
    return f"id:search {hashlib.sha256(ascii((search, cursor)).encode()).hexdigest()}"
