"""Read the exports in JSON, which have an object for each paper, with values of any type."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Source
from citegraph.readers.files.json_values import first_object, json_values
from citegraph.readers.unread import UnreadFields, json_fields

JsonObject = Mapping[str, Any]


def read_objects(
    source: Source,
    paper_of: Callable[[JsonObject], Paper],
    records_in: Callable[[Any], list[Any]] = lambda value: [value],
) -> Iterator[Paper | Problem]:
    """Yield a paper, or a problem, for each record of the file.

    `paper_of` gets each record with its keys in lower case. `records_in` opens an envelope.
    """
    unread = UnreadFields(source.name)
    for item in json_values(source):
        if isinstance(item, Problem):
            yield item
            continue
        line, value = item
        for record in records_in(value):
            if not isinstance(record, dict):
                yield Problem(source.name, "a record must be a JSON object", line)
                continue
            paper = paper_of({key.lower(): field for key, field in record.items()})
            unread.watch(paper, json_fields(record))
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, line)
    yield from unread.caveats()


def first_keys(source: Source) -> set[str]:
    """Return the keys of the file's first object, in lower case."""
    return {key.lower() for key in first_object(source) or ()}


def as_list(value: object) -> list[Any]:
    """Return a list as it is, null as an empty list, and any other value as a list of one."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def as_text(value: object) -> str:
    """Return a string or a whole number as text, and "" for anything else.

    A list gives its first item, the main one, since Crossref writes a list where CSL has a string.
    """
    while isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if type(value) in (str, int) else ""
