"""Put a record's other fields under RIS's tags, so that they can be written back."""

import re
from collections.abc import Callable, Iterable

from citegraph.readers.cleanup.subjects import split_subjects
from citegraph.readers.files.rows import plain_id
from citegraph.readers.formats.exports.record_types import ris_type
from citegraph.readers.formats.exports.records import split_authors

Pair = tuple[str, str]

# Not a tag of RIS: it repeats a name that its source marked as no person's.
ORGANISATION = "ORGANISATION"
# It also keeps Zotero from taking a first line such as "Size: 20" for one of ProCite's fields.
_NOTE_HEADING = "Other fields:"
_PAGE_RANGE = re.compile(r"(\w+) ?[-‐‑–—]+ ?(\w+)")
_BETWEEN_LINKS = re.compile(r"[;,|]?(?<!\s)\s++(?=https?://)|[;|](?=https?://)")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?(?:[ T][\d:.]+Z?)?")


def page_fields(pages: str) -> list[Pair]:
    """Return the pairs for a page or a range of pages."""
    match = _PAGE_RANGE.fullmatch(pages)
    return [("SP", match[1]), ("EP", match[2])] if match else [("SP", plain_id(pages))]


def ris_date(date: str) -> str:
    """Respell an ISO date with RIS's slashes. Any other spelling stays as it is."""
    match = _ISO_DATE.fullmatch(date)
    return "/".join(filter(None, match.groups())) if match else date


def ris_pairs(tag: str, value: str) -> list[Pair]:
    """Return a value as RIS spells it under the tag, with a line for each item of a list."""
    if tag == "SP":
        return page_fields(value)
    respell = _SPELLINGS.get(tag)
    return [(tag, respell(value) if respell else value)]


def note_of(fields: Iterable[Pair]) -> Pair:
    """Gather the names and values of the fields that RIS has no tag for in one note."""
    lines = [f"{name}: {value}" for name, value in fields]
    note = "\n".join([_NOTE_HEADING, *lines]) if lines else ""
    return "N1", note


def _names(cell: str) -> str:
    return "\n".join(split_authors(cell))


def _links(cell: str) -> str:
    return _BETWEEN_LINKS.sub("\n", cell) if cell.count("://") > 1 else cell


def _terms(cell: str) -> str:
    """Return a term a line, unless the cell has semicolons, at which the writers part it too."""
    return cell if ";" in cell else "\n".join(split_subjects(cell))


_SPELLINGS: dict[str, Callable[[str], str]] = {
    "TY": ris_type,
    "KW": _terms,
    "L1": lambda cell: cell.replace("; ", "\n"),
    **dict.fromkeys(("UR", "L2"), _links),
    **dict.fromkeys(("A2", "A3", "A4"), _names),
    **dict.fromkeys(("DA", "Y2"), ris_date),
    **dict.fromkeys(("VL", "IS", "EP", "C7", "ET"), plain_id),
}
