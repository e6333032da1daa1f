"""Web of Science's exports with two-letter field tags: plain text and tab-delimited."""

import re
from collections.abc import Iterator, Mapping, Sequence

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Caveat, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.files.line_records import CUT_SHORT, line_records
from citegraph.readers.files.rows import Row, find_header, rows, whole_number
from citegraph.readers.files.workbooks import is_workbook
from citegraph.readers.formats.exports.records import exported_paper, with_comma
from citegraph.readers.formats.exports.references import web_of_science_references

_START = re.compile(r"PT [A-Z]\w*\s*$")
_END = re.compile(r"ER\s*$")
_FILE_START = re.compile(r"^(?:FN .*\s+VR \d|PT [A-Z] *\n+(?:A[UFN]|TI|B[AE]|GP|CA|UT) \S)", re.M)
_FILE_END = re.compile(r"EF\s*$")
_CUT_ACCESSION = re.compile(r"|W|WO|WOS|WOS:\w{,14}")
_ROW_CUT_SHORT = "the row is cut short: it ends before its UT cell does"
_FILE_CUT_SHORT = "it does not end with an EF line, so it may be cut short"
_TAG_LINE = re.compile(r"[A-Z][A-Z0-9](?: |$)")
_LISTS = ("AU", "AF", "CA", "CR")
_TAGS = [*_LISTS, "PT", "TI", "AB", "DE", "SO", "PY", "PD", "EA", "DI", "PM", "UT"]
_COLUMNS = frozenset(tag.lower() for tag in _TAGS)


def _tag_count(header: Sequence[str]) -> int:
    count = len(_COLUMNS.intersection(header))
    return count if "ti" in header and count >= 3 else 0


def _recognises(source: Source) -> bool:
    return bool(_FILE_START.search(source.head[:4096]) or find_header(source, _tag_count))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    records = _table_records if find_header(source, _tag_count) else _tagged_records
    for record in records(source):
        if isinstance(record, Problem):
            yield record
        else:
            paper = _paper(record[1])
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, record[0])


def _table_records(source: Source) -> Iterator[tuple[int, dict[str, list[str]]] | Problem]:
    cut_line = None
    for row in rows(source, _tag_count):
        if isinstance(row, Problem):
            if row.line != cut_line:
                yield row
        elif _is_cut(row) and not is_workbook(source):
            cut_line = row.line
            yield Problem(source.name, _ROW_CUT_SHORT, row.line)
        else:
            cells = {tag: cell for tag in _TAGS if (cell := row.cells.get(tag.lower()))}
            cells |= {tag: whole_number(cells[tag]) for tag in ("PY", "PM") if tag in cells}
            lists = {tag: cells[tag].split("; ") for tag in _LISTS if tag in cells}
            yield row.line, {tag: [cell] for tag, cell in cells.items()} | lists


def _is_cut(row: Row) -> bool:
    """Every record has an accession number, in one of the last columns."""
    if "ut" not in row.keys:
        return False
    needed = row.keys.index("ut") + 1
    if row.width == needed and not row.has_line_break:
        return bool(_CUT_ACCESSION.fullmatch(row.cells.get("ut", "")))
    return row.width < needed


def _tagged_records(source: Source) -> Iterator[tuple[int, dict[str, list[str]]] | Problem]:
    from rispy import WokParser

    parser = WokParser(mapping={tag: tag for tag in _TAGS}, list_tags=_TAGS, skip_unknown_tags=True)
    awaits_end = False
    for record in line_records(source, start=_START, end=_END):
        if isinstance(record, Problem):
            yield record
            continue
        number, lines = record
        if _END.match(lines[-1]):
            body = [
                line if _TAG_LINE.match(line) else f"   {line.strip()}"
                for line in lines
                if line and not _START.match(line)
            ]
            # The parser needs a first field, for a continuation line to belong to.
            yield number, parser.parse_lines(iter(["PT J", "VL ", *body]))[0]
        elif _START.match(lines[0]):
            yield Problem(source.name, CUT_SHORT, number)
            awaits_end = False
        elif any(line.startswith(("FN ", "VR ")) or _FILE_END.match(line) for line in lines):
            awaits_end = not any(map(_FILE_END.match, lines)) or lines[-1].startswith("VR ")
    if awaits_end:
        yield Caveat(source.name, _FILE_CUT_SHORT)


def _paper(fields: Mapping[str, Sequence[str]]) -> Paper:
    def text(*tags: str) -> str:
        return " ".join(line for tag in tags for line in fields.get(tag, ()))

    return exported_paper(
        title=text("TI"),
        abstract=text("AB"),
        doi=text("DI"),
        pmid=text("PM"),
        links=text("UT"),
        date=text("PY", "EA", "PD"),
        venue=text("SO"),
        authors=map(with_comma, fields.get("AF") or fields.get("AU") or fields.get("CA", ())),
        keywords=split_keywords(text("DE")),
        references=web_of_science_references(fields.get("CR", ())),
    )


READER = Reader(
    "web-of-science",
    _recognises,
    _read,
    if_empty='it has no Web of Science record; one starts with a line such as "PT J"',
)
