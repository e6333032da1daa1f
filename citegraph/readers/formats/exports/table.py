"""A paper a row, in CSV, TSV or xlsx: Scopus, Zotero, other exports and one's own spreadsheet."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from citegraph.errors import InputError
from citegraph.identifiers import identifiers
from citegraph.lines import MAX_ID_LENGTH
from citegraph.paper import Context, Paper, Reference
from citegraph.readers.base import NO_TEXT, Caveat, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.files.rows import (
    NO_ROWS,
    Row,
    chosen_columns,
    column_key,
    find_header,
    likely_header,
    listing,
    may_be_prose,
    plain_id,
    rows,
    whole_number,
)
from citegraph.readers.formats import context_table
from citegraph.readers.formats.exports.records import (
    exported_paper,
    is_from_publisher,
    split_authors,
)
from citegraph.readers.formats.exports.references import (
    scopus_references,
    web_of_science_references,
)

# Each field's usual headers as `column_key`s, the most specific first.
_HEADERS = {
    "id": "id paperid docid documentid articleid",
    "title": "title articletitle documenttitle papertitle itemtitle primarytitle titel titre "
    "título titulo",
    "abstract": "abstract abstractnote abstracttext paperabstract abstracts summary resumen résumé "
    "resumo zusammenfassung text description",
    "keyphrases": "authorkeywords authorskeywords authorkeyphrases keyphrases keywords keyword "
    "keyphrase keyterms",
    "authors": "authorfullnames authors author authornames creators creator",
    "year": "year publicationyear pubyear yearpublished publicationdate datepublished publishtime "
    "pubdate published date",
    "venue": "venue sourcetitle journal publicationtitle journaltitle journalname journalbook "
    "booktitle conference",
    "doi": "doi itemdoi doilink doiurl",
    "pmid": "pmid pubmedid",
    "pmcid": "pmcid",
    "arxiv": "arxivid arxiv",
    "references": "references citedreferences",
    "cited_contexts": "citedcontexts",
    "citing_contexts": "citingcontexts",
}
COLUMNS = {field: tuple(headers.split()) for field, headers in _HEADERS.items()}
FIELDS = (*COLUMNS, *context_table.COLUMNS)
"""What `--column FIELD=HEADER` can name."""

_OTHER_FIELD_NAMES = {
    "keywords": "keyphrases",
    "author": "authors",
    "citing_id": "citing",
    "cited_id": "cited",
}
_INTERCHANGEABLE = frozenset({"authors", "year", "venue", "doi"})
_LINK_COLUMNS = ("eid", "utuniquewosid", "utuniqueid", "link", "url", "extra")
_NUMBERED_KEYWORDS = re.compile(r"key(?:word|phrase)s?\d+")
_NUMBER = re.compile("[1-9]")
_TOTAL = re.compile(r"(?:grand |sub ?)?totals?:?|sum:?", re.I)
_DAY_ZERO = date(1899, 12, 30)
_OLD_WORKBOOK_MAGIC = b"\xd0\xcf\x11\xe0"
_MAX_LIST_LENGTH = 10**6


def _score(named: Mapping[str, str], header: Sequence[str]) -> int:
    keys = set(header)
    found = {field for field, usual in COLUMNS.items() if keys.intersection(usual)}
    found |= {field for field, name in named.items() if column_key(name) in keys}
    return len(found) if found & {"title", "abstract"} else 0


def _recognises(source: Source) -> bool:
    if _is_other_spreadsheet(source) or likely_header(source):
        return True
    header = find_header(source, partial(_score, {}))
    if header is None or len(header.keys) < 2:
        return False
    # A line of prose can read "Text, images and graphs", or "the title, abstract, and keywords".
    return not may_be_prose(header) or _score({}, header.keys) > 0.7 * len(header.keys)


def _is_other_spreadsheet(source: Source) -> bool:
    is_xls = source.magic.startswith(_OLD_WORKBOOK_MAGIC) and source.name.lower().endswith(".xls")
    return is_xls or b"opendocument.spreadsheet" in source.magic[:100]


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    if _is_other_spreadsheet(source):
        raise InputError("this kind of spreadsheet is not read; save it as .xlsx or CSV")
    named = named_columns(options.columns)
    if named and context_table.has_columns(source, named):
        yield from context_table.read_contexts(source, replace(options, columns=named))
        return
    score = partial(_score, named)
    header = find_header(source, score) or likely_header(source)
    if header is None:
        raise InputError("it has no header row that names a title or an abstract column")
    columns = chosen_columns(header, COLUMNS, named)
    if not columns["title"] and not columns["abstract"]:
        advice = 'name one with `columns={"title": "HEADER"}` or `columns={"abstract": "HEADER"}`'
        raise InputError(f"it has no title or abstract column; {advice}; {listing(header)}")
    for field in ("title", "abstract"):
        if columns[field] and f"{columns[field][0]}2" in header.keys and field not in named:
            raise InputError(
                f'it has two {field} columns; choose with `columns={{"{field}": "HEADER"}}`'
            )
    for row in rows(source, score, mend=_without_extra_funding_texts):
        if isinstance(row, Problem):
            yield row
            continue
        # The sheets of a workbook, and joined exports, need not use the same headers.
        fields = _fields(row, named)
        paper = _paper(row.cells, fields, is_chosen="keyphrases" in named)
        if not paper.abstract and _TOTAL.fullmatch(paper.title):
            yield Caveat(source.name, "a row of totals is left out", row.line)
        elif not paper.has_text:
            yield Problem(source.name, NO_TEXT, row.line)
        elif len(paper.id) > MAX_ID_LENGTH:
            yield Problem(source.name, f"the id is over {MAX_ID_LENGTH} characters long", row.line)
        else:
            yield paper
            yield from (Caveat(source.name, cause, row.line) for cause in _left_out(fields, paper))


def _left_out(fields: Mapping[str, str], paper: Paper) -> Iterator[str]:
    """Spreadsheets shorten years and round long numbers, and guessing could merge two papers."""
    if paper.year is None and _NUMBER.search(fields["year"]):
        yield "a date without a four-digit year is left out"
    if _NUMBER.search(fields["pmid"]) and not identifiers(pmid=whole_number(fields["pmid"])):
        yield "a PMID that is rounded, or is not one whole number, is left out"
    if paper.doi is None and _NUMBER.search(fields["doi"]):
        yield "a DOI that is not of the form 10.1234/name is left out"


def named_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's choices under the names in `FIELDS`."""
    named = {}
    for typed, header in columns.items():
        field = typed.strip().lower().replace("-", "_")
        field = _OTHER_FIELD_NAMES.get(field, field)
        if field not in FIELDS:
            raise InputError(f'`columns` has no field "{typed}"; use one of {", ".join(FIELDS)}')
        named[field] = header
    return named


def _fields(row: Row, named: Mapping[str, str]) -> dict[str, str]:
    taken = {field: column_key(name) for field, name in named.items() if field in COLUMNS}
    fields = {field: row.cells.get(key, "") for field, key in taken.items()}
    for field in COLUMNS.keys() - taken.keys():
        # Beside an empty "Author Keywords", "Keywords" are someone else's; any date gives a year.
        present = row.cells if field in _INTERCHANGEABLE else row.keys
        keys = (key for key in COLUMNS[field] if key in present and key not in taken.values())
        fields[field] = next((row.cells.get(key, "") for key in keys), "")
    return fields


def _without_extra_funding_texts(header: Sequence[str], cells: list[str]) -> list[str]:
    """Scopus has as many "Funding Text" columns as an export needs, so joined ones differ."""
    funding = [index for index, key in enumerate(header) if key.startswith("fundingtext")]
    if not funding or header[-1] != "eid" or not cells[-1].startswith("2-s2.0-"):
        return cells
    end = funding[-1] + 1
    return cells[:end] + cells[end + len(cells) - len(header) :]


def _paper(cells: Mapping[str, str], fields: Mapping[str, str], *, is_chosen: bool) -> Paper:
    keywords = _keywords(fields["keyphrases"])
    if not is_chosen:
        keywords += _keywords(_zotero_keywords(cells))
        for key in filter(_NUMBERED_KEYWORDS.fullmatch, cells):
            keywords += _keywords(cells[key])
    own_id = fields["id"]
    paper = exported_paper(
        own_id=plain_id(own_id),
        title=fields["title"],
        abstract=fields["abstract"],
        doi=fields["doi"] or own_id,
        pmid=whole_number(fields["pmid"]),
        pmcid=fields["pmcid"],
        arxiv=fields["arxiv"],
        links="\n".join(cells.get(key, "") for key in _LINK_COLUMNS),
        date=_year(fields["year"]),
        venue=fields["venue"],
        authors=_items(fields["authors"]) or split_authors(fields["authors"]),
        keywords=keywords,
        references=_references(fields["references"], is_wos="citedreferences" in cells),
    )
    # CORD-19 names each parse of a paper by its hash.
    parses = cells.get("sha", "").split("; ") if "corduid" in cells else []
    return replace(
        paper,
        ids=(*paper.ids, *(name for sha in parses for name in identifiers(s2=sha))),
        cited_contexts=_contexts(fields["cited_contexts"]),
        citing_contexts=_contexts(fields["citing_contexts"]),
    )


def _zotero_keywords(cells: Mapping[str, str]) -> str:
    """Manual tags are the user's own, or whatever was imported. Automatic ones come from the site
    that the item was saved from, and only a publisher's are the authors' keywords."""
    origin = " ".join(cells.get(key, "") for key in ("url", "archive", "librarycatalog"))
    tags = cells.get("automatictags", "")
    return tags if tags and is_from_publisher(origin) else ""


def _keywords(cell: str) -> list[str]:
    return _items(cell) or list(split_keywords(cell)) if cell else []


def _contexts(cell: str) -> tuple[Context, ...]:
    passages = (" ".join(text.split()) for text in _items(cell) or cell.splitlines())
    return tuple(Context(text) for text in passages if text)


def _items(cell: str) -> list[str]:
    """The strings of a cell that holds a list as JSON or Python writes it."""
    if cell == "[]":
        return [""]
    if not re.match(r"""\[\s*["']""", cell) or len(cell) > _MAX_LIST_LENGTH:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            items = [item for item in ast.literal_eval(cell) if isinstance(item, str)]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return []
    # JSON writes a rare character as two escapes, which Python does not join.
    return [item.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for item in items]


def _year(cell: str) -> str:
    cell = whole_number(cell)
    if cell.isdecimal() and len(cell) == 5:  # spreadsheets keep a date as a count of days
        return str(_DAY_ZERO + timedelta(days=int(cell)))
    return cell[:4] if cell.isdecimal() and len(cell) == 8 else cell


def _references(cell: str, *, is_wos: bool) -> list[Reference]:
    entries = _items(cell) or [entry.strip() for entry in re.split(r";\s|\n", cell)]
    if not any(", " in entry or entry.count(" ") > 1 for entry in entries):
        names = (name for entry in entries for name in re.split(r";(?!2-)", entry))
        return [Reference(ids=ids) for name in names if (ids := identifiers(id=name))]
    if is_wos:
        return web_of_science_references(entries)
    return [reference for line in cell.splitlines() for reference in scopus_references(line)]


READER = Reader("table", _recognises, _read, if_empty=NO_ROWS)
