"""Find the records that a file's edits have replaced, once the file has been ingested again."""

from collections.abc import Sequence
from typing import NamedTuple

from citegraph.identifiers import name_key
from citegraph.versions import CONTEXT_TABLE, edited_into
from storage.writing.ledger import Lineage


class ReadFile(NamedTuple):
    """A file on a disk that an import read to its end."""

    path: str
    name: str
    """As it was named to `ingest`. A store of 0.1.0 knows a record's file by this alone."""
    is_whole: bool
    """Whether nothing of it was skipped."""


def edits(gone: Sequence[Lineage], brought: Sequence[Lineage]) -> list[tuple[Lineage, Lineage]]:
    """Pair each record that has left a file with the one that it was edited into, if any."""
    # A record that was in the file beside the old one is no edit of it.
    earliest = min(map(_ingested, gone))
    later = [lineage for lineage in brought if _ingested(lineage) > earliest]
    old_papers = [lineage.version.summary.paper for lineage in gone]
    new_papers = [lineage.version.summary.paper for lineage in later]
    pairs = ((gone[old], later[new]) for old, new in edited_into(old_papers, new_papers))
    return [(old, new) for old, new in pairs if _ingested(old) < _ingested(new)]


def dropped_citations(
    gone: Sequence[Lineage], brought: Sequence[Lineage], stamp: int
) -> list[Lineage]:
    """Return the rows that have left a table of contexts.

    A table that shares no citing id with its earlier self is another table under its name.
    """
    old = [lineage for lineage in gone if lineage.version.summary.format == CONTEXT_TABLE]
    new = [lineage for lineage in brought if lineage.version.summary.format == CONTEXT_TABLE]
    has_old_rows = any(_ingested(lineage) != stamp for lineage in new)
    return old if has_old_rows or _citing_ids(old) & _citing_ids(new) else []


def _citing_ids(lineages: Sequence[Lineage]) -> set[str]:
    return {name_key(lineage.version.summary.paper.id) for lineage in lineages}


def _ingested(lineage: Lineage) -> int:
    return lineage.version.ingested or 0
