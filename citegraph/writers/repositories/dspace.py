"""Rows for DSpace's Batch Metadata Editing that add subjects and change nothing else.

The importer takes every row and column as a command, and a cell replaces all that its field held in
that language. So there is one subject column, and a row only for an item that gains something.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citegraph.errors import OptionError
from citegraph.paper import Original, Paper
from citegraph.repository_items import item_rows
from citegraph.writers.repositories.dspace_values import joined, new_values, split_cell, why_unsafe
from citegraph.writers.terms import Term

DEFAULT_FIELD = "dc.subject"
MAX_ITEMS = 1000
"""DSpace refuses a file with more rows, unless `bulkedit.import.max-items` is raised."""

# No "*": the importer reads that language as all of them, and would clear each.
_COLUMN = re.compile(r"(dc(?:terms)?\.subject(?:\.[A-Za-z][\w-]*)?)(?:\[([\w-]*)\])?")
_ITEM_ID = re.compile(r"\w[\w./-]*")
_DIFFERING_ROWS = (
    "two exports give it different subjects; read only the newest one, or ingest that one again"
)
_NO_ITEM_ID = "its id is not one that DSpace gives; read DSpace's own export"

Cells = dict[str, list[str]]
"""The values of one field by language, spelt as in a header: "[en]", "[]" or ""."""


class LeftOut(NamedTuple):
    """An item that would gain subjects, but has no row because importing it is not safe."""

    id: str
    title: str
    cause: str
    subjects: list[str]


class Batch(NamedTuple):
    header: tuple[str, str]
    rows: list[tuple[str, str]]
    left_out: list[LeftOut]


@dataclass
class _Item:
    title: str
    exports: list[Cells] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)


class BatchEdit:
    """Gathers each item's terms, since several papers may speak for one item."""

    def __init__(self, column: str, language: str) -> None:
        match = _COLUMN.fullmatch(column)
        if match is None:
            raise OptionError(
                "`dspace_field` must be a subject field such as dc.subject.mesh or dc.subject[en]: "
                "only those fields' present values are kept from the export"
            )
        self._field, self._named_tag = match[1], column[match.end(1) :]
        self._language = language.partition("-")[0]
        self._items: dict[str, _Item] = {}
        self.saw_subject_columns = False

    def __len__(self) -> int:
        return len(self._items)

    def add(self, paper: Paper, terms: Sequence[Term]) -> bool:
        """Note the terms for each of the paper's items, and return whether it has any.

        It has none unless DSpace exported it, and two if a repository holds it twice.
        """
        rows = item_rows(paper)
        for item_id, row in rows:
            item = self._items.setdefault(item_id, _Item(paper.title))
            item.exports.append(self._cells(row))
            item.terms += terms
            self.saw_subject_columns |= any(".subject" in name.lower() for name, _ in row.fields)
        return bool(rows)

    def batch(self) -> Batch:
        """Return a row for each item that gains a subject, and the items that are left out."""
        tag = self._named_tag or self._usual_tag()
        written = Batch(("id", self._field + tag), [], [])
        for item_id, item in self._items.items():
            gains = [new_values(_every_value(cells), item.terms) for cells in item.exports]
            if not any(gains):
                continue
            if cause := _why_left_out(item_id, item.exports, tag):
                labels = [value.partition("::")[0] for value in max(gains, key=len)]
                written.left_out.append(LeftOut(item_id, item.title, cause, labels))
            else:
                written.rows.append((item_id, joined([*item.exports[0].get(tag, []), *gains[0]])))
        return written

    def _cells(self, row: Original) -> Cells:
        """Return the values that an exported row has in our field, by language.

        A spreadsheet may have respelt a header, and DSpace adds up a column that comes twice.
        """
        cells: Cells = defaultdict(list)
        for header, cell in row.fields:
            name, bracket, language = "".join(header.split()).partition("[")
            if name.lower() == self._field.lower():
                cells[bracket + language] += split_cell(cell)
        return dict(cells)

    def _usual_tag(self) -> str:
        """Choose the fullest exported column in the terms' language, or else in none."""
        filled: Counter[str] = Counter()
        for item in self._items.values():
            filled.update({tag: bool(values) for tag, values in item.exports[0].items()})
        for language in (self._language, ""):
            for tag, _ in filled.most_common():
                is_writable = _COLUMN.fullmatch(self._field + tag) is not None
                if is_writable and re.split("[_-]", tag.strip("[]").lower())[0] == language:
                    return tag
        return f"[{self._language}]"


def _every_value(cells: Cells) -> Iterator[str]:
    return (value for values in cells.values() for value in values)


def _why_left_out(item_id: str, exports: list[Cells], tag: str) -> str | None:
    if not _ITEM_ID.fullmatch(item_id):
        return _NO_ITEM_ID
    # An export has a column if any of its items fills it, so an empty one is no difference.
    first, *later_exports = (
        {key: held for key, held in cells.items() if held} for cells in exports
    )
    if any(later != first for later in later_exports):
        return _DIFFERING_ROWS
    return next(filter(None, map(why_unsafe, first.get(tag, []))), None)
