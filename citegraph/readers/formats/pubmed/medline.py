"""MEDLINE text, which PubMed saves as its "PubMed" format and as .nbib files.

PubMed opens a record with PMID, PubMed Central with PMC, and ERIC with OWN.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.additions import unbracketed
from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.cleanup.languages import prefer_english
from citegraph.readers.cleanup.subjects import clean_subjects
from citegraph.readers.files.line_records import line_records
from citegraph.readers.formats.exports.other_fields import ORGANISATION, ris_pairs
from citegraph.readers.formats.exports.records import exported_paper, with_comma
from citegraph.readers.unread import UnreadFields

_START = re.compile(r"(PMID|PMC|OWN) ?[-–—](?:\s|$)")
_RECORD_START = re.compile(
    r"^(?:PMID ?- *\d*|PMC ?- *PMC\d+|OWN ?- *ERIC)\s*\n[A-Z]{2,4} *- ", re.M
)
_TAG_LINE = re.compile(r"([A-Z]{2,4}) *[-–—](?: (.*))?")
_RIS_TAGS = {
    "VI": "VL", "IP": "IS", "PG": "SP", "TA": "J2", "IS": "SN", "ISBN": "SN", "LA": "LA",
    "PB": "PB", "FED": "A2", "MH": "KW", "descriptors": "KW", "CN": ORGANISATION,
}  # fmt: skip
_NO_TITLE = ("", "Not Available", "In Process Citation")


def medline_title(title: str, original: str) -> str:
    """A translated title without its brackets, or the original where there is no translation."""
    title = unbracketed(title)
    return original if title in _NO_TITLE else title


def _recognises(source: Source) -> bool:
    return bool(_RECORD_START.search(source.head[:4096]))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    unread = UnreadFields(source.name)
    for record in _records(source):
        if isinstance(record, Problem):
            yield record
        else:
            fields = _fields(record[1])
            paper = _paper(fields)
            unread.watch(paper, ((tag, text) for tag, texts in fields.items() for text in texts))
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, record[0])
    yield from unread.caveats()


def _records(source: Source) -> Iterator[tuple[int, list[str]] | Problem]:
    """The tag that opens one producer's records stands inside another's, so runs are joined."""
    number, lines = 0, list[str]()
    for run in line_records(source, start=_START):
        if isinstance(run, Problem):
            yield run
        elif start := _START.match(run[1][0]):
            if lines and not _opens_record(start[1], run[1], lines):
                lines += run[1]
                continue
            if lines:
                yield number, lines
            number, lines = run
    if lines:
        yield number, lines


def _opens_record(tag: str, run: list[str], before: list[str]) -> bool:
    seen = _tags(before)
    if tag in seen:
        return True
    if tag != "PMC":
        return "TI" in seen
    # In PubMed's own records, PMC comes after the title and before the closing SO.
    leads_next = len(run) == 1 and not before[-1] and all(before[:2])
    return "SO" in seen or leads_next or ("TI" in seen and "TI" in _tags(run))


def _tags(lines: list[str]) -> set[str]:
    return {line[:4].rstrip(" -–—") for line in lines}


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
        if tag == "OTO" or (tag, value) == ("OWN", "ERIC"):
            owner = value
        # Other terms are the authors' only under NOTNLM; NASA, KIE, PIP and ERIC are indexers.
        if tag != "OT" or owner == "NOTNLM":
            fields[tag].append(value)
        elif owner == "ERIC":
            fields["descriptors"].append(value)
    return fields


def _paper(fields: defaultdict[str, list[str]]) -> Paper:
    def first(*tags: str) -> str:
        return next((value for tag in tags for value in fields[tag] if value), "")

    kept = [
        pair
        for tag, ris_tag in _RIS_TAGS.items()
        for text in fields[tag]
        for pair in ris_pairs(ris_tag, text)
    ]
    return exported_paper(
        title=medline_title(first("TI", "BTI"), first("TT")),
        abstract=first("AB") or prefer_english([(text, None) for text in fields["OAB"]]),
        doi=next((name for name in fields["LID"] + fields["AID"] if name.endswith("[doi]")), ""),
        pmid=first("PMID"),
        pmcid=first("PMC"),
        links="" if fields["PMID"] else " ".join(fields["AID"]),
        date=first("DP") or first("DEP")[:4],
        venue=first("JT", "TA") or (first("BTI") if fields["TI"] else ""),
        authors=fields["FAU"] or [with_comma(name) for name in fields["AU"]] or fields["CN"],
        keywords=(term.lstrip("*") for term in _keywords(fields["OT"])),
        subjects=clean_subjects(
            [*(heading.partition("/")[0] for heading in fields["MH"]), *fields["descriptors"]]
        ),
        kept=[("DP", "ERIC" if "ERIC" in fields["OWN"] else "MEDLINE"), *kept],
    )


def _keywords(terms: list[str]) -> Sequence[str]:
    """Some publishers send a whole list as one term."""
    return split_keywords(terms[0]) if len(terms) == 1 and ";" in terms[0] else terms


READER = Reader(
    "medline",
    _recognises,
    _read,
    if_empty='it has no MEDLINE record; one starts with a line such as "PMID- 123"',
)
