"""From ids, a query or the whole store to fetched papers, and an account of them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from citegraph.errors import OptionError, ServiceError
from citegraph.readers.base import Caveat, Problem
from citegraph.readers.lists.ids import listed_ids
from citegraph.services.base import Search, Service, best_name
from citegraph.services.client import Unreachable
from citegraph.services.query import Untranslatable
from citegraph.services.query_syntax import read_query
from kor_cite.fetching.fetcher import Fetcher
from kor_cite.fetching.steps import (
    ABSTRACT,
    CITED_CONTEXTS,
    CITING_CONTEXTS,
    REFERENCES,
    SERVICES,
    lacking,
)
from kor_cite.io.ingestion import Doubt
from kor_cite.keywords import OnProgress
from kor_cite.options import require_whole
from storage.fetched import identifiers_of
from storage.store import Store
from storage.writing.changes import Change

Ids = str | os.PathLike[str] | Iterable[str | int | os.PathLike[str]]
DEFAULT_LIMIT, MAX_LIMIT = 100, 100_000
MAX_CONTEXTS = 10_000
NO_IDENTIFIER = "it has no DOI or other identifier, so it cannot be completed"
NO_HITS = "no service found a paper for the query"
_PAPERS_AT_ONCE = 500
_MAX_QUERY_LENGTH = 10_000


@dataclass
class Fetched:
    """It counts what the store holds of the papers that were asked for, whenever that came.

    `missing` are the ids that no service knows, and `unfinished` those that a failed service may.
    `failures` says, by service, what went wrong; the same call again goes on from there.
    """

    papers: int = 0
    abstracts: int = 0
    contexts: int = 0
    ids: list[str] = field(default_factory=list, repr=False)
    missing: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    requests: dict[str, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    changes: tuple[Change, ...] = ()
    """The fields that it changed in papers that were stored already."""
    number: int | None = None
    """`Library.undo_import` takes this number. It is None if no record came."""


def fetch(
    store: Store,
    ids: Ids,
    *,
    query: str | None,
    all: bool,
    source: str | Sequence[str] | None,
    limit: int | None,
    max_contexts: int,
    refresh: bool,
    encoding: str | None,
    on_progress: OnProgress | None,
) -> Fetched:
    """Fetch the papers that `ids`, `query` or `all` name, as one import."""
    given = [ids] if isinstance(ids, str | os.PathLike) else list(ids)
    _check(bool(given), query, all, limit, max_contexts)
    service_names = _service_names(source)
    account = Fetched()

    def on_doubt(file: str, name: str, cause: str) -> None:
        account.warnings.append(Doubt(file, cause, id=name))

    ingest = store.imports.begin("fetch", on_doubt, about=query or "")
    with ExitStack() as stack:
        services = {name: SERVICES[name]() for name in service_names}
        for service in services.values():
            stack.callback(service.client.close)
        fetcher = Fetcher(
            store.fetched,
            services,
            refresh=refresh,
            most_contexts=max_contexts,
            on_progress=on_progress or (lambda *_: None),
            on_doubt=on_doubt,
            ingest=ingest,
        )
        asked_services = service_names
        if query is not None:
            searches = _searches(query, limit or DEFAULT_LIMIT, services)
            wanted = fetcher.search(searches)
            asked_services = list(services if wanted else searches)
            if not wanted and not fetcher.failures:
                titles = ", ".join(services[name].title for name in searches)
                account.warnings.append(Caveat(titles, NO_HITS))
        elif all:
            wanted = list(_incomplete(store, fetcher.since, account))[:limit]
        else:
            wanted = list(dict.fromkeys(_keys(given, encoding, account)))[:limit]
        for start in range(0, len(wanted), _PAPERS_AT_ONCE):
            fetcher.complete(wanted[start : start + _PAPERS_AT_ONCE])
    failures = fetcher.failures
    if sum(isinstance(failure, Unreachable) for failure in failures.values()) == len(
        asked_services
    ):
        titles = ", ".join(services[name].title for name in asked_services)
        raise ServiceError(f"cannot reach {titles}; check the connection")
    account.failures = {services[name].title: str(error) for name, error in failures.items()}
    account.requests = {service.title: service.client.requests for service in services.values()}
    _count(store, wanted, account)
    store.fetched.note_asked_again(ingest, account.ids)
    store.imports.finish(ingest)
    account.changes, account.number = tuple(ingest.changed), ingest.number
    return account


def _check(has_ids: bool, query: str | None, all: bool, limit: int | None, contexts: int) -> None:
    if [has_ids, query is not None, bool(all)].count(True) != 1:
        raise OptionError(
            "name exactly one thing to fetch: ids or a file of them, `query` or `all`"
        )
    if query is not None and not 0 < len(query.strip()) <= _MAX_QUERY_LENGTH:
        raise OptionError(f"`query` must have from 1 to {_MAX_QUERY_LENGTH:,} characters")
    if limit is not None:
        require_whole("limit", limit, 1, MAX_LIMIT)
    require_whole("max_contexts", contexts, 1, MAX_CONTEXTS)


def _searches(typed: str, limit: int, services: Mapping[str, Service]) -> dict[str, Search]:
    """Return the query in the terms of each service that can run it."""
    query = read_query(typed)
    searches = {}
    reasons = []
    for name, service in services.items():
        try:
            searches[name] = service.translate(query, limit)
        except Untranslatable as reason:
            reasons.append(f"{service.title} cannot run `query`: {reason}")
    if not searches:
        raise OptionError(". ".join(reasons))
    return searches


def _service_names(source: str | Sequence[str] | None) -> list[str]:
    asked = [source] if isinstance(source, str) else source or SERVICES
    names = [name.strip().lower() for listed in asked for name in listed.split(",")]
    if set(names) - SERVICES.keys():
        raise OptionError(f"`source` must be among {', '.join(SERVICES)}")
    return list(dict.fromkeys(names))


def _keys(
    given: Iterable[str | int | os.PathLike[str]], encoding: str | None, account: Fetched
) -> Iterator[str]:
    """Yield the ids that were typed or are in files, and note in the account what is no id."""
    typed = (
        Path(id_or_file) if isinstance(id_or_file, os.PathLike) else str(id_or_file)
        for id_or_file in given
    )
    for item in listed_ids(typed, encoding):
        if isinstance(item, str):
            yield item
        elif isinstance(item, Caveat):
            account.warnings.append(item)
        else:
            account.problems.append(item)


def _incomplete(store: Store, since: int, account: Fetched) -> Iterator[str]:
    """Yield the stored papers that lack something and have an identifier to ask by."""
    for page in store.fetched.names():
        for name, holdings in store.fetched.holdings(page).items():
            holding = next(claimant for claimant in holdings if claimant.name == name)
            if lacking(holding, since) & {ABSTRACT, REFERENCES, CITING_CONTEXTS, CITED_CONTEXTS}:
                if identifiers_of(holding):
                    yield name
                else:
                    account.warnings.append(Doubt("", NO_IDENTIFIER, id=name))


def _count(store: Store, wanted: Sequence[str], account: Fetched) -> None:
    """Fill in the account with what the store holds of the wanted papers."""
    stored_ids: dict[str, None] = {}
    not_found = account.unfinished if account.failures else account.missing
    for start in range(0, len(wanted), _PAPERS_AT_ONCE):
        page = wanted[start : start + _PAPERS_AT_ONCE]
        for name, holdings in store.fetched.holdings(page).items():
            stored_ids |= {holding.name: None for holding in holdings if holding.name}
            if holdings[0].name is None:
                not_found.append(best_name([name]) or name)
    account.ids = list(stored_ids)
    for paper in store.named(account.ids):
        account.papers += 1
        if paper.abstract:
            account.abstracts += 1
        account.contexts += len(paper.cited_contexts) + len(paper.citing_contexts)
