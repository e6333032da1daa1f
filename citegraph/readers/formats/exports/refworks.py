"""Read RefWorks' tagged text, which CNKI and several publishers' sites write too."""

import re
from collections.abc import Iterator

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.files.line_records import line_records, tagged_fields
from citegraph.readers.formats.exports.other_fields import Pair, note_of, page_fields, ris_pairs
from citegraph.readers.formats.exports.records import Pairs, split_authors
from citegraph.readers.formats.exports.ris_fields import tagged_paper
from citegraph.readers.unread import UnreadFields

_RIS_TAGS = {
    "RT": "TY", "ID": "ID", "A1": "AU", "A2": "A2", "A3": "A3", "A4": "A4", "T1": "TI", "T2": "T2",
    "T3": "T3", "ST": "ST", "OT": "TT", "JF": "JF", "JO": "J2", "YR": "PY", "FD": "DA", "VO": "VL",
    "IS": "IS", "SP": "SP", "OP": "EP", "K1": "KW", "AB": "AB", "NO": "N1", "PB": "PB", "PP": "CY",
    "ED": "ET", "SN": "SN", "AD": "AD", "AN": "AN", "LA": "LA", "DO": "DO", "CN": "CN", "DB": "DB",
    "DS": "DP", "UL": "UR", "LK": "UR", "RD": "Y2", "PMID": "PM", "PMCID": "C2",
}  # fmt: skip
_OTHER_TAGS = r"SR|A[56]|U\d\d?|AV|CL|SF|IP|WT|WV|WP|OL|SL|LL|CR|CF|CLC|ER"
# Other capitals, such as "CI" or "UK", open a line of the abstract. CNKI writes "vo".
_TAG_LINE = re.compile(rf"[ \t]*({'|'.join(_RIS_TAGS)}|{_OTHER_TAGS}|vo|op)(?:[ \t]+(.*))?")
_ANY_CASE_TAG_LINE = re.compile(_TAG_LINE.pattern, re.I)
# The names of types are a word or a few, which tells them from "RT was given daily to ...".
_START = re.compile(r"[ \t]*RT[ \t]+[A-Z][A-Za-z]+(?:[,/ ]+[A-Za-z]+){,3}\s*$|rt [a-z ,/]{4,35}$")
_TITLE_LINE = re.compile(r"^[ \t]*T1[ \t\xa0]+[^-\s]", re.M | re.I)
_OTHER_LINE = re.compile(r"^[ \t]*(RT|A1|YR|JF|K1)[ \t\xa0]+[^-\s]", re.M | re.I)
_RUN_TOGETHER = 'records run together here: start each with a line such as "RT Journal Article"'


def _recognises(source: Source) -> bool:
    start = source.head[:16384]
    return bool(_TITLE_LINE.search(start)) and len(set(_OTHER_LINE.findall(start))) > 1


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    unread = UnreadFields(source.name)
    for record in line_records(source, start=_START):
        if isinstance(record, Problem):
            yield record
            continue
        line_number, lines = record
        tag_line = _ANY_CASE_TAG_LINE if lines[0].startswith("rt ") else _TAG_LINE
        pairs = tagged_fields(lines, tag_line)
        tags = [tag for tag, _ in pairs]
        if tags.count("T1") > 1 and max(map(tags.count, ("RT", "YR", "JF"))) > 1:
            yield Problem(source.name, _RUN_TOGETHER, line_number)
        elif _START.match(lines[0]) or "T1" in tags:  # anything else is a provider's banner
            paper = tagged_paper(_ris_fields(pairs), is_passed_on=False)
            unread.watch(paper, ((line[:2], line[3:]) for line in lines if line[2:3] == " "))
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, line_number)
    yield from unread.caveats()


def _ris_fields(pairs: Pairs) -> list[Pair]:
    fields: list[Pair] = []
    has_first_page = any(tag == "SP" and value for tag, value in pairs)
    for tag, value in pairs:
        if not value or tag not in _RIS_TAGS:
            continue
        if tag == "A1":
            # RefWorks has a line for each name, and CNKI one line for all.
            fields += [("AU", name) for name in split_authors(value.replace("\n", ";"), ";")]
        elif tag == "K1":
            is_list = ";" in value or "；" in value
            fields += [("KW", term) for term in (split_keywords(value) if is_list else [value])]
        elif tag == "OP" and not has_first_page:
            fields += page_fields(value.rstrip("-"))
        elif tag == "T1":
            fields.append(("TI", " ".join(value.split())))
        else:
            fields += ris_pairs(_RIS_TAGS[tag], value)
    # SR only says whether the source is in print or electronic.
    noted = [(tag, value) for tag, value in pairs if value and tag not in (*_RIS_TAGS, "SR")]
    return [*fields, note_of(noted)]


READER = Reader(
    "refworks",
    _recognises,
    _read,
    if_empty='it has no RefWorks record; one starts with a line such as "RT Journal Article"',
)
