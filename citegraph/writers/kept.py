"""Gather what a paper's records said beyond our fields, in the terms of one format."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal

from citegraph.identifiers import name_key
from citegraph.paper import Original, Paper
from citegraph.readers.formats.exports.bibtex import MACRO, MANAGER_FIELDS
from citegraph.readers.formats.exports.origins import is_from_index
from citegraph.readers.formats.exports.other_fields import ORGANISATION
from citegraph.writers.conversion import bibtex_of_ris, ris_of_bibtex

_CONVERSIONS = {("bibtex", "ris"): ris_of_bibtex, ("ris", "bibtex"): bibtex_of_ris}
_LINES = ("KW", "UR", "L2", "M2")
_LIBRARY_TAGS = MANAGER_FIELDS | {"ID", "L1", "LB", "RN"}


def kept_fields(
    paper: Paper,
    format: Literal["ris", "bibtex"],
    *,
    lists: Collection[str],
    groups: Mapping[str, str],
) -> list[tuple[str, str]]:
    """Merge the fields that were kept from a paper's records, in the terms of `format`.

    The record likeliest to be from the user's own library comes whole, and the others fill its
    gaps. Every record adds to the tags in `lists`. Tags of one of the `groups` only make sense
    together, so one record gives them all.
    """
    kept: list[tuple[str, str]] = []
    records = [original for original in paper.originals if original.format in ("ris", "bibtex")]
    # This holds the number of the record that supplies each tag or group.
    # Where the first keeps no abstract, it had the clean one, and not a database's copyright line.
    suppliers = {"AB": 0, "abstract": 0}
    for number, original in enumerate(sorted(records, key=lambda record: _rank(record, format))):
        convert = _CONVERSIONS.get((original.format, format))
        earlier = {(tag, value.casefold()) for tag, value in kept}
        for tag, value in _each_item(convert(original.fields) if convert else original.fields):
            if not value.strip() or (tag, value.casefold()) in earlier:
                continue
            name = tag.removesuffix(MACRO)
            is_list = name in lists or name == ORGANISATION
            if is_list or suppliers.setdefault(groups.get(name, name), number) == number:
                kept.append((tag, value))
    return kept


def ids_by_scheme(paper: Paper) -> dict[str, str]:
    """Return the paper's identifiers by their schemes, such as {"pmid": "123"}."""
    parts = (name.partition(":") for name in (*paper.ids, name_key(paper.id)))
    return {scheme: value for scheme, _, value in parts}


def _each_item(fields: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for tag, value in fields:
        yield from ((tag, line) for line in (value.split("\n") if tag in _LINES else [value]))


def _rank(original: Original, format: str) -> tuple[bool, bool, bool, int]:
    """Return a sort key that puts first the record likeliest to be from the user's library."""
    tags = {tag for tag, _ in original.fields}
    origin = " ".join(value for tag, value in original.fields if tag in ("DB", "DP", "source"))
    return original.format != format, not tags & _LIBRARY_TAGS, is_from_index(origin), -len(tags)
