"""Read papers in CSV, TSV or xlsx: the exports of databases and managers, or a user's sheet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from citegraph.errors import InputError
from citegraph.identifiers import identifiers
from citegraph.paper import MAX_ID_LENGTH, Context, Paper, Reference
from citegraph.readers.base import NO_TEXT, Caveat, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.subjects import clean_subjects, distinct, split_subjects
from citegraph.readers.cleanup.typed_subjects import typed_subjects
from citegraph.readers.files.keyword_rows import Gathering, are_lists, gather
from citegraph.readers.files.other_files import table_kind
from citegraph.readers.files.rows import (
    NO_ROWS,
    Header,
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
from citegraph.readers.formats.exports.records import Pairs, exported_paper, split_authors
from citegraph.readers.formats.exports.references import (
    dimensions_references,
    openalex_ids,
    scopus_references,
    web_of_science_references,
)
from citegraph.readers.formats.exports.table_cells import date_text, list_items
from citegraph.readers.formats.exports.table_columns import (
    COLUMNS,
    EXTRACTED,
    OPENALEX,
    Layout,
    Layouts,
    known_columns,
    producer_of,
)
from citegraph.readers.formats.exports.table_kept import KeptColumns
from citegraph.readers.formats.exports.table_keywords import (
    are_passed_on,
    further_keywords,
    listed_keywords,
    whole_keywords,
)
from citegraph.readers.unread import UnreadFields

FIELDS = (*COLUMNS, *context_table.COLUMNS)
"""What `--column FIELD=HEADER` can name."""

_OTHER_FIELD_NAMES = {
    "keywords": "keyphrases",
    "subject": "subjects",
    "author": "authors",
    "citing_id": "citing",
    "cited_id": "cited",
}
_LABELLED_PMID = re.compile(
    r"(?:pubmed(?:\.ncbi\.nlm\.nih\.gov)?|medline)[ :/]+(\d+)\b(?!\.\d)", re.I
)
_LINKED_PMCID = re.compile(r"/articles/((?:PMC)?\d+)")
_NUMBER = re.compile("[1-9]")
_TOTAL = re.compile(r"(?:grand |sub ?)?totals?:?|sum:?", re.I)
_OLD_WORKBOOK_MAGIC = b"\xd0\xcf\x11\xe0"
_NAME_THE_COLUMN = 'read it with `columns={{"{attribute}": "{field}"}}`'
_INDEX_TERMS = (
    "keywords that an index assigned are not taken for the authors'; "
    'to read them all, give `columns={"keyphrases": "Keywords"}`'
)


def _score(named: Mapping[str, str], header: Sequence[str]) -> int:
    """Count the fields that a header names. Without a title or an abstract, it scores 0."""
    keys = set(header)
    fields = {field for field, usual in known_columns(keys).items() if keys.intersection(usual)}
    fields |= {field for field, name in named.items() if column_key(name) in keys}
    return len(fields) if fields & {"title", "abstract"} else 0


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
    columns = chosen_columns(header, known_columns(header.keys), named)
    _check_text_columns(header, columns, named)
    read_rows = partial(rows, source, score, mend=_without_extra_funding_texts)
    layouts = Layouts(named)
    gathering = Gathering()
    if _may_repeat_papers(header, columns):
        gathering = gather(
            _fields(row, layouts.of(row)) for row in read_rows() if isinstance(row, Row)
        )
    row_number = -1
    unread = UnreadFields(source.name, _NAME_THE_COLUMN)
    kept_columns: dict[Layout, KeptColumns] = {}
    for row in read_rows():
        if isinstance(row, Problem):
            yield row
            continue
        row_number += 1
        if row_number in gathering.later_rows:
            continue
        layout = layouts.of(row)
        fields = _fields(row, layout)
        keyword_cells = [fields["keyphrases"]]
        if gathered := gathering.papers.get(row_number):
            keyword_cells = gathered.keyword_cells
            fields = gathered.fuller_fields or fields
            fields = {**fields, "subjects": "\n".join(gathered.subject_cells)}
        # A comma in a cell that holds one keyword is part of that keyword.
        is_whole = gathering.has_one_keyword_a_row or layout.producer is EXTRACTED
        split = whole_keywords if is_whole else listed_keywords
        keywords = [keyword for cell in keyword_cells for keyword in split(cell)]
        if layout not in kept_columns:
            kept_columns[layout] = KeptColumns(row, layout)
        kept = kept_columns[layout].of(row.cells, fields)
        if gathered:
            kept.append(("KW", fields["subjects"]))
        if are_passed_on(keywords, row.cells, layout):
            kept.append(("KW", "\n".join(keywords)))
            keywords = []
            yield Caveat(source.name, _INDEX_TERMS, row.line)
        keywords += further_keywords(row.cells, layout)
        paper = _paper(row.cells, fields, layout, keywords, kept)
        unread.watch(paper, _unread_cells(row, layout))
        if not paper.abstract and _TOTAL.fullmatch(paper.title):
            yield Caveat(source.name, "a row of totals is left out", row.line)
        elif not paper.has_text:
            yield Problem(source.name, NO_TEXT, row.line)
        elif len(paper.id) > MAX_ID_LENGTH:
            yield Problem(source.name, f"the id is over {MAX_ID_LENGTH} characters long", row.line)
        else:
            yield paper
            yield from (Caveat(source.name, cause, row.line) for cause in left_out(fields, paper))
    yield from unread.caveats()


def _check_text_columns(
    header: Header, columns: Mapping[str, Sequence[str]], named: Mapping[str, str]
) -> None:
    """Refuse a table that has no column of text, or two of which the user chose neither."""
    if not columns["title"] and not columns["abstract"]:
        advice = 'name one with `columns={"title": "HEADER"}` or `columns={"abstract": "HEADER"}`'
        columns_seen = listing(header) + table_kind(header.keys)
        raise InputError(f"it has no title or abstract column; {advice}; {columns_seen}")
    for field in ("title", "abstract"):
        if columns[field] and f"{columns[field][0]}2" in header.keys and field not in named:
            raise InputError(
                f'it has two {field} columns; choose with `columns={{"{field}": "HEADER"}}`'
            )


def _unread_cells(row: Row, layout: Layout) -> Iterator[tuple[str, str]]:
    read_keys = {key for keys in layout.columns.values() for key in keys}
    for key, name in zip(row.keys, row.names, strict=False):
        if key and key in row.cells and key not in read_keys:
            yield name.strip(), row.cells[key]


def _may_repeat_papers(header: Header, columns: Mapping[str, Sequence[str]]) -> bool:
    """Tell whether the first rows suggest a row for each keyword or subject of a paper.

    Gathering such rows reads a table twice, so it is spared where they show no need.
    """
    if producer_of(header.keys) is EXTRACTED:
        return True

    def sample(field: str) -> list[str]:
        position = header.keys.index(columns[field][0])
        return [row[position] for row in header.sample if position < len(row)]

    if columns["keyphrases"] and not are_lists(sample("keyphrases")):
        return True
    subjects = sample("subjects") if columns["subjects"] else []
    return any(subjects) and not are_lists(subjects) and not any(";" in cell for cell in subjects)


def left_out(fields: Mapping[str, str], paper: Paper) -> Iterator[str]:
    """Yield a message for each date, PMID or DOI of a row that could not be read.

    Spreadsheets shorten years and round long numbers, and guessing could merge two papers.
    """
    if paper.year is None and _NUMBER.search(fields["year"]):
        yield "a date without a four-digit year is left out"
    if _NUMBER.search(fields["pmid"]) and not identifiers(pmid=_pmid(fields["pmid"])):
        yield "a PMID that is rounded, or is not one whole number, is left out"
    if paper.doi is None and _NUMBER.search(fields["doi"]):
        yield "a DOI that is not of the form 10.1234/name is left out"


def named_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """Return the user's choices of columns, with each field spelled as in `FIELDS`."""
    named = {}
    for typed, header in columns.items():
        field = typed.strip().lower().replace("-", "_")
        field = _OTHER_FIELD_NAMES.get(field, field)
        if field not in FIELDS:
            raise InputError(f'`columns` has no field "{typed}"; use one of {", ".join(FIELDS)}')
        named[field] = header
    return named


def _fields(row: Row, layout: Layout) -> Mapping[str, str]:
    fields = layout.fields(row.cells)
    if fields["subjects"]:
        fields["subjects"] = "\n".join(_subjects(row.cells, layout))
    return fields


def _subjects(cells: Mapping[str, str], layout: Layout) -> Iterator[str]:
    """Yield the subjects of every column: IEEE and Embase have one for each thesaurus or part."""
    for key in layout.columns["subjects"]:
        cell = cells.get(key, "")
        if cell and not cell.startswith(("[{", "{")):  # objects, of which no part is known
            terms = list_items(cell) or split_subjects(cell, is_emtree=key.startswith("emtree"))
            if len(terms) == 1 and key.startswith("subject"):
                terms = typed_subjects(terms[0], is_alone=False)
            yield from clean_subjects(terms, is_mesh="mesh" in key)


def _without_extra_funding_texts(header: Sequence[str], cells: list[str]) -> list[str]:
    """Drop the cells by which a row of Scopus is wider than the header.

    Scopus has as many "Funding Text" columns as an export needs, so joined exports differ.
    """
    funding = [index for index, key in enumerate(header) if key.startswith("fundingtext")]
    if not funding or header[-1] != "eid" or not cells[-1].startswith("2-s2.0-"):
        return cells
    end = funding[-1] + 1
    return cells[:end] + cells[end + len(cells) - len(header) :]


def _paper(
    cells: Mapping[str, str],
    fields: Mapping[str, str],
    layout: Layout,
    keywords: Sequence[str],
    kept: Pairs,
) -> Paper:
    given_id = fields["id"]
    accession = fields["accession"]
    pmcid_link = _LINKED_PMCID.search(fields["pmcid"])
    if layout.producer is OPENALEX and (cited := openalex_ids(fields["references"])):
        references = [Reference(ids=identifiers(id=name)) for name in cited]
    else:
        references = _references(fields["references"], is_wos="citedreferences" in cells)
    separator = layout.producer.author_separator
    paper = exported_paper(
        given_id=plain_id(given_id),
        title=fields["title"],
        abstract=fields["abstract"],
        doi=fields["doi"] or given_id,
        pmid=_pmid(fields["pmid"]),
        pmcid=pmcid_link[1] if pmcid_link else fields["pmcid"],
        arxiv=fields["arxiv"],
        accession=next(iter(openalex_ids(accession)), accession),
        links=fields["links"],
        date=date_text(fields["year"]),
        venue=fields["venue"],
        authors=list_items(fields["authors"]) or split_authors(fields["authors"], separator),
        keywords=keywords,
        subjects=distinct(fields["subjects"].splitlines()),
        references=references,
        kept=kept,
    )
    # CORD-19 names each parse of a paper by its hash.
    parse_hashes = cells.get("sha", "").split("; ") if "corduid" in cells else []
    if not (parse_hashes or fields["cited_contexts"] or fields["citing_contexts"]):
        return paper
    return replace(
        paper,
        ids=(*paper.ids, *(name for sha in parse_hashes for name in identifiers(s2=sha))),
        cited_contexts=_contexts(fields["cited_contexts"]),
        citing_contexts=_contexts(fields["citing_contexts"]),
    )


def _pmid(cell: str) -> str:
    """Return the number in a PMID cell. Cochrane writes "PUBMED 123", and OpenAlex a link."""
    labelled = _LABELLED_PMID.findall(cell)
    return labelled[0] if len(labelled) == 1 else whole_number(cell)


def _contexts(cell: str) -> tuple[Context, ...]:
    passages = (" ".join(text.split()) for text in list_items(cell) or cell.splitlines())
    return tuple(Context(text) for text in passages if text)


def _references(cell: str, *, is_wos: bool) -> list[Reference]:
    if references := dimensions_references(cell):
        return references
    entries = list_items(cell) or [entry.strip() for entry in re.split(r";\s|\n", cell)]
    if not any(", " in entry or entry.count(" ") > 1 for entry in entries):
        names = (name for entry in entries for name in re.split(r";(?!2-)|\|", entry))
        return [Reference(ids=ids) for name in names if (ids := identifiers(id=name))]
    if is_wos:
        return web_of_science_references(entries)
    return [reference for line in cell.splitlines() for reference in scopus_references(line)]


READER = Reader("table", _recognises, _read, if_empty=NO_ROWS)
