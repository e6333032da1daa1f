"""Translate the kept fields of a record between RIS and BibTeX, as far as both have them."""

import re
from collections.abc import Iterator

from citegraph.readers.formats.exports.bibtex import (
    KEY,
    MACRO,
    TYPE,
    by_name,
    split_names,
    with_commas,
)
from citegraph.readers.formats.exports.other_fields import ORGANISATION, page_fields
from citegraph.readers.formats.exports.records import Pairs, with_comma
from citegraph.readers.formats.exports.ris_fields import AUTHORS, by_tag
from citegraph.writers.attachments import file_entry, file_paths
from citegraph.writers.keywords import split_latex_list, split_ris_list, uncuttable
from citegraph.writers.names import bibtex_name, ris_name
from citegraph.writers.plain import one_line
from citegraph.writers.tex import decoded, escaped, escaped_paragraphs, verbatim

# The first of a type's names is the one written. Zotero discards entries of types it lacks.
_TYPES = (
    ("JOUR EJOUR JFULL MGZN NEWS ABST INPR", "article"),
    ("CPAPER CONF", "inproceedings conference"),
    ("BOOK EBOOK EDBOOK", "book booklet proceedings collection mvbook manual"),
    ("CHAP ECHAP ENCYC DICT", "incollection inbook inreference"),
    ("THES", "phdthesis mastersthesis thesis"),
    ("RPRT GOVDOC STAND", "techreport report"),
    ("UNPB UNPD MANSCPT", "unpublished"),
    ("PAT", "patent"),
    ("ELEC WEB BLOG", "online electronic www"),
    ("COMP", "software"),
)
_BIBTEX_TYPES = {name: bibtex.split()[0] for ris, bibtex in _TYPES for name in ris.split()}
_RIS_TYPES = {name: ris.split()[0] for ris, bibtex in _TYPES for name in bibtex.split()}
_RIS_TYPES["dataset"] = "DATA"
_DEGREES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
_FIELDS = {
    "VL": ("volume",),
    "IS": ("number", "issue"),
    "PB": ("publisher", "school", "institution", "organization"),
    "CY": ("address", "location"),
    "ET": ("edition",),
    "T3": ("series",),
    "ST": ("shorttitle",),
    "J2": ("shortjournal", "abbrev_source_title"),
    "LA": ("language",),
    "AD": ("affiliation", "affiliations"),
    "C7": ("articleno", "art_number", "article-number"),
    "NV": ("volumes",),
    "CN": ("callnumber",),
    "AN": ("accession",),
    "DB": ("source",),
    "DP": ("librarycatalog",),
    "CR": ("copyright",),
}
_PUBLISHERS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
_NOTES = ("note", "annote", "annotation", "comment")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ID_LINE = re.compile(r"(?:PMID|PMCID|arXiv|Citation Key): ?\S+")
_ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dXx](?![\d-])")


def ris_of_bibtex(pairs: Pairs) -> Iterator[tuple[str, str]]:
    """Yield the RIS tags and values for a BibTeX entry's fields. Some values may be empty."""
    fields = by_name(pairs)
    kind = fields.get(TYPE, "")
    yield "TY", _RIS_TYPES.get(kind, "GEN" if kind else "")
    yield "ID", fields.get(KEY, "")
    yield "M3", decoded(fields.get("type", "")) or _DEGREES.get(kind, "")
    for tag, names in _FIELDS.items():
        yield tag, one_line(decoded(next(filter(None, map(fields.get, names)), "")))
    yield from page_fields(one_line(decoded(fields.get("pages", ""))))
    # A single line break in LaTeX only wraps the source.
    paragraphs = re.split(r"\n\s*\n", decoded(fields.get("abstract", "")))
    yield "AB", "\n".join(map(one_line, paragraphs))
    yield "Y2", fields.get("urldate", "").replace("-", "/")
    yield from (("L1", path) for path in file_paths(fields.get("file", "")))
    month = _month(fields.get("month", ""))
    if "date" in fields:
        yield "DA", fields["date"].replace("-", "/")
    elif month and fields.get("year"):
        yield "DA", f"{fields['year']}/{month:02}"
    for role in ("author", "editor"):
        for latex in split_names(fields.get(role, "")):
            name = decoded(latex)
            marked = [name] if re.fullmatch(r"\{(?:[^{}]|\{[^{}]*\})*\}", latex) else []
            yield from ((ORGANISATION, organisation) for organisation in marked)
            if role == "editor":
                yield "A3" if _RIS_TYPES.get(kind) == "BOOK" else "A2", ris_name(name, marked)
    for name, value in pairs:
        if "keyword" in name or name == "mendeley-tags":
            yield from (("KW", with_commas(decoded(item))) for item in split_latex_list(value))
        elif re.fullmatch(r"url\d*", name) or (name == "howpublished" and "://" in value):
            yield "UR", re.sub(r"\\url\b|[\\{}]", "", value)
        elif name in ("issn", "isbn"):
            yield "SN", decoded(value)
        elif name in _NOTES:
            yield "N1", decoded(value)


def bibtex_of_ris(pairs: Pairs) -> Iterator[tuple[str, str]]:
    """Yield the BibTeX names and values for a RIS record's fields. Some values may be empty."""
    fields = by_tag(pairs)

    def first(*tags: str) -> str:
        return next((line for tag in tags for line in fields.get(tag, ()) if line), "")

    kind = _BIBTEX_TYPES.get(first("TY").upper(), "misc" if first("TY") else "")
    if kind == "phdthesis" and re.match(r"master|m\.? ?(?:sc?|a)\b", first("M3"), re.I):
        kind = "mastersthesis"
    yield TYPE, kind
    # EndNote numbers its records, and keeps a citation key as the label.
    is_labelled = first("LB") and " " not in first("LB") and not first("ID").strip("0123456789")
    yield KEY, first("LB" if is_labelled else "ID")
    for tag, (name, *_) in _FIELDS.items():
        value = "; ".join(filter(None, fields.get(tag, ())))
        yield _PUBLISHERS.get(kind, name) if tag == "PB" else name, escaped(value)
    if kind in ("book", "techreport") and not first("T3"):
        yield "series", escaped(first("T2"))
    pages = [*(value for _, value in page_fields(first("SP"))), first("EP")]
    yield "pages", "--".join(map(escaped, list(filter(None, pages))[:2]))
    if month := next(filter(None, (_month(first(tag)) for tag in ("DA", "PY", "Y1"))), 0):
        yield f"month{MACRO}", _MONTHS[month - 1]
    authors = [with_comma(name) for tag in AUTHORS for name in fields.get(tag, ())]
    marked = [
        *fields.get(ORGANISATION, ()),
        *(author[:-1] for author in authors if author.endswith(",")),
    ]
    if any("," in name for name in authors):
        marked += [name for name in authors if "," not in name]
    yield from ((ORGANISATION, name) for name in marked)
    editors = [*fields.get("ED", ()), *fields.get("A2", ())]
    if kind == "book":
        editors = fields.get("A3") or editors
    yield "editor", " and ".join(bibtex_name(name, marked) for name in editors if name)
    translators = fields.get("A4", ())
    yield "translator", " and ".join(bibtex_name(name, marked) for name in translators if name)
    yield "abstract", escaped_paragraphs("\n".join(fields.get("AB", ())))
    yield "urldate", escaped(first("Y2").strip("/").replace("/", "-"))
    if "10." not in first("M3"):  # EndNote puts a DOI there
        yield "type", escaped(first("M3"))
    yield from (("file", file_entry(path)) for path in fields.get("L1", ()) if path)
    numbers = list(filter(None, fields.get("SN", ())))
    yield "issn", ", ".join(_ISSN.findall(" ".join(numbers)))
    yield "isbn", escaped(", ".join(number for number in numbers if not _ISSN.search(number)))
    # EndNote's first link is often "<Go to ISI>", which leads nowhere.
    links = sorted(fields.get("UR", ()), key=lambda link: not link.startswith("http"))
    links += [link for link in fields.get("L2", ()) if link.startswith("http")]
    yield from (("url", verbatim(link)) for link in links)
    terms = dict.fromkeys(term for line in fields.get("KW", ()) for term in split_ris_list(line))
    yield "keywords", ", ".join(escaped(uncuttable(term, ",;")) for term in terms)
    # "note" would be printed in a bibliography.
    notes = [value for tag, value in pairs if tag in ("N1", "RN")]
    notes += [line for line in fields.get("M2", ()) if not _ID_LINE.fullmatch(line)]
    yield from (("annote", "\n".join(map(escaped, note.splitlines()))) for note in notes)


def _month(date: str) -> int:
    """Return the number of the month in "2020/03/01", "Mar 1" or "3", or 0 if there is none."""
    if number := re.match(
        r"(?:\d{4}[/-])?(0?[1-9]|1[0-2])(?:$|(?<=[/-]\d)\D|(?<=[/-]\d\d)\D)", date
    ):
        return int(number[1])
    name = re.search(rf"\b(?:{'|'.join(_MONTHS)})", date.lower())
    return _MONTHS.index(name[0]) + 1 if name else 0
