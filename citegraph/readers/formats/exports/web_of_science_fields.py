"""Make a paper from fields with Web of Science's tags, whose meaning depends on the collection."""

import re
from collections.abc import Iterator, Mapping, Sequence

from citegraph.paper import Paper
from citegraph.readers.cleanup.fields import split_keywords
from citegraph.readers.cleanup.subjects import clean_subjects, split_subjects
from citegraph.readers.formats.exports.origins import has_descriptors
from citegraph.readers.formats.exports.other_fields import ORGANISATION, Pair, note_of, ris_pairs
from citegraph.readers.formats.exports.record_types import ris_type
from citegraph.readers.formats.exports.records import exported_paper, with_comma
from citegraph.readers.formats.exports.references import web_of_science_references

Fields = Mapping[str, Sequence[str]]

LISTS = ("AU", "AF", "CA", "BE", "CR")
"""Under these tags a further line is a further item; under the others it goes on with the text."""

# Ovid's tables have two-letter headers too, with YR, JN and DO for the year, journal and DOI.
_DATES = ("PY", "YR", "EY", "EA", "PD")
_VENUES = ("JN", "SO")
_DOIS = ("DI", "DO")
_RIS_TAGS = {
    "DT": "M3", "PD": "DA", "VL": "VL", "IS": "IS", "BP": "SP", "PS": "SP", "EP": "EP", "AR": "C7",
    "JI": "J2", "SE": "T3", "PU": "PB", "PI": "CY", "SN": "SN", "EI": "SN", "BN": "SN", "LA": "LA",
    "C1": "AD", "UR": "UR", "UT": "AN",
}  # fmt: skip
_NOT_NOTED = frozenset({*LISTS, *_DATES, *_VENUES, *_DOIS, *_RIS_TAGS, "PT", "TI", "AB", "PM"})
_TERM_TAGS = frozenset({"DE", "ID", "KW", "MH", "SH"})
_AFTER_A_HEADING = re.compile(r"(?<=[^.\s]{2})(?<!\bSt)\.(?:\s+|$)")
_IN_ZOOLOGICAL_RECORD = re.compile(r"\]\s*\.|[\[\];]|\s/(?=[\s\]])")


def web_of_science_paper(fields: Fields) -> Paper:
    """Make a paper from a record's `fields`, which hold the lines of each tag."""
    texts = {tag: text for tag, lines in fields.items() if (text := " ".join(lines).strip())}

    def first(*tags: str) -> str:
        return next((texts[tag] for tag in tags if tag in texts), "")

    keyword_tag, index_terms = _terms(texts)
    id_is_keywords_plus = first("UT").startswith(("WOS:", "ISI:")) or not index_terms
    # Keywords Plus are a program's, so they are no subjects, but a library has them as keywords.
    kept_terms = list(index_terms)
    if id_is_keywords_plus and keyword_tag != "ID":
        kept_terms += split_subjects(first("ID"))
    return exported_paper(
        title=first("TI"),
        abstract=first("AB"),
        doi=first(*_DOIS),
        pmid=first("PM"),
        links=first("UT"),
        date=" ".join(map(first, _DATES)),
        venue=first(*_VENUES),
        authors=map(with_comma, fields.get("AF") or fields.get("AU") or fields.get("CA", ())),
        keywords=split_keywords(first(keyword_tag)),
        subjects=clean_subjects(index_terms, is_mesh="MH" in texts),
        references=web_of_science_references(fields.get("CR", ())),
        kept=[*_kept(fields, texts), ("KW", "\n".join(term.strip() for term in kept_terms))],
    )


def _terms(texts: Mapping[str, str]) -> tuple[str, list[str]]:
    """Return the tag that has the authors' keywords, if one does, and the indexers' terms."""
    accession = texts.get("UT", "")
    if "ORN" in texts or "VN" in texts:  # Ovid's record number and vendor
        headings = [texts.get(tag, "") for tag in ("MH", "SH", "DE")]
        return "KW", [term for text in headings for term in split_subjects(text)]
    if accession.startswith("MEDLINE:") or (not accession and "MH" in texts):
        keyword_tag = "ID" if "ID" in texts else "DE"
        return keyword_tag, _mesh_headings(texts.get("MH", ""))
    if accession.startswith("ZOOREC:"):
        terms = _IN_ZOOLOGICAL_RECORD.split(texts.get("DE", ""))
        return "", [term for piece in terms if (term := piece.strip(" ."))]
    if has_descriptors(accession):
        lists = [texts[tag] for tag in ("DE", "OR", "GE") if tag in texts]
        return "", [term for text in lists for term in split_subjects(text)]
    return "DE", []


def _mesh_headings(text: str) -> list[str]:
    """Split a text into MeSH headings, each with its qualifiers.

    Full stops or semicolons part the headings, and semicolons the qualifiers of a heading.
    """
    headings: list[str] = []
    for term in (term for part in _AFTER_A_HEADING.split(text) for term in split_subjects(part)):
        term = term.strip()
        if headings and "/" in headings[-1] and term.lstrip("*")[:1].islower():
            headings[-1] += f" / {term}"
        elif term:
            headings.append(term)
    return headings


def _kept(fields: Fields, texts: Mapping[str, str]) -> Iterator[Pair]:
    """Yield the fields that a paper has no place for, under RIS's tags."""
    yield "TY", ris_type(texts.get("DT", "")) or ris_type(texts.get("PT", ""))
    for tag, ris_tag in _RIS_TAGS.items():
        if tag in texts:
            yield from ris_pairs(ris_tag, texts[tag])
    if "UT" in texts:
        yield "DP", "Scopus" if texts["UT"].startswith("2-s2.0-") else "Web of Science"
    yield from (("A2", name) for name in fields.get("BE", ()))
    yield from ((ORGANISATION, name) for name in fields.get("CA", ()))
    yield note_of(
        (tag, text)
        for tag, text in texts.items()
        if tag not in _NOT_NOTED and tag not in _TERM_TAGS
    )
