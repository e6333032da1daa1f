"""Read Web of Science's exports with two-letter field tags: plain text and tab-delimited."""

import re
from collections.abc import Iterator, Sequence

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Caveat, Problem, Reader, ReadOptions, Source
from citegraph.readers.files.line_records import CUT_SHORT, line_records
from citegraph.readers.files.rows import Row, find_header, rows, whole_number
from citegraph.readers.files.workbooks import is_workbook
from citegraph.readers.formats.exports.web_of_science_fields import LISTS, web_of_science_paper
from citegraph.readers.unread import UnreadFields

_START = re.compile(r"PT [A-Z]\w*\s*$")
_END = re.compile(r"ER\s*$")
_FILE_START = re.compile(
    r"^(?:FN .*\s+VR \d|PT [A-Z] *\n+(?:A[UFN]|TI|B[AE]|GP|CA|UT|DT) \S)", re.M
)
_FILE_END = re.compile(r"EF\s*$")
_CUT_ACCESSION = re.compile(r"|W|WO|WOS|WOS:\w{,14}")
_ROW_CUT_SHORT = "the row is cut short: it ends before its UT cell does"
_FILE_CUT_SHORT = "it does not end with an EF line, so it may be cut short"
_TAG_LINE = re.compile(r"[A-Z][A-Z0-9](?: |$)")
_USUAL_TAGS = (*LISTS, "PT", "TI", "AB", "DE", "SO", "PY", "PD", "EA", "DI", "PM", "UT")
_COLUMNS = frozenset(tag.lower() for tag in _USUAL_TAGS)
_ADVICE = "rename it to the tag that Web of Science has for it: AU, PY, SO or DI"


def _tag_count(header: Sequence[str]) -> int:
    count = len(_COLUMNS.intersection(header))
    return count if "ti" in header and count >= 3 else 0


def _recognises(source: Source) -> bool:
    return bool(_FILE_START.search(source.head[:4096]) or find_header(source, _tag_count))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    records = _table_records if find_header(source, _tag_count) else _tagged_records
    unread = UnreadFields(source.name, _ADVICE)
    for record in records(source):
        if isinstance(record, Problem):
            yield record
        else:
            line, fields = record
            paper = web_of_science_paper(fields)
            unread.watch(paper, ((tag, "; ".join(lines)) for tag, lines in fields.items()))
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, line)
    yield from unread.caveats()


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
            cells = {key.upper(): cell for key, cell in row.cells.items() if key}
            cells |= {tag: whole_number(cells[tag]) for tag in ("PY", "PM") if tag in cells}
            lists = {tag: re.split(r"; |\n+", cells[tag]) for tag in LISTS if tag in cells}
            yield row.line, {tag: [cell] for tag, cell in cells.items()} | lists


def _is_cut(row: Row) -> bool:
    """Tell whether a row ends before its accession number, which every record has near its end."""
    if "ut" not in row.keys:
        return False
    needed_width = row.keys.index("ut") + 1
    if row.width == needed_width and not row.has_line_break:
        return bool(_CUT_ACCESSION.fullmatch(row.cells.get("ut", "")))
    return row.width < needed_width


def _tagged_records(source: Source) -> Iterator[tuple[int, dict[str, list[str]]] | Problem]:
    from rispy import WokParser

    # Each collection has tags of its own, so the parser gathers them all as unknown ones.
    parser = WokParser(mapping={"PT": "type", WokParser.UNKNOWN_TAG: "fields"}, list_tags=[])
    awaits_end = False
    for record in line_records(source, start=_START, end=_END):
        if isinstance(record, Problem):
            yield record
            continue
        line_number, lines = record
        if _END.match(lines[-1]):
            body = [
                line if _TAG_LINE.match(line) else f"   {line.strip()}"
                for line in lines
                if line and not _START.match(line)
            ]
            # The parser needs a first field, for a continuation line to belong to.
            fields = parser.parse_lines(iter(["PT J", "VL ", *body]))[0]["fields"]
            yield line_number, {**fields, "PT": [lines[0][3:]] if _START.match(lines[0]) else []}
        elif _START.match(lines[0]):
            yield Problem(source.name, CUT_SHORT, line_number)
            awaits_end = False
        elif any(line.startswith(("FN ", "VR ")) or _FILE_END.match(line) for line in lines):
            awaits_end = not any(map(_FILE_END.match, lines)) or lines[-1].startswith("VR ")
    if awaits_end:
        yield Caveat(source.name, _FILE_CUT_SHORT)


READER = Reader(
    "web-of-science",
    _recognises,
    _read,
    if_empty='it has no Web of Science record; one starts with a line such as "PT J"',
)
