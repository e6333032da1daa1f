"""RIS, as databases, publishers and reference managers write it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.fields import find_year, split_keywords
from citegraph.readers.files.line_records import CUT_SHORT, line_records
from citegraph.readers.formats.exports.records import exported_paper, is_from_publisher, with_comma
from citegraph.readers.formats.exports.references import scopus_references

# KW cannot say whose a keyword is, so the records that kor-cite writes list the authors' in a note.
AUTHOR_KEYWORDS_NOTE = "Author keywords: "

_START = re.compile(r"[ \t]*TY[ \t]+[-–—](?:\s|$)", re.I)
_END = re.compile(r"[ \t]*ER(?:[ \t]+[-–—])?\s*$", re.I)
_RECORD_START = re.compile(r"^[ \t]*TY[ \t]+-[ \t]+\w+[^\n]*\s+[A-Z][A-Z0-9][ \t]+-\s", re.M | re.I)
_TAG_LINE = re.compile(r"[ \t]*([A-Za-z][A-Za-z0-9])  [-–—](?:\s(.*))?")
_TYPED_TAG_LINE = re.compile(r"[ \t]*([A-Za-z][A-Za-z0-9])[ \t]+[-–—](?:\s(.*))?")

_TITLES = ("TI", "T1", "CT", "BT")
_ABSTRACTS = ("AB", "N2")
_AUTHORS = ("AU", "A1")
_DATES = ("PY", "Y1", "DA")
_VENUES = ("T2", "JF", "JO", "BT", "JA", "J2")
_LINKS = ("UR", "L2", "L3", "AN")
_OTHER_TAGS = ("TY", "KW", "DO", "DI", "M3", "DB", "DP", "C2", "C5", "PM", "N1", "J9", "ID")
_TAGS = [*_TITLES, *_ABSTRACTS, *_AUTHORS, *_DATES, *_VENUES, *_LINKS, *_OTHER_TAGS]

Fields = Mapping[str, Sequence[str]]


def _recognises(source: Source) -> bool:
    return bool(_RECORD_START.search(source.head[:4096]))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    from rispy import RisParser

    parser = RisParser(
        mapping={tag: tag for tag in _TAGS},
        list_tags=_TAGS,
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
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
        tagged = [_respelled(line, tag_line) for line in lines if not _END.match(line)]
        if not _START.match(lines[0]) and not (tagged and _END.match(lines[-1])):
            continue  # a provider's banner, or Ovid's numbers and links
        paper = _paper(parser.parse_lines(iter(["TY  - GEN", "VL  - ", *tagged, "ER  - "]))[0])
        item = paper if paper.has_text else Problem(source.name, NO_TEXT, number)
        if _END.match(lines[-1]):
            yield item
        else:
            unfinished = number, item
    if unfinished:
        yield Problem(source.name, CUT_SHORT, unfinished[0])


def _respelled(line: str, tag_line: re.Pattern[str]) -> str:
    match = tag_line.fullmatch(line)
    if match is None:
        return line
    tag = match[1].upper()
    return "" if tag == "TY" else f"{tag}  - {match[2] or ''}"


def _paper(fields: Fields) -> Paper:
    database = _all(fields, "DB", "DP").lower()
    title = _first(fields, *_TITLES)
    venue = _first(fields, *_VENUES)
    # Each producer has a tag of its own for PubMed's numbers.
    pmid, pmcid = _first(fields, "PM"), _first(fields, "C2")
    if "scopus" in database:
        pmid = pmcid
    elif "embase.com" in _all(fields, "UR"):
        pmid = _first(fields, "C5")
    elif "pubmed" in database or "nlm" in database.split():
        pmid = _first(fields, "AN")
    notes = _all(fields, "N1").replace("\n", " ") if "scopus" in database else ""
    return exported_paper(
        title=title,
        abstract=_first(fields, *_ABSTRACTS),
        doi=_all(fields, "DO", "DI", "M3"),
        pmid=pmid,
        pmcid=pmcid if pmcid.startswith("PMC") else "",
        links=_all(fields, *_LINKS),
        date=next((date for tag in _DATES if find_year(date := _all(fields, tag))), ""),
        venue=venue if venue != title else "",
        authors=map(with_comma, fields.get("AU") or fields.get("A1", ())),
        keywords=_author_keywords(fields),
        references=scopus_references(notes.partition("References: ")[2]),
    )


def _author_keywords(fields: Fields) -> Sequence[str]:
    for note in fields.get("N1", ()):
        if note.startswith(AUTHOR_KEYWORDS_NOTE):
            return note.removeprefix(AUTHOR_KEYWORDS_NOTE).split(";")
    keywords = [keyword for keyword in fields.get("KW", ()) if keyword]
    if "J9" in fields and "WOS:" in _all(fields, "AN"):
        # Web of Science lists the authors' first, then its Keywords Plus in capitals.
        while keywords and keywords[-1] == keywords[-1].upper():
            keywords.pop()
        return keywords
    # Ovid and reference managers link to the publisher too, but number the record or use TI and T2.
    is_passed_on = "ID" in fields or not fields.keys() & {"T1", "JO", "JF"}
    if not is_passed_on and is_from_publisher(_all(fields, "DB", "DP", *_LINKS)):
        return split_keywords(keywords[0]) if len(keywords) == 1 else keywords
    return ()


def _first(fields: Fields, *tags: str) -> str:
    """The first of the tags that is filled, without the repeats that some producers write."""
    texts = ("\n".join(dict.fromkeys(fields.get(tag, ()))).strip() for tag in tags)
    return next(filter(None, texts), "")


def _all(fields: Fields, *tags: str) -> str:
    return "\n".join(value for tag in tags for value in fields.get(tag, ()))


READER = Reader(
    "ris",
    _recognises,
    _read,
    if_empty='it has no RIS record; one starts with a line such as "TY  - JOUR"',
)
