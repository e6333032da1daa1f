"""arXiv's snapshot of its metadata, a JSON object a line, as Kaggle hands it out."""

import re
from collections.abc import Iterator
from contextlib import suppress

from citegraph.identifiers import identifiers
from citegraph.paper import Paper
from citegraph.readers.base import Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import find_year
from citegraph.readers.cleanup.latex import latex_to_text
from citegraph.readers.formats.exports.json_records import (
    JsonObject,
    as_list,
    as_text,
    first_keys,
    read_objects,
)
from citegraph.readers.formats.exports.other_fields import note_of
from citegraph.readers.formats.exports.records import NAME_SUFFIX, exported_paper, split_authors

_OWN_KEYS = frozenset({"authors_parsed", "journal-ref", "report-no"})
_PAPER_LINE_KEYS = frozenset({"keyphrases", "keywords", "cited_contexts", "citing_contexts"})
_NOTED = ("journal-ref", "report-no", "comments", "categories")
_YEAR_IN_ID = re.compile(r"(?:^|/)(\d\d)[01]\d[.\d]")
_AFFILIATION = re.compile(r"\([^()]*\)")
_FIRST_YEAR = 1991


def _recognises(source: Source) -> bool:
    keys = first_keys(source)
    is_snapshot = bool(keys & _OWN_KEYS) or keys >= {"categories", "update_date"}
    # Once a user has added keyphrases or contexts, the lines are read for those.
    return is_snapshot and not keys & _PAPER_LINE_KEYS


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_objects(source, _paper)


def _paper(record: JsonObject) -> Paper:
    def line(key: str) -> str:
        return " ".join(as_text(record.get(key)).split())

    number = line("id")
    return exported_paper(
        own_id=number,
        title=line("title"),
        abstract=line("abstract"),
        doi=line("doi"),
        arxiv=number,
        date=_first_version(record, number),
        authors=_authors(record),
        kept=[note_of((key, line(key)) for key in _NOTED if line(key))],
    )


def _first_version(record: JsonObject, number: str) -> str:
    """`update_date` is when the record was last touched. An id starts with a year and a month."""
    versions = [item for item in as_list(record.get("versions")) if isinstance(item, dict)]
    if years := list(filter(None, (find_year(version.get("created")) for version in versions))):
        return str(min(years))
    start = _YEAR_IN_ID.search(number) if identifiers(arxiv=number) else None
    if start is None:
        return ""
    year = 1900 + int(start[1])
    return str(year if year >= _FIRST_YEAR else year + 100)


def _authors(record: JsonObject) -> list[str]:
    """A parsed name is a family name, given names, a suffix, and then any affiliations."""
    names = []
    for parsed in as_list(record.get("authors_parsed")):
        parts = [as_text(part).strip() for part in as_list(parsed)[:3]]
        names.append(", ".join(filter(None, [*parts[:2], *filter(NAME_SUFFIX.match, parts[2:])])))
    if any(names):
        return names
    written = " ".join(_AFFILIATION.sub("", as_text(record.get("authors"))).split())
    with suppress(ValueError):
        written = latex_to_text(written)
    return [name for group in written.split(",") for name in split_authors(group)]


READER = Reader("arxiv-snapshot", _recognises, _read)
