"""Read DSpace's metadata export, the CSV of its Batch Metadata Editing.

A header is `schema.element.qualifier[language]`, and one field has a column for each language that
any item gives it. `||` parts a cell's values, and a value may end in `::authority::confidence`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from citegraph.errors import InputError
from citegraph.identifiers import find_doi, identifiers
from citegraph.language_codes import language_code
from citegraph.paper import Original, Paper
from citegraph.readers.base import HEAD_SIZE, NO_TEXT, Caveat, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.keyword_lists import author_keywords
from citegraph.readers.cleanup.languages import Version, language_of_side
from citegraph.readers.cleanup.subjects import clean_subjects, distinct, split_subjects
from citegraph.readers.cleanup.typed_subjects import typed_subjects
from citegraph.readers.files.rows import (
    NO_ROWS,
    Header,
    Row,
    column_key,
    find_header,
    is_missing,
    listing,
    rows,
    whole_number,
)
from citegraph.readers.files.workbooks import is_workbook
from citegraph.readers.formats import dspace_sides
from citegraph.readers.formats.exports.record_types import thesis_originals
from citegraph.readers.formats.exports.records import exported_paper
from citegraph.readers.formats.exports.table import left_out, named_columns
from citegraph.readers.formats.exports.table_cells import date_text

_HEADER = re.compile(r"(\w+(?:\.[\w-]+){1,2}) ?(?:\[([^\[\]]*)\])?")
_DC = r"dc(?:terms)?\."
_SUBJECT = re.compile(rf"{_DC}subject")
# The first pattern that fits a field gives its role. Repositories add qualifiers of their own.
_PATTERNS = {
    "id": "id",
    "collection": "collection",
    "title": rf"{_DC}title",
    "other titles": r"dc\.title\.(?:alternative|translated|english)|dcterms\.alternative",
    "abstract": r"dc\.description\.abstract\w*|dcterms\.abstract",
    "descriptions": rf"{_DC}description",
    "authors": r"dc\.contributor\.authors?",
    "creators": rf"{_DC}creator",
    "year": r"dc\.date\.issued|dcterms\.issued",
    "other dates": rf"{_DC}date",
    "venue": r"dc\.(?:relation|source|identifier)\.journal(?:title)?|oaire\.citation\.title",
    "wholes": r"dc\.relation\.ispartof|dcterms\.ispartof",
    "types": rf"{_DC}type(?:\.\w+)?",
    "language": rf"{_DC}language(?:\.(?:iso|rfc)[\w-]*)?",
    "doi": r"\w+\.identifier\.doi",
    "pmid": r"\w+\.identifier\.(?:pmid|pubmed(?:id)?)",
    "pmcid": r"\w+\.identifier\.pmc(?:id)?",
    "arxiv": r"\w+\.identifier\.arxiv(?:id)?",
    "links": rf"{_DC}identifier(?:\.(?:uri|url|other))?",
    "codes and machine-made terms": rf"{_DC}subject\.(?:ddc\w*|dewey\w*|cdd|lcc|udc|cdu|udk|jel\w*"
    r"|msc\d*|pacs|\w*classification\w*|\w*codes?|keywords?-?plus)",
    "keyphrases": rf"{_DC}(?:subject\.(?:author[\w-]*(?<!authority)|[\w-]*keyword[\w-]*|kw)"
    r"|keywords?)",
    "subjects": rf"{_DC}subject(?:\.[\w-]+)?",
}
_ROLES = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}
# A value may hold "::" itself, and so may the authority of a related item.
_AUTHORITY = re.compile(
    r"(?:::(?:virtual|will be (?:generated|referenced)::[\w-]+))?::(?:(?!::).){0,500}::-?\d{1,3}$"
)
# An editor may leave the confidence out.
_BARE_AUTHORITY = re.compile(r"::(?:https?://\S+|[\w.:-]{0,40}\d{4}[\w.-]{0,40})$")
_HANDLE = re.compile(r"(?:hdl\.handle\.net/|/handle/|^hdl:)(\d[\d.]*/[^\s/?#]+)")
_CUT_SHORT = "the last row ends before its subjects do, so the file may be cut short"
_DAMAGED_HEADER = "its header has a damaged character, which may hide subjects; export it again"
_DAMAGED_ROW = "a damaged character has joined two of its cells; export it again"


class _Column(NamedTuple):
    position: int
    name: str
    field: str
    language: str | None


def _column(position: int, name: str) -> _Column:
    match = _HEADER.fullmatch(name.strip())
    if match is None:
        return _Column(position, name, column_key(name), None)
    return _Column(position, match[0], match[1].lower(), (match[2] or "").strip("* ") or None)


class _Layout:
    """A layout knows the columns of each role under one header.

    `named` maps roles to the headers that the user chose for them.
    """

    def __init__(self, header: Header, named: Mapping[str, str]) -> None:
        self.names = header.names
        columns = [_column(position, name) for position, name in enumerate(header.names)]
        self.subject_columns = [column for column in columns if _SUBJECT.match(column.field)]
        self.roles: dict[str, list[_Column]] = {role: [] for role in _ROLES}
        for column in columns:
            if role := _role(column.field):
                self.roles[role].append(column)
        # DSpace knows an item by these, whichever column names the paper.
        self.item_columns = [*self.roles["id"][:1], *self.roles["collection"][:1]]
        for role, name in named.items():
            if role not in _ROLES:
                raise InputError(f"DSpace has no {role}; read it as a table with `input_format`")
            wanted = _column(0, name)
            # Without brackets, a name stands for the field in every language.
            chosen = [
                column
                for column in columns
                if column.field == wanted.field
                and ("[" not in name or column.language == wanted.language)
            ]
            if not chosen:
                raise InputError(f'it has no column "{name}" for {role}; {listing(header)}')
            for unnamed_role in self.roles.keys() - named.keys():
                self.roles[unnamed_role] = [
                    column for column in self.roles[unnamed_role] if column not in chosen
                ]
            self.roles[role] = chosen

    def versions(self, row: Row, *roles: str) -> list[Version]:
        """Return the row's values for the first of the roles that has any."""
        for role in roles:
            versions = [
                Version(text, column.language)
                for column in self.roles[role]
                for text in _values(row, column)
            ]
            if versions:
                return versions
        return []

    def texts(self, row: Row, *roles: str) -> list[str]:
        return [version.text for version in self.versions(row, *roles)]


def _role(field: str) -> str | None:
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(field)), None)


def _cell(row: Row, column: _Column) -> str:
    return row.raw[column.position] if column.position < len(row.raw) else ""


def _values(row: Row, column: _Column) -> list[str]:
    cell = _cell(row, column).strip()
    if is_missing(cell):
        return []
    values = (value.strip() for value in cell.split("||"))
    return [_AUTHORITY.sub("", value) if "::" in value else value for value in values if value]


def _score(keys: Sequence[str]) -> int:
    count = sum(key.startswith("dc") for key in keys)
    return count + 1 if count and "id" in keys else 0


def _is_header(cells: Sequence[str]) -> bool:
    """Tell whether a row is a further header. Two exports that were joined may share few
    columns."""
    return "id" in cells and any(cell.startswith(("dc.", "dcterms.")) for cell in cells)


def _recognises(source: Source) -> bool:
    header = find_header(source, _score)
    if header is None:
        return False
    fields = [_column(0, name).field for name in header.names if name.strip()]
    # A user's own table may borrow a name such as "dc.subject".
    has_text = any(_role(field) in ("title", "abstract") for field in fields)
    return has_text or all("." in field or _role(field) for field in fields)


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    header = find_header(source, _score)
    if header is None:
        raise InputError('it has no header row with "id" and a field such as "dc.title"')
    if not is_workbook(source):
        with source.text() as stream:
            if any("\ufffd" in stream.readline(HEAD_SIZE) for _ in range(header.index + 1)):
                raise InputError(_DAMAGED_HEADER)
    named = named_columns(options.columns)
    layout = _Layout(header, named)
    if not any(layout.roles[role] for role in ("title", "abstract", "descriptions")):
        raise InputError(f"it has no dc.title or dc.description.abstract; {listing(header)}")
    for row in rows(source, _score, is_header=_is_header):
        if isinstance(row, Problem):
            yield row
            continue
        if row.names is not layout.names:
            layout = _Layout(replace(header, names=row.names), named)
        # Written back, subjects that were taken for empty would be erased from the repository.
        if not row.has_line_break and any(
            column.position >= row.width for column in layout.subject_columns
        ):
            yield Problem(source.name, _CUT_SHORT, row.line)
            continue
        if row.width < len(row.keys) and any("\ufffd" in cell for cell in row.raw):
            yield Problem(source.name, _DAMAGED_ROW, row.line)
            continue
        fields = _single_fields(row, layout)
        paper = _paper(row, layout, fields, options.language)
        if paper.has_text:
            yield paper
            yield from (Caveat(source.name, cause, row.line) for cause in left_out(fields, paper))
        else:
            yield Problem(source.name, NO_TEXT, row.line)


def _single_fields(row: Row, layout: _Layout) -> dict[str, str]:
    """Return the fields that a paper has only one of, as `left_out` expects them."""

    def first(*roles: str) -> str:
        return next(iter(layout.texts(row, *roles)), "")

    return {role: first(role) for role in ("id", "pmid", "pmcid", "arxiv")} | {
        "year": first("year", "other dates"),
        "venue": first("venue", "wholes"),
        "doi": " ".join(layout.texts(row, "doi")),
    }


def _paper(row: Row, layout: _Layout, fields: Mapping[str, str], language: str | None) -> Paper:
    links = layout.texts(row, "links")
    titles, other_titles = layout.versions(row, "title"), layout.versions(row, "other titles")
    title = dspace_sides.title(titles, other_titles, language)
    cells = [(_values(row, column), column.language) for column in layout.roles["abstract"]]
    descriptions = layout.versions(row, "descriptions")
    named = next(filter(language_code, layout.texts(row, "language")), "")
    # A publisher's address can hold a DOI with more path after it.
    dois = (link for link in links if not link.startswith("http") or "doi.org/" in link)
    keywords = dspace_sides.keywords(layout.versions(row, "keyphrases"), language)
    paper = exported_paper(
        given_id="" if fields["id"] == "+" else whole_number(fields["id"]),  # "+" is a new item
        title=title.text,
        abstract=dspace_sides.abstract(cells, descriptions, title.text, language),
        language=language_of_side(title, len(titles) + (title not in titles), named),
        doi=find_doi(" ".join([fields["doi"], *dois])) or "",
        pmid=whole_number(fields["pmid"]),
        pmcid=fields["pmcid"],
        arxiv=fields["arxiv"],
        links="\n".join(links),
        date=date_text(fields["year"]),
        venue=fields["venue"],
        authors=dict.fromkeys(map(_label, layout.texts(row, "authors", "creators"))),
        keywords=author_keywords(list(map(_label, keywords))),
    )
    handles = (match[1] for link in links if (match := _HANDLE.search(link)))
    handle_ids = [key for name in dict.fromkeys(handles) for key in identifiers(id=f"hdl:{name}")]

    return replace(
        paper,
        ids=(*paper.ids, *handle_ids),
        subjects=distinct(_subjects(row, layout)),
        originals=(
            Original("dspace", _kept_cells(row, layout)),
            *thesis_originals(layout.texts(row, "types")),
        ),
    )


def _kept_cells(row: Row, layout: _Layout) -> tuple[tuple[str, str], ...]:
    """Return the headers and cells that are needed to write the item's subjects back."""
    kept = []
    for column in layout.item_columns:
        cell = _cell(row, column).strip()
        kept.append((column.field, whole_number(cell) if column.field == "id" else cell))
    kept += [(column.name, _cell(row, column)) for column in layout.subject_columns]
    return tuple(kept)


def _label(value: str) -> str:
    """Return a value without the authority's key that may follow it."""
    return _BARE_AUTHORITY.sub("", value) if "::" in value else value


def _subjects(row: Row, layout: _Layout) -> Iterator[str]:
    for column in layout.roles["subjects"]:
        values = _values(row, column)
        for value in values:
            if "::" not in value and column.field.endswith((".subject", ".other")):
                terms = typed_subjects(value, is_alone=len(values) == 1)
            else:
                # DSpace's own vocabularies store the whole path: "Science::Biology::Botany".
                terms = split_subjects(_label(value).rpartition("::")[2])
            yield from clean_subjects(terms, is_mesh="mesh" in column.field)


READER = Reader("dspace", _recognises, _read, if_empty=NO_ROWS)
