"""Read the Cochrane Library's plain text, for its reviews and for the trials of CENTRAL."""

import re
from collections.abc import Iterator
from dataclasses import replace

from citegraph.identifiers import identifiers
from citegraph.paper import HASH_ID_PREFIX, Paper
from citegraph.readers.base import NO_TEXT, Caveat, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.files.line_records import line_records, tagged_fields
from citegraph.readers.formats.exports.other_fields import page_fields
from citegraph.readers.formats.exports.ris_fields import tagged_paper

_RIS_TAGS = {
    "ID": "AN", "AU": "AU", "TI": "TI", "OT": "TT", "SO": "T2", "YR": "PY", "VL": "VL", "NO": "IS",
    "PG": "SP", "PB": "PB", "SN": "SN", "PM": "PM", "PT": "M3", "LA": "LA", "AD": "AD", "KY": "KW",
    "DOI": "DO", "AB": "AB", "US": "UR", "XR": "N1", "CC": "N1", "DE": "N1", "EN": "N1",
}  # fmt: skip
_START = re.compile(r"[ \t]*Record #? ?(\d+) of (\d+)\s*$", re.I)
_RECORD_START = re.compile(
    r"^[ \t]*Record\s#?\s?\d+\sof\s\d+\s+(?-i:ID|AU|TI):\s|\A\s*(?-i:ID:\sC[DN]-?\d+\s+(?:AU|TI):)",
    re.M | re.I,
)
# Other capitals before a colon, such as "CI:" or "AIM:", open a line of the abstract.
_TAG_LINE = re.compile(rf"[ \t]*({'|'.join(_RIS_TAGS)}):(?:\s(.*))?")
_ACCESSION = re.compile(r"CN-\d+")
# MeSH headings list their qualifiers in brackets.
_KEYWORD = re.compile(r"(?:\[[^\[\]]*\]|[^;])+")
_RUN_TOGETHER = 'records run together here: start each with a line such as "Record #1 of 2"'


def _recognises(source: Source) -> bool:
    return bool(_RECORD_START.search(source.head[:4096]))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    heading = None
    for record in line_records(source, start=_START):
        if isinstance(record, Problem):
            yield record
            continue
        line_number, lines = record
        heading = _START.match(lines[0])
        pairs = tagged_fields(lines, _TAG_LINE)
        if sum(tag == "TI" for tag, _ in pairs) > 1:
            yield Problem(source.name, _RUN_TOGETHER, line_number)
        elif heading or pairs:
            paper = _paper(pairs)
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, line_number)
    if heading and int(heading[1]) < int(heading[2]):
        cause = f"it may be cut short: it ends with record {heading[1]} of {heading[2]}"
        yield Caveat(source.name, cause)


def _paper(pairs: list[tuple[str, str]]) -> Paper:
    fields = [("TY", "JOUR"), ("DP", "Cochrane Library")]
    for tag, value in pairs:
        if tag != "AB":
            value = " ".join(value.split())
        if tag == "KY":
            fields += [("KW", term.strip()) for term in _KEYWORD.findall(value)]
        elif tag == "PG":
            fields += page_fields(value)
        elif tag == "PM":
            fields += [("PM", number) for number in re.findall(r"\d+", value)[:1]]
        else:
            fields.append((_RIS_TAGS[tag], value))
    subjects = clean_subjects(value for tag, value in fields if tag == "KW")
    paper = replace(tagged_paper(fields, is_passed_on=True), subjects=subjects)
    # A review's number is no id: its versions share it, and each has a DOI of its own.
    accession = _ACCESSION.fullmatch(dict(pairs).get("ID", ""))
    if accession is None:
        return paper
    paper_id = accession[0] if paper.id.startswith(HASH_ID_PREFIX) else paper.id
    return replace(paper, id=paper_id, ids=(*paper.ids, *identifiers(id=accession[0])))


READER = Reader(
    "cochrane",
    _recognises,
    _read,
    if_empty='it has no Cochrane record; one starts with a line such as "Record #1 of 2"',
)
