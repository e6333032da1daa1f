"""Read arXiv's snapshot of its metadata, a JSON object a line, as Kaggle hands it out."""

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

_TELLING_KEYS = frozenset({"authors_parsed", "journal-ref", "report-no"})
_PAPER_LINE_KEYS = frozenset({"keyphrases", "keywords", "cited_contexts", "citing_contexts"})
_NOTED = ("journal-ref", "report-no", "comments", "categories")
_YEAR_IN_ID = re.compile(r"(?:^|/)(\d\d)[01]\d[.\d]")
_AFFILIATION = re.compile(r"\([^()]*\)")
_FIRST_YEAR = 1991


def _recognises(source: Source) -> bool:
    keys = first_keys(source)
    is_snapshot = bool(keys & _TELLING_KEYS) or keys >= {"categories", "update_date"}
    # Once a user has added keyphrases or contexts, the lines are read for those.
    return is_snapshot and not keys & _PAPER_LINE_KEYS


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    return read_objects(source, _paper)


def _paper(record: JsonObject) -> Paper:
    def line(key: str) -> str:
        return " ".join(as_text(record.get(key)).split())

    arxiv_id = line("id")
    return exported_paper(
        given_id=arxiv_id,
        title=line("title"),
        abstract=line("abstract"),
        doi=line("doi"),
        arxiv=arxiv_id,
        date=_first_year(record, arxiv_id),
        authors=_authors(record),
        kept=[note_of((key, line(key)) for key in _NOTED if line(key))],
    )


def _first_year(record: JsonObject, arxiv_id: str) -> str:
    """Return the year of the paper's first version, or else the year with which its id starts.

    `update_date` is of no use, since it is when the record was last touched.
    """
    versions = [item for item in as_list(record.get("versions")) if isinstance(item, dict)]
    if years := list(filter(None, (find_year(version.get("created")) for version in versions))):
        return str(min(years))
    id_start = _YEAR_IN_ID.search(arxiv_id) if identifiers(arxiv=arxiv_id) else None
    if id_start is None:
        return ""
    year = 1900 + int(id_start[1])
    return str(year if year >= _FIRST_YEAR else year + 100)


def _authors(record: JsonObject) -> list[str]:
    """Return the authors, from their parsed names if the record has those."""
    names = []
    for parsed in as_list(record.get("authors_parsed")):
        # A parsed name is a family name, given names, a suffix, and then any affiliations.
        parts = [as_text(part).strip() for part in as_list(parsed)[:3]]
        suffixes = filter(NAME_SUFFIX.match, parts[2:])
        names.append(", ".join(filter(None, [*parts[:2], *suffixes])))
    if any(names):
        return names
    written = " ".join(_AFFILIATION.sub("", as_text(record.get("authors"))).split())
    with suppress(ValueError):
        written = latex_to_text(written)
    return [name for group in written.split(",") for name in split_authors(group)]


READER = Reader("arxiv-snapshot", _recognises, _read)
