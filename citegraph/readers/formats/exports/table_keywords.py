"""Find the authors' keywords in a table's row, and tell them from an index's terms."""

import re
from collections.abc import Mapping, Sequence

from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.formats.exports.origins import (
    are_index_terms,
    is_from_index,
    is_from_publisher,
)
from citegraph.readers.formats.exports.table_cells import list_items
from citegraph.readers.formats.exports.table_columns import ANYONE, Layout

_ORIGIN_COLUMNS = (
    *("url", "link", "links", "archive", "librarycatalog", "database", "nameofdatabase"),
    *("databaseprovider", "datasource", "accessionnumber"),
)
_NUMBERED_KEYWORDS = re.compile(r"key(?:word|phrase)s?\d+")


def further_keywords(cells: Mapping[str, str], layout: Layout) -> list[str]:
    """Return the authors' keywords from numbered columns and from a manager's imported tags.

    A reference manager keeps what the item's site gave it, and only a publisher's are the authors'
    keywords. Zotero's manual tags are the user's.
    """
    whose = layout.producer.keywords
    if "keyphrases" in layout.named or whose == "machine-made":
        return []
    imported_key = "keywords" if whose == "imported" else "automatictags"
    imported = listed_keywords(cells.get(imported_key, ""))
    if imported and (not is_from_publisher(_origin(cells)) or are_index_terms(imported)):
        imported = []
    numbered = (cells[key] for key in filter(_NUMBERED_KEYWORDS.fullmatch, cells))
    return imported + [keyword for cell in numbered for keyword in listed_keywords(cell)]


def are_passed_on(keywords: Sequence[str], cells: Mapping[str, str], layout: Layout) -> bool:
    """Tell whether a column that is called just "Keywords" has an index's terms in this row."""
    if layout.producer is not ANYONE or "keyphrases" in layout.named:
        return False
    if not keywords or layout.columns["keyphrases"] not in (["keywords"], ["keyword"]):
        return False
    # People link their own rows to PubMed, whose headings give themselves away in any case.
    origin = _origin(cells).lower().replace("pubmed", "")
    is_from_rayyan = cells.get("key", "").startswith("rayyan-")
    return is_from_rayyan or is_from_index(origin) or are_index_terms(keywords)


def _origin(cells: Mapping[str, str]) -> str:
    return " ".join([cells[key] for key in _ORIGIN_COLUMNS if key in cells])


def whole_keywords(cell: str) -> list[str]:
    """Return the keywords of a cell in which a comma is part of a keyword."""
    return list_items(cell) or re.split("[;；]", cell)


def listed_keywords(cell: str) -> list[str]:
    """Return the keywords of a cell that lists them with any of the usual separators."""
    if not cell:
        return []
    return list_items(cell) or list(split_keywords(cell))
