"""Read RIS, as databases, publishers and reference managers write it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.subjects import clean_subjects, split_subjects
from citegraph.readers.files.line_records import CUT_SHORT, line_records, tagged_fields
from citegraph.readers.formats.exports.records import Pairs
from citegraph.readers.formats.exports.ris_fields import tagged_paper
from citegraph.readers.unread import UnreadFields

_START = re.compile(r"[ \t]*TY[ \t]+[-–—](?:\s|$)", re.I)
_END = re.compile(r"[ \t]*ER(?:[ \t]+[-–—])?\s*$", re.I)
_RECORD_START = re.compile(r"^[ \t]*TY[ \t]+-[ \t]+\w+[^\n]*\s+[A-Z][A-Z0-9][ \t]+-\s", re.M | re.I)
_TAG = r"[ \t]*([A-Za-z][A-Za-z0-9])"
_VALUE = r"[-–—](?:\s|$|(?<=^[A-Z][A-Z0-9]  -))(.*)"
_TAG_LINE = re.compile(rf"{_TAG}  {_VALUE}")
_TYPED_TAG_LINE = re.compile(rf"{_TAG}[ \t]+{_VALUE}")
_OVID_YEAR = re.compile(r"\d{4}//")
# Ovid names a database with the years that it covers: "ERIC <1992 to June 2024>".
_OVID_DATABASE = re.compile(r"ovid|<[^<>]{,20}\d{4}[^<>]{,50}>")


class _Unfinished(NamedTuple):
    """This record has no ER line. It counts as cut short only if it is the file's last."""

    line_number: int
    item: Paper | Problem


def _recognises(source: Source) -> bool:
    return bool(_RECORD_START.search(source.head[:4096]))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    unfinished: _Unfinished | None = None
    unread = UnreadFields(source.name)
    for record in line_records(source, start=_START, end=_END):
        if unfinished:
            yield unfinished.item  # another record follows, so only its ER line was missing
            unfinished = None
        if isinstance(record, Problem):
            yield record
            continue
        line_number, lines = record
        # Where tags are spelled strictly, "AI - a survey" is the rest of a wrapped line.
        tag_line = _TAG_LINE if _TAG_LINE.match(lines[0]) else _TYPED_TAG_LINE
        is_closed = bool(_END.match(lines[-1]))
        tagged = lines[:-1] if is_closed else lines
        if not _START.match(lines[0]) and not (tagged and is_closed):
            continue  # a provider's banner, or Ovid's numbers and links
        # rispy keeps neither the order of the tags nor which lines belong to one note.
        pairs = tagged_fields(tagged, tag_line)
        is_indexed = _is_straight_from_index(pairs)
        paper = tagged_paper(pairs, is_passed_on=True if is_indexed else None)
        unread.watch(paper, pairs)
        if is_indexed:
            terms = (term for tag, value in pairs if tag == "KW" for term in split_subjects(value))
            paper = replace(paper, subjects=clean_subjects(terms))
        item = paper if paper.has_text else Problem(source.name, NO_TEXT, line_number)
        if is_closed:
            yield item
        else:
            unfinished = _Unfinished(line_number, item)
    if unfinished:
        yield Problem(source.name, CUT_SHORT, unfinished.line_number)
    yield from unread.caveats()


def _is_straight_from_index(pairs: Pairs) -> bool:
    """Tell whether a record is laid out as Embase, Ovid or the Cochrane Library write it.

    Once it has been through a manager or through kor-cite, which end a record with ID, KW may hold
    anything.
    """
    if len(pairs) < 3:
        return False
    last_tag, _ = pairs[-1]
    if last_tag == "ID":
        return False
    fields = dict(reversed(pairs))
    link = fields.get("UR", "")
    origin = f"{fields.get('DB', '')} {fields.get('DP', '')}".lower()
    if "T1" in fields and _OVID_DATABASE.search(origin):
        return True
    if "ID" in fields:
        return "T1" in fields and bool(_OVID_YEAR.fullmatch(fields.get("Y1", "")))
    if "embase.com" in link:
        return fields.keys() >= {"T1", "U2", "DB"}
    return "cochranelibrary.com" in link and fields.keys() >= {"AN", "JA"} and "T2" not in fields


READER = Reader(
    "ris",
    _recognises,
    _read,
    if_empty='it has no RIS record; one starts with a line such as "TY  - JOUR"',
)
