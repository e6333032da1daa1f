"""The interface that every service has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Protocol

from citegraph.identifiers import name_key
from citegraph.linking import identifier_keys
from citegraph.paper import Paper
from citegraph.services.client import Client
from citegraph.services.query import Native, Operators, Query, Term, Untranslatable, Words, spell
from citegraph.services.query_syntax import plain_text

Json = Mapping[str, Any]
Part = Literal["full text", "references", "citations"]
USUAL_ADDRESS_BYTES = 8000
"""What web servers commonly take, for a service that states no limit."""
_PAGING_BYTES = 250
_NAMING_ORDER = ("doi:", "pmid:", "pmcid:", "arxiv:", "corpusid:", "id:", "s2:")


class Found(NamedTuple):
    """A paper that a service knows."""

    paper: Paper
    handles: Mapping[Part, str]
    """The name to ask by, for each further part that the service has of the paper."""


class Search(NamedTuple):
    """A query in one service's terms: the request for its first page, less the paging."""

    path: str
    parameters: Mapping[str, str]
    limit: int
    """How many papers are wanted in all."""


class Service(Protocol):
    title: str
    client: Client
    batch_size: int

    def takes(self, key: str) -> bool:
        """Tell whether the service can look a paper up by this identifier."""

    def look_up(self, keys: Sequence[str]) -> Mapping[str, Found]:
        """Return the papers that the service knows, under the identifiers that were asked for."""

    def translate(self, query: Query, limit: int) -> Search:
        """Spell a query in the service's terms.

        Raise `Untranslatable` for one that would mean something else to this service.
        """

    def search(self, search: Search, cursor: str | None) -> tuple[list[Found], str | None]:
        """Return a page of papers, and the cursor of the next page if there is one."""

    def part(self, part: Part, handle: str, most_contexts: int) -> Paper:
        """Fetch one part of a paper, and return it in a paper that has no id of its own."""


def query_text(
    query: Query, service: str, spell_term: Callable[[Term], str], operators: Operators
) -> str:
    """Return the query as the service of this title spells it."""
    if isinstance(query, Native):
        return query.text_for(service)
    if isinstance(query, Words):
        return plain_text(query.text)
    return spell(query, spell_term, operators)


def fitting(search: Search, client: Client, most_bytes: int) -> Search:
    """Return the search if its address, with a cursor and a page size, is short enough."""
    size = client.address_size(search.path, search.parameters) + _PAGING_BYTES
    if size > most_bytes:
        raise Untranslatable(
            f"it needs an address of {size:,} bytes, and the limit is {most_bytes:,}; "
            "fetch its OR terms in several parts"
        )
    return search


def best_name(keys: Sequence[str]) -> str | None:
    """Return the id that people would know a paper by, given its identifiers."""
    for scheme in _NAMING_ORDER:
        for key in keys:
            if key.startswith(scheme):
                return key.removeprefix("doi:").removeprefix("id:").replace("pmcid:", "PMC")
    return None


def named(paper: Paper, *keys: str) -> Paper:
    """Return the paper under its best id, and with these identifiers among its others."""
    present = [key for key in identifier_keys(paper) if key != name_key(paper.text_hash())]
    all_keys = list(dict.fromkeys([*keys, *present]))
    name = best_name(all_keys) or ""
    doi = name if name_key(name).startswith("doi:") else None
    return replace(
        paper, id=name, doi=doi, ids=tuple(key for key in all_keys if key != name_key(name))
    )


def objects(value: object) -> list[Json]:
    """Return the objects of a JSON list. Services write null, or nothing, for an empty one."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def inside(value: Any, *path: str) -> Any:
    """Return what lies at this path of keys in nested JSON objects, or None."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def text(value: object, *path: str) -> str:
    """Return the text or whole number at this path of keys as a text, or else ""."""
    item = inside(value, *path)
    return str(item) if isinstance(item, str | int) else ""
