"""MEDLINE text, which PubMed saves as its "PubMed" format and as .nbib files."""

import re
from collections import defaultdict
from collections.abc import Iterator

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.files.line_records import line_records
from citegraph.readers.formats.exports.records import exported_paper, with_comma

_START = re.compile(r"PMID ?[-–—](?:\s|$)")
_RECORD_START = re.compile(r"^PMID ?- *\d*\s*\n[A-Z]{2,4} *- ", re.M)
_TAG_LINE = re.compile(r"([A-Z]{2,4}) *[-–—](?: (.*))?")
_TRANSLATED_TITLE = re.compile(r"\[(.*)\]\.?")
_NO_TITLE = ("", "Not Available", "In Process Citation")


def medline_title(title: str, original: str) -> str:
    """A translated title without its brackets, or the original where there is no translation."""
    translated = _TRANSLATED_TITLE.fullmatch(title)
    # "[3H]thymidine in [...]" opens and closes with brackets, but with two pairs of them.
    if translated and "]" not in translated[1].partition("[")[0]:
        title = translated[1]
    return original if title in _NO_TITLE else title


def _recognises(source: Source) -> bool:
    return bool(_RECORD_START.search(source.head[:4096]))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    for record in line_records(source, start=_START):
        if isinstance(record, Problem):
            yield record
        elif _START.match(record[1][0]):
            paper = _paper(_fields(record[1]))
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, record[0])


def _fields(lines: list[str]) -> defaultdict[str, list[str]]:
    entries: list[tuple[str, list[str]]] = []
    for line in lines:
        if match := _TAG_LINE.fullmatch(line):
            entries.append((match[1], [match[2] or ""]))
        elif entries:
            entries[-1][1].append(line.strip())
    fields: defaultdict[str, list[str]] = defaultdict(list)
    owner = "NOTNLM"
    for tag, parts in entries:
        value = " ".join(parts).strip()
        if tag == "OTO":
            owner = value
        # Other terms are the authors' only under NOTNLM; NASA, KIE and PIP are indexers.
        if tag != "OT" or owner == "NOTNLM":
            fields[tag].append(value)
    return fields


def _paper(fields: defaultdict[str, list[str]]) -> Paper:
    def first(*tags: str) -> str:
        return next((value for tag in tags for value in fields[tag] if value), "")

    return exported_paper(
        title=medline_title(first("TI", "BTI"), first("TT")),
        abstract=first("AB", "OAB"),
        doi=next((name for name in fields["LID"] + fields["AID"] if name.endswith("[doi]")), ""),
        pmid=first("PMID"),
        pmcid=first("PMC"),
        date=first("DP", "DEP"),
        venue=first("JT", "TA") or (first("BTI") if fields["TI"] else ""),
        authors=fields["FAU"] or [with_comma(name) for name in fields["AU"]] or fields["CN"],
        keywords=(term.lstrip("*") for term in fields["OT"]),
    )


READER = Reader(
    "medline",
    _recognises,
    _read,
    if_empty='it has no MEDLINE record; one starts with a line such as "PMID- 123"',
)
