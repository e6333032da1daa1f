"""Read MEDLINE text, which PubMed saves as its "PubMed" format and as .nbib files.

PubMed opens a record with PMID, PubMed Central with PMC, and ERIC with OWN.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from citegraph.language_codes import language_code
from citegraph.paper import Paper
from citegraph.readers.base import NO_TEXT, Problem, Reader, ReadOptions, Source
from citegraph.readers.cleanup.additions import unbracketed
from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.cleanup.languages import Version, chosen_version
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


def medline_title(title: str, original: str, named: str, language: str | None) -> Version:
    """Return the title with its language. `named` is the work's, and `language` the wanted one.

    PubMed gives a foreign work's title in English, in brackets, and may give the `original` too.
    """
    english = unbracketed(title)
    is_wanted = language not in (None, "en") and language_code(named) == language
    if english in _NO_TITLE or (original and is_wanted):
        return Version(original, named)
    is_translated = bool(original) or english != title
    return Version(english, "en" if is_translated else named)


def medline_abstract(
    main: Sequence[Version], others: Sequence[Version], language: str | None
) -> str:
    """Return the abstract in the wanted language, or else the main one, or else any other."""
    if language not in (None, "en"):
        wanted = chosen_version([*main, *others], language)
        if wanted.tag == language:
            return wanted.text
    return chosen_version(main, None).text or chosen_version(others, None).text


def _recognises(source: Source) -> bool:
    return bool(_RECORD_START.search(source.head[:4096]))


def _read(source: Source, options: ReadOptions) -> Iterator[Paper | Problem]:
    unread = UnreadFields(source.name)
    for record in _records(source):
        if isinstance(record, Problem):
            yield record
        else:
            line_number, lines = record
            fields = _fields(lines)
            paper = _paper(fields, options.language)
            unread.watch(paper, ((tag, text) for tag, texts in fields.items() for text in texts))
            yield paper if paper.has_text else Problem(source.name, NO_TEXT, line_number)
    yield from unread.caveats()


def _records(source: Source) -> Iterator[tuple[int, list[str]] | Problem]:
    """Yield the lines of each record, with the number of its first line.

    The tag that opens one producer's records stands inside another's, so runs are joined.
    """
    record_start = 0
    record_lines: list[str] = []
    for run in line_records(source, start=_START):
        if isinstance(run, Problem):
            yield run
            continue
        run_start, run_lines = run
        opening = _START.match(run_lines[0])
        if opening is None:
            continue
        if record_lines and not _opens_record(opening[1], run_lines, record_lines):
            record_lines += run_lines
            continue
        if record_lines:
            yield record_start, record_lines
        record_start, record_lines = run_start, run_lines
    if record_lines:
        yield record_start, record_lines


def _opens_record(tag: str, run: list[str], before: list[str]) -> bool:
    """Tell whether a run that starts with `tag` is a new record, or goes on with `before`."""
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
    """Return the values of each tag. ERIC's terms go under "descriptors"."""
    entries: list[tuple[str, list[str]]] = []
    for line in lines:
        if match := _TAG_LINE.fullmatch(line):
            entries.append((match[1], [match[2] or ""]))
        elif entries:
            _, parts = entries[-1]
            parts.append(line.strip())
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


def _paper(fields: defaultdict[str, list[str]], language: str | None) -> Paper:
    def first(*tags: str) -> str:
        return next((value for tag in tags for value in fields[tag] if value), "")

    kept = [
        pair
        for tag, ris_tag in _RIS_TAGS.items()
        for text in fields[tag]
        for pair in ris_pairs(ris_tag, text)
    ]
    title = medline_title(first("TI", "BTI"), first("TT"), first("LA"), language)
    other_abstracts = [Version(text, None) for text in fields["OAB"]]
    return exported_paper(
        title=title.text,
        abstract=medline_abstract([Version(first("AB"), None)], other_abstracts, language),
        language=title.tag or "",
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
    """Return the terms, split if a publisher sent the whole list as a single term."""
    return split_keywords(terms[0]) if len(terms) == 1 and ";" in terms[0] else terms


READER = Reader(
    "medline",
    _recognises,
    _read,
    if_empty='it has no MEDLINE record; one starts with a line such as "PMID- 123"',
)
