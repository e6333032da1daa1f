"""The interface that every service has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Protocol

from citegraph.identifiers import name_key
from citegraph.linking import identifier_keys
from citegraph.paper import Paper
from citegraph.services.client import Client

Json = Mapping[str, Any]
Part = Literal["full text", "references", "citations"]
_NAMING_ORDER = ("doi:", "pmid:", "pmcid:", "arxiv:", "corpusid:", "id:", "s2:")


class Found(NamedTuple):
    paper: Paper
    handles: Mapping[Part, str]
    """For each part that the service has of the paper: what to ask for it by."""


class Service(Protocol):
    title: str
    client: Client
    batch_size: int

    def takes(self, key: str) -> bool:
        """Whether it can look a paper up by this identifier."""

    def look_up(self, keys: Sequence[str]) -> Mapping[str, Found]:
        """Those that it knows."""

    def search(self, query: str, limit: int, cursor: str | None) -> tuple[list[Found], str | None]:
        """A page of the `limit` papers wanted in all, and the cursor of the next, if any."""

    def part(self, part: Part, handle: str, most_contexts: int) -> Paper:
        """A paper with no id of its own, holding that part."""


def best_name(keys: Sequence[str]) -> str | None:
    """The id that people would know a paper by."""
    key = next((key for scheme in _NAMING_ORDER for key in keys if key.startswith(scheme)), None)
    return key and key.removeprefix("doi:").removeprefix("id:").replace("pmcid:", "PMC")


def named(paper: Paper, *keys: str) -> Paper:
    """Under its best id, and answering to these identifiers too."""
    own = [key for key in identifier_keys(paper) if key != name_key(paper.text_hash())]
    every = list(dict.fromkeys([*keys, *own]))
    name = best_name(every) or ""
    doi = name if name_key(name).startswith("doi:") else None
    return replace(
        paper, id=name, doi=doi, ids=tuple(key for key in every if key != name_key(name))
    )


def objects(value: object) -> list[Json]:
    """A list's objects. Services write null, or nothing, for an empty one."""
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def inside(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def text(value: object, *path: str) -> str:
    found = inside(value, *path)
    return str(found) if isinstance(found, str | int) else ""
