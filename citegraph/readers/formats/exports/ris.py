"""RIS, as databases, publishers and reference managers write it."""

import re
from collections.abc import Iterator

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.files.line_records import CUT_SHORT, line_records, tagged_fields
from citegraph.readers.formats.exports.ris_fields import tagged_paper

_START = re.compile(r"[ \t]*TY[ \t]+[-–—](?:\s|$)", re.I)
_END = re.compile(r"[ \t]*ER(?:[ \t]+[-–—])?\s*$", re.I)
_RECORD_START = re.compile(r"^[ \t]*TY[ \t]+-[ \t]+\w+[^\n]*\s+[A-Z][A-Z0-9][ \t]+-\s", re.M | re.I)
_TAG = r"[ \t]*([A-Za-z][A-Za-z0-9])"
_VALUE = r"[-–—](?:\s|$|(?<=^[A-Z][A-Z0-9]  -))(.*)"
_TAG_LINE = re.compile(rf"{_TAG}  {_VALUE}")
_TYPED_TAG_LINE = re.compile(rf"{_TAG}[ \t]+{_VALUE}")


def _recognises(source: Source) -> bool:
    return bool(_RECORD_START.search(source.head[:4096]))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    unfinished: tuple[int, Paper | Problem] | None = None
    for record in line_records(source, start=_START, end=_END):
        if unfinished:
            yield unfinished[1]  # another record follows, so only its ER line was missing
            unfinished = None
        if isinstance(record, Problem):
            yield record
            continue
        number, lines = record
        # Where tags are spelled strictly, "AI - a survey" is the rest of a wrapped line.
        tag_line = _TAG_LINE if _TAG_LINE.match(lines[0]) else _TYPED_TAG_LINE
        is_closed = bool(_END.match(lines[-1]))
        tagged = lines[:-1] if is_closed else lines
        if not _START.match(lines[0]) and not (tagged and is_closed):
            continue  # a provider's banner, or Ovid's numbers and links
        # rispy keeps neither the order of the tags nor which lines belong to one note.
        paper = tagged_paper(tagged_fields(tagged, tag_line))
        item = paper if paper.has_text else Problem(source.name, NO_TEXT, number)
        if is_closed:
            yield item
        else:
            unfinished = number, item
    if unfinished:
        yield Problem(source.name, CUT_SHORT, unfinished[0])


READER = Reader(
    "ris",
    _recognises,
    _read,
    if_empty='it has no RIS record; one starts with a line such as "TY  - JOUR"',
)
