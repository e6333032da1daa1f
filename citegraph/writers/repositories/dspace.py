"""Rows for DSpace's Batch Metadata Editing that add subjects and change nothing else.

The importer takes every row and column as a command, and a cell replaces all that its field held in
that language. So there is a subject column only for a language that is gained, a row only for an
item that gains something, and each cell repeats what the item holds there.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citegraph.errors import OptionError
from citegraph.language_codes import language_code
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
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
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
        self._language = _language_of(language)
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
        gains = {item_id: _gains(item) for item_id, item in self._items.items()}
        gained = [term for by_term in gains.values() for term in by_term]
        every_term = gained or [term for item in self._items.values() for term in item.terms]
        tag_of = self._tags(
            {_language_of(term.language) for term in every_term} or {self._language}
        )
        tags = sorted(set(tag_of.values()))
        written = Batch(("id", *(self._field + tag for tag in tags)), [], [])
        for item_id, item in self._items.items():
            if not gains[item_id]:
                continue
            if cause := _why_left_out(item_id, item.exports, tags):
                labels = [value.partition("::")[0] for value in gains[item_id].values()]
                written.left_out.append(LeftOut(item_id, item.title, cause, labels))
                continue
            cells = {tag: list(item.exports[0].get(tag, [])) for tag in tags}
            for term, value in gains[item_id].items():
                cells[tag_of[_language_of(term.language)]].append(value)
            written.rows.append((item_id, *map(joined, cells.values())))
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

    def _tags(self, languages: set[str]) -> dict[str, str]:
        """Choose the column for the terms of each language.

        A column that the user named takes those of its language. It takes all if it names no
        language, or if all are English.
        """
        named_language = _language_of(self._named_tag)
        if self._named_tag and (not named_language or languages == {"en"}):
            return dict.fromkeys(languages, self._named_tag)
        filled: Counter[str] = Counter()
        for item in self._items.values():
            filled.update({tag: bool(values) for tag, values in item.exports[0].items()})
        fullest_first = [
            tag for tag, _ in filled.most_common() if _COLUMN.fullmatch(self._field + tag)
        ]

        def usual_tag(language: str) -> str:
            fitting = [tag for tag in fullest_first if _language_of(tag) == language]
            if languages == {"en"}:  # a repository with one language may tag nothing
                fitting += [tag for tag in fullest_first if tag in ("", "[]")]
            return next(iter(fitting), f"[{language}]")

        return {
            language: self._named_tag if language == named_language else usual_tag(language)
            for language in languages
        }


def _language_of(tag: str) -> str:
    """Return the language of a tag such as "[pt_BR]", "[por]" or "pt-br", or "" for no tag."""
    tag = tag.strip("[]").lower()
    return language_code(tag) or re.split("[_-]", tag)[0]


def _gains(item: _Item) -> dict[Term, str]:
    """Return the terms that the item lacks, with their values. Of two exports, the most."""
    return max((new_values(_every_value(cells), item.terms) for cells in item.exports), key=len)


def _every_value(cells: Cells) -> Iterator[str]:
    return (value for values in cells.values() for value in values)


def _why_left_out(item_id: str, exports: list[Cells], tags: Sequence[str]) -> str | None:
    if not _ITEM_ID.fullmatch(item_id):
        return _NO_ITEM_ID
    # An export has a column if any of its items fills it, so an empty one is no difference.
    first, *later_exports = (
        {key: held for key, held in cells.items() if held} for cells in exports
    )
    if any(later != first for later in later_exports):
        return _DIFFERING_ROWS
    rewritten = (value for tag in tags for value in first.get(tag, []))
    return next(filter(None, map(why_unsafe, rewritten)), None)
