"""Read EndNote's tagged text (.enw), and the Refer format that it extends."""

import re
from collections.abc import Iterator

from citegraph.paper import Paper
from citegraph.readers.base import (
    MAX_RECORD_SIZE,
    NO_TEXT,
    TOO_LARGE,
    Problem,
    Reader,
    ReadOptions,
    Source,
)
from citegraph.readers.files.line_records import line_records, tagged_fields
from citegraph.readers.formats.exports.other_fields import ORGANISATION, page_fields
from citegraph.readers.formats.exports.record_types import ris_type
from citegraph.readers.formats.exports.records import Pairs
from citegraph.readers.formats.exports.ris_fields import tagged_paper
from citegraph.readers.unread import UnreadFields

_TAG = r"[ \t]*%([A-Z0-9?@!#$&*+()^<>=~\[\]/])"
_TAG_LINE = re.compile(rf"{_TAG}(?:[ \t](.*))?")
_TAGS = re.compile(rf"^{_TAG}[ \t\xa0]", re.M)
_TYPE_LINE = re.compile(r"[ \t]*%0(?:\s|$)")
_EMPTY_LINE = re.compile(r"\s*$")
_NO_LINE = re.compile(r"(?!)")
_RUN_TOGETHER = "records run together here: part them with an empty line or start each with %0"

_RIS_TAGS = {
    "0": "TY", "A": "AU", "B": "T2", "C": "CY", "D": "PY", "E": "A2", "F": "LB", "G": "LA",
    "H": "TA", "I": "PB", "J": "T2", "K": "KW", "L": "CN", "M": "AN", "N": "IS", "O": "J2",
    "P": "SP", "Q": "TT", "R": "DO", "S": "T3", "T": "TI", "U": "UR", "V": "VL", "W": "DP",
    "X": "AB", "Y": "A3", "Z": "N1", "1": "C1", "2": "C2", "3": "C3", "4": "C4", "#": "C5",
    "$": "C6", "]": "C7", "6": "NV", "7": "ET", "8": "DA", "9": "M3", "?": "A4", "@": "SN",
    "!": "ST", "&": "SE", "(": "OP", ")": "RP", "*": "RI", "+": "AD", "^": "CA", ">": "L1",
    "<": "RN", "[": "Y2", "~": "DB",
}  # fmt: skip
# Only these may go on after an empty line; after any other, what follows is a footer.
_PROSE = frozenset("TXZK<+")
# What a library or an index adds to a publisher's record.
_LIBRARY_TAGS = frozenset("ML~W><[")
# Editors look like authors, and volumes, pages and records have numbers that look like years.
_NO_CLUE = frozenset("EYVNPM&[")
_NAMES = frozenset({"AU", "A2", "A3", "A4"})


def endnote_paper(pairs: Pairs, *, is_passed_on: bool) -> Paper:
    """Make a paper from pairs that have RIS's tags, and their values as EndNote spells them."""
    fields = []
    for tag, value in pairs:
        if tag == "TY":
            fields.append((tag, ris_type(value) or ("GEN" if value else "")))
        elif tag == "SP":
            fields += page_fields(value)
        elif tag in _NAMES and ",," in value:
            # Two commas are one inside an organisation's name.
            name = value.replace(",,", ",").rstrip(",")
            fields += [(tag, name), (ORGANISATION, name)]
        else:
            fields.append((tag, value))
    return tagged_paper(fields, is_passed_on=is_passed_on)


def _recognises(source: Source) -> bool:
    start = source.head[:8192]
    tags = _TAGS.findall(start)
    if "0" in tags:
        return bool({"T", "A", "X"}.intersection(tags))
    return bool(_TAGS.match(start.lstrip())) and "T" in tags and len(set(tags)) > 1


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    unread = UnreadFields(source.name)
    for record in _records(source):
        if isinstance(record, Problem):
            yield record
            continue
        line_number, lines = record
        pairs = [(tag, value) for tag, value in tagged_fields(lines, _TAG_LINE) if value]
        tags = [tag for tag, _ in pairs]
        if tags.count("T") > 1 and max(map(tags.count, "0DXR")) > 1 and tags.count("D") != 1:
            yield Problem(source.name, _RUN_TOGETHER, line_number)
        else:
            paper = _paper(pairs)
            unread.watch(paper, ((f"%{tag}", value) for tag, value in pairs if tag not in _NO_CLUE))
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, line_number)
    yield from unread.caveats()


def _records(source: Source) -> Iterator[tuple[int, list[str]] | Problem]:
    """Yield the lines of each record, with the number of its first line.

    An empty line ends a record, but where %0 opens each, it may part two paragraphs too.
    """
    is_typed = _TAGS.findall(source.head)[:1] == ["0"]
    record_start = size = 0
    last_tag = ""
    has_title = False
    lines: list[str] = []
    for run in line_records(source, start=_TYPE_LINE if is_typed else _NO_LINE, end=_EMPTY_LINE):
        if isinstance(run, Problem):
            yield run
            continue
        block_start, block = run
        tags = [match[1] for line in block if (match := _TAG_LINE.fullmatch(line))]
        if not tags and last_tag not in _PROSE:
            continue
        is_new = "0" in tags or (has_title and "T" in tags)
        if is_new or not record_start or (not is_typed and _TAG_LINE.fullmatch(block[0])):
            if lines:
                yield record_start, lines
            record_start = block_start
            lines = []
            size = 0
            has_title = False
        if tags:
            last_tag = tags[-1]
        has_title = has_title or "T" in tags
        size += sum(map(len, block))
        if size <= MAX_RECORD_SIZE:
            lines += block
        elif lines:
            lines = []
            yield Problem(source.name, TOO_LARGE, record_start)
    if lines:
        yield record_start, lines


def _paper(pairs: Pairs) -> Paper:
    fields = []
    seen = set()
    has_journal = any(tag == "J" for tag, _ in pairs)
    for tag, value in pairs:
        ris_tag = _RIS_TAGS.get(tag, "N1")
        if tag == "T" and tag in seen:
            ris_tag = "TT"
        elif tag == "J" and tag in seen:
            ris_tag = "J2"
        elif tag == "B" and has_journal:
            ris_tag = "T3"
        elif tag == "R" and "10." not in value:
            ris_tag = "M1"  # in Refer, a report's number
        seen.add(tag)
        fields.append((ris_tag, value))
    # Publishers tag each keyword or write one line; EndNote writes one tag and a line for each.
    is_list = any(tag == "K" and "\n" in value for tag, value in pairs)
    return endnote_paper(fields, is_passed_on=is_list or bool(seen & _LIBRARY_TAGS))


READER = Reader(
    "endnote",
    _recognises,
    _read,
    if_empty='it has no EndNote record; one starts with a line such as "%0 Journal Article"',
)
