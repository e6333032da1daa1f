"""Make a paper from fields with RIS's tags, into which EndNote's and Cochrane's are translated."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from unicodedata import normalize

from citegraph.paper import Original, Paper
from citegraph.readers.cleanup.fields import find_year, split_keywords
from citegraph.readers.formats.exports.origins import are_index_terms, is_from_publisher
from citegraph.readers.formats.exports.records import Pairs, exported_paper, with_comma
from citegraph.readers.formats.exports.references import scopus_references

# KW cannot say whose a keyword is, so the records that kor-cite writes list the authors' in a note.
AUTHOR_KEYWORDS_NOTE = "Author keywords: "

TITLES = ("TI", "T1", "CT", "BT")
AUTHORS = ("AU", "A1")
DATES = ("PY", "Y1", "DA")
VENUES = ("T2", "JF", "JO", "BT", "JA", "J2")
PERIODICALS = frozenset({"JOUR", "EJOUR", "JFULL", "MGZN", "NEWS", "ABST", "INPR"})
_ABSTRACTS = ("AB", "N2")
_LINKS = ("UR", "L2", "L3", "AN", "M2")
_BARE_DOI = re.compile(r"^(?:doi: ?)?(?=10\.\d{4,9}/)", re.I | re.M)
_SCOPUS_REFERENCES = "References: "
_NOT_IN_ABBREVIATIONS = re.compile(r"^the |\(.*|[\W_]")

Fields = Mapping[str, Sequence[str]]


def by_tag(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Return the lines of each tag. EndNote writes a list as one tag and then a line an item."""
    fields: dict[str, list[str]] = {}
    for tag, value in pairs:
        fields.setdefault(tag, []).extend(value.split("\n"))
    return fields


def tagged_paper(pairs: Pairs, *, is_passed_on: bool | None = None) -> Paper:
    """Make a paper from a record's tags and values.

    `is_passed_on` says that a manager or an index wrote the record, so that its keywords may be
    anyone's. By default, the tags tell.
    """
    fields = by_tag(pairs)
    if is_passed_on is None:
        # Ovid and managers link to the publisher too, but number the record or use TI and T2.
        is_passed_on = "ID" in fields or not fields.keys() & {"T1", "JO", "JF"}
    database = _all(fields, "DB", "DP").lower()
    title = _first(fields, *TITLES)
    venue = _venue(fields)
    links = _all(fields, *_LINKS)
    # The first DOI that stands bare among the links gets the label by which it is found.
    labelled_dois = [f"DOI: {rest}" for rest in _BARE_DOI.split(links)[1:2]]
    # Each producer has a tag of its own for PubMed's numbers.
    pmid, pmcid = _first(fields, "PM"), _first(fields, "C2")
    if "scopus" in database:
        pmid = pmcid
    elif "embase.com" in _all(fields, "UR"):
        pmid = _first(fields, "C5")
    elif "pubmed" in database or "nlm" in database.split():
        pmid = _first(fields, "AN")
    notes = _all(fields, "N1").replace("\n", " ") if "scopus" in database else ""
    paper = exported_paper(
        title=title,
        abstract=_first(fields, *_ABSTRACTS),
        doi=_all(fields, "DO", "DI", "M3"),
        pmid=pmid,
        pmcid=pmcid if pmcid.startswith("PMC") else "",
        links="\n".join([links, *labelled_dois]),
        date=_date(fields),
        venue=venue if venue != title else "",
        language=_first(fields, "LA"),
        authors=map(with_comma, fields.get("AU") or fields.get("A1", [])),
        keywords=_author_keywords(fields, is_passed_on),
        references=scopus_references(notes.partition(_SCOPUS_REFERENCES)[2]),
    )
    return replace(paper, originals=(Original("ris", _unmodelled(pairs, fields, paper)),))


def _unmodelled(pairs: Pairs, fields: Fields, paper: Paper) -> tuple[tuple[str, str], ...]:
    """Return the pairs to keep: all but the references and what a writer would spell the same."""
    abstract = _first(fields, *_ABSTRACTS)
    tags_in_paper = {tag for tag in _ABSTRACTS if _first(fields, tag) == abstract}
    titles = [normalize("NFC", line) for tag in ("TI", "T1") for line in fields.get(tag, ())]
    if titles == [paper.title]:
        tags_in_paper.update(("TI", "T1"))
    names = tuple(normalize("NFC", line) for tag in AUTHORS for line in fields.get(tag, ()))
    if names == paper.authors and all("," in abstract_tag for abstract_tag in names):
        tags_in_paper.update(AUTHORS)
    if "J9" in fields:
        tags_in_paper.add("CR")  # Web of Science's cited references; elsewhere it is the copyright
    kept = []
    if abstract != paper.abstract:
        abstract_tag = "AB" if "AB" in tags_in_paper else "N2"
        paragraphs = dict.fromkeys(value for tag, value in pairs if tag == abstract_tag)
        kept.append(("AB", "\n".join(paragraphs).strip()))
    for tag, value in pairs:
        if tag == "N1":
            lines = value.split("\n")
            value = "\n".join(line for line in lines if not line.startswith(AUTHOR_KEYWORDS_NOTE))
            if paper.references:
                value = value.partition(_SCOPUS_REFERENCES)[0].rstrip("; \n")
        if value and tag not in tags_in_paper:
            # A file's name must keep its exact characters.
            kept.append((tag, value if tag in ("L1", "L4") else normalize("NFC", value)))
    return tuple(kept)


def _date(fields: Fields) -> str:
    """Return the first of the record's dates that has a year.

    A paper that is only online so far has its date in C6 at Web of Science, and in ET in EndNote.
    Elsewhere those are a field of the user's and a book's edition.
    """
    tags = list(DATES)
    if "WOS:" in _all(fields, "AN"):
        tags.append("C6")
    if _first(fields, "TY").upper() in PERIODICALS:
        tags.append("ET")
    return next((date for tag in tags if find_year(date := _all(fields, tag))), "")


def _venue(fields: Fields) -> str:
    """Return the name of the journal or book in which the paper appeared.

    Beside a journal's own tags, T2 is its name again, or else a subtitle or a special issue.
    """
    venue, journal = _first(fields, *VENUES), _first(fields, "JF", "JO")
    if journal in ("", venue) or _first(fields, "TY").upper() not in PERIODICALS:
        return venue
    short, long = sorted(
        (_NOT_IN_ABBREVIATIONS.sub("", name.lower()) for name in (venue, journal)), key=len
    )
    # Each test with `in` consumes the iterator, so the letters must come in the same order.
    letters = iter(long)
    is_abbreviation = short[:1] == long[:1] and all(letter in letters for letter in short)
    return venue if is_abbreviation else journal


def _author_keywords(fields: Fields, is_passed_on: bool) -> Sequence[str]:
    for note in fields.get("N1", ()):
        if note.startswith(AUTHOR_KEYWORDS_NOTE):
            return note.removeprefix(AUTHOR_KEYWORDS_NOTE).split(";")
    keywords = [keyword for keyword in fields.get("KW", ()) if keyword]
    if "J9" in fields and "WOS:" in _all(fields, "AN"):
        # Web of Science lists the authors' first, then its Keywords Plus in capitals.
        while keywords and keywords[-1] == keywords[-1].upper():
            keywords.pop()
        return keywords
    if not is_passed_on and is_from_publisher(_all(fields, "DB", "DP", *_LINKS)):
        listed = split_keywords(keywords[0]) if len(keywords) == 1 else keywords
        return () if are_index_terms(listed) else listed
    return ()


def _first(fields: Fields, *tags: str) -> str:
    """Return the first of the tags that is filled, without the repeats that some producers
    write."""
    for tag in tags:
        if tag in fields and (text := "\n".join(dict.fromkeys(fields[tag])).strip()):
            return text
    return ""


def _all(fields: Fields, *tags: str) -> str:
    """Return the values of all the tags, a line each."""
    return "\n".join([value for tag in tags for value in fields.get(tag, ())])
