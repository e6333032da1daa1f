"""Annif's subject tables: URI, label and notation with no header, or columns with names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citegraph.readers.base import Source
from citegraph.readers.cleanup.formulas import unguarded
from citegraph.readers.files.rows import column_key
from citegraph.readers.files.workbooks import is_workbook
from citegraph.readers.lists.scheme import Scheme
from citegraph.readers.lists.skos import Label, Labels, heading
from citegraph.readers.lists.tables import (
    QUOTE_IT,
    LineError,
    Record,
    filled_rows,
    records,
    samples,
)

_URI = re.compile(r"<\s*([^<>]+?)\s*>|((?:https?://[^\t,;|]|[A-Za-z][\w+.-]*:[^\s,;])[^<>]*)")
_URI_COLUMN = re.compile(r"(?:concept|subject|term)?(?:uri|iri|url)")
_LABEL_COLUMN = re.compile(
    r"(?:skos:)?(?:pref(?:erred)?|(?P<other>alt(?:ernative)?|hidden))?[ _]?"
    r"(?:labels?(?:[\W_]+(?:english|(?P<tag>[a-z]{2,3}(?:[-_][a-z\d]+)*))[)\]]?)?"
    r"|term|name|heading|subject|descriptor)"
)
_HEADER = "head the columns uri and label"


class _Columns(NamedTuple):
    """The positions of the columns in a table with no header."""

    uri: int
    label: int


def read_subjects(source: Source) -> Scheme | None:
    """Read a table of URIs and labels, or return None for a file that is no such table."""
    rows = records(source, _field, lambda fields: "uri" in fields and len(set(fields)) > 1)
    if rows is None:
        rows = _headless(source)
    if rows is None:
        return None
    by_uri: dict[str, Labels] = defaultdict(lambda: Labels([], []))
    for line, cells, _ in rows:
        cell = cells.pop("uri")
        if cell.startswith("#") or not (cell or any(cells.values())):
            continue
        if not (match := _URI.fullmatch(cell)):
            raise LineError(line, f"{cell[:80]!r} is not a URI" if cell else "a label has no URI")
        preferred, others = by_uri[match[1] or match[2]]
        for field, text in cells.items():
            kind, _, tag = field.partition("@")
            if kind != "label":
                wordings = (wording.strip() for wording in re.split("[|;]", text))
                others += [Label(tag, wording) for wording in wordings if wording]
            elif text:
                preferred.append(Label(tag, text))
    # Annif keeps the row of a deprecated concept, and empties its label.
    return Scheme(
        [heading(uri, *labels) for uri, labels in sorted(by_uri.items()) if labels.preferred]
    )


def _field(name: str) -> str | None:
    """Return "uri" for a column of URIs, and a kind and a language for labels: "label@en"."""
    if _URI_COLUMN.fullmatch(column_key(name)):
        return "uri"
    if match := _LABEL_COLUMN.fullmatch(name.lower()):
        return f"{match['other'] or 'label'}@{(match['tag'] or '').replace('_', '-')}"
    return None


def _headless(source: Source) -> Iterator[Record] | None:
    tables = [
        (layout, columns)
        for layout, sample in samples(source).items()
        if (columns := _columns([[cell.strip() for cell in row] for row in sample]))
    ]
    if not tables:
        return None
    tables = tables if is_workbook(source) else tables[:1]
    return (row for layout, columns in tables for row in _by_position(source, layout, *columns))


def _columns(sample: Sequence[Sequence[str]]) -> _Columns | None:
    """Find the columns of the URIs and of the labels, if most rows have a URI."""
    sample = [row for row in sample if sum(map(bool, row)) > 1 and not row[0].startswith("#")]
    uris = Counter(
        column for row in sample for column, cell in enumerate(row) if _URI.fullmatch(cell)
    )
    if not uris or 2 * max(uris.values()) < len(sample):
        return None
    [(uri, _)] = uris.most_common(1)
    cells = [
        (column, cell)
        for row in sample
        for column, cell in enumerate(row)
        if cell and column != uri
    ]
    filled = Counter(column for column, _ in cells)
    # A notation or a row's number may stand before the label.
    worded = Counter(column for column, cell in cells if re.search(r"[^\W\d_]{2}", cell))
    label = min(filled, key=lambda column: (2 * worded[column] <= filled[column], column))
    return _Columns(uri, label)


def _by_position(source: Source, layout: str, uri: int, label: int) -> Iterator[Record]:
    has_begun = False
    for line, cells, _ in filled_rows(source, layout, max(uri, label) + 1):
        cells += [""] * (max(uri, label) + 1 - len(cells))
        if cells[0].startswith("#"):
            continue
        if not has_begun and not _URI.fullmatch(cells[uri]):
            if not any(cells[1:]) or _field(cells[label]):  # a title, or a header like "id, label"
                continue
            raise LineError(line, f"this row has no URI; if it is a header, {_HEADER}")
        has_begun = True
        if sum(map(bool, cells)) > 3:
            raise LineError(line, f"it has more than a URI, a label and a notation; {_HEADER}")
        # The second half of "Pain, Postoperative" would pass for a notation.
        rest = cells[label + 1] if label + 1 < len(cells) and label + 1 != uri else ""
        if layout in (",", ";") and re.search("[a-z]{3}", rest):
            raise LineError(line, f"{rest[:80]!r} is no notation; {QUOTE_IT}, or {_HEADER}")
        yield Record(line, {"uri": cells[uri], "label@": unguarded(cells[label])}, may_be_cut=False)
